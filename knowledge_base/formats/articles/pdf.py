"""A PDF as an article, page by page."""

import io
import re
from collections import Counter
from collections.abc import Sequence

from pypdf import PageObject, PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from knowledge_base.formats import limits
from knowledge_base.formats.articles.pdf_tables import Grid, Span, pages_with_tables
from knowledge_base.formats.articles.pdf_titles import wrapped_title
from knowledge_base.formats.articles.tables import AMOUNT, Row, Table
from knowledge_base.formats.files import File, tidy
from knowledge_base.formats.notices import Kind
from knowledge_base.records import Article

_PAGE_NUMBER = re.compile(r"(?i)[-\u2013 ]*(?:hal(?:aman|\.)? |page )?\d{1,4}(?: (?:dari|of|/) \d+)?[-\u2013 ]*")
_ITEM = re.compile(r"\(\w{1,3}\)|\w{1,2}[.)] |[-•]|(?:Pasal|BAB|Bagian) \w+$")
_LEAST_LETTERS = 25  # a page, on average; a scanner's stamp has fewer
_PAINTING = {b"S", b"s", b"f", b"f*", b"B", b"B*", b"b", b"b*"}  # the operators that draw a line or a shape
_DATE_AT_THE_END = re.compile(r"(?m)(?<![Tt]ahun) 20\d\d *$")
_WIDE_CHARACTER = 7  # points, with a share of a cell's padding


def read_pdf(file: File) -> Article:
    try:
        reader = PdfReader(io.BytesIO(file.content))
        if len(reader.pages) > limits.PDF_PAGES:
            raise file.place.refusal(Kind.TOO_MANY_PAGES, limit=limits.PDF_PAGES)
        pages = _written(_with_headers(_contents(reader, file)))
    except (DependencyError, FileNotDecryptedError) as error:
        raise file.place.refusal(Kind.LOCKED) from error
    text = "\f".join(map(_paragraphs, _without_margins(pages)))
    letters = sum(map(str.isalpha, text))
    if not letters or (letters < _LEAST_LETTERS * len(pages) and len(reader.pages[0].images)):
        raise file.place.refusal(Kind.SCANNED)
    about = reader.metadata
    title = tidy(str((about and about.title) or ""))
    is_file_name = re.search(r"(?i)^(?:microsoft word|untitled)|\.(?:docx?|pdf|indd|cdr)$", title)
    return Article(
        id=file.name,
        title=title if title and not is_file_name else wrapped_title(reader.pages),
        text=text,
        source=file.name,
        summary=tidy(str((about and about.subject) or "")).removeprefix("unspecified"),
    )


def _contents(reader: PdfReader, file: File) -> list[list[str | Grid]]:
    """Finding where each word stands is far slower than reading it, so it is done only where a table may be."""
    plain = [_plain_lines(page) for page in reader.pages]
    likely = [index for index, (_, may_hold_table) in enumerate(plain) if may_hold_table]
    found = dict(pages_with_tables(file.content, likely)) if likely else {}
    return [found.get(index, [*lines]) for index, (lines, _) in enumerate(plain)]


def _plain_lines(page: PageObject) -> tuple[list[str], bool]:
    """Also whether the page has the strokes of a grid, several dates, or an amount."""
    operators: list[bytes] = []
    text = tidy(page.extract_text(visitor_operand_before=lambda operator, *_: operators.append(operator)))
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
    strokes = sum(operator in _PAINTING for operator in operators)
    dates = _DATE_AT_THE_END.findall(text)
    return lines, strokes > 3 or len(dates) > 1 or bool(AMOUNT.search(text))


def _with_headers(pages: Sequence[list[str | Grid]]) -> list[list[str | Table]]:
    """A table that goes on after a break keeps its header, and a row that a page break cut is made whole.

    Any text between two tables, other than a page's margins, may say that the second holds other fees.
    """
    result: list[list[str | Table]] = []
    last_grid, last, is_parted = Grid((), ()), Table((), (), []), False
    edges = Counter(line for page in pages for line in {_unnumbered(item) for item in (*page[:2], *page[-2:])})
    for contents in pages:
        result.append([])
        for item in contents:
            if isinstance(item, str):
                result[-1].append(item)
                is_parted |= not (edges[_unnumbered(item)] > 1 or _PAGE_NUMBER.fullmatch(item))
                continue
            table, is_first = Table.of(item.rows), not any(isinstance(one, Table) for one in result[-1])
            if not is_parted and item.lines_up_with(last_grid) and table.continues(last, after_page_break=is_first):
                table = Table((), last.header, [row for row in item.rows if any(row)])
                if is_first and last.body and table.body and _is_remainder(table.body[0], last.body[-1], item.columns):
                    pairs = zip(last.body[-1], table.body.pop(0), strict=True)
                    last.body[-1] = [f"{start} {end}".strip() for start, end in pairs]
            result[-1].append(table)
            last_grid, last, is_parted = item, table, False
    return result


def _unnumbered(item: str | Grid) -> str:
    """A line without a page's number at either end."""
    return item.strip("0123456789") if isinstance(item, str) else ""


def _is_remainder(row: Row, above: Row, columns: Sequence[Span]) -> bool:
    """The last words of a wrapped cell: they would not have fitted above, and have no number or amount beside them."""
    would_fit = (
        cell and len(f"{start} {cell.split()[0]}") * _WIDE_CHARACTER < right - left
        for cell, start, (left, right) in zip(row, above, columns, strict=True)
    )
    has_figure = any(cell[:1].isdigit() or AMOUNT.search(cell) for cell in row)
    return 2 * row.count("") >= len(row) and not has_figure and not any(would_fit)


def _written(pages: list[list[str | Table]]) -> list[list[str]]:
    """A table becomes one item that ends in a line break."""
    return [[item if isinstance(item, str) else "\n".join(item.lines()) + "\n" for item in page] for page in pages]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drops page numbers, and repeats of a line that heads or ends most pages."""
    edges = Counter(line for lines in pages for line in {*lines[:2], *lines[-2:]})
    running = {line for line, count in edges.items() if count > max(2, len(pages) / 2)}
    seen: set[str] = set()
    trimmed = []
    for lines in pages:
        last = len(lines) - 1
        trimmed.append(
            [
                line
                for position, line in enumerate(lines)
                if not (line in seen and (position < 2 or position >= last - 1))
                and not (position in (0, last) and _PAGE_NUMBER.fullmatch(line))
            ]
        )
        seen |= running.intersection(lines)
    return trimmed


def _paragraphs(lines: list[str]) -> str:
    """Joins the lines that the page's width broke. A short line, such as a heading, stays a line."""
    full = 0.7 * max((len(line) for line in lines if not line.endswith("\n")), default=0)
    pieces = []
    for previous, line in zip(["", *lines], lines, strict=False):
        is_wrapped = line[0].islower() or (len(previous) > max(full, 50) and not previous.endswith((".", ":", ";")))
        is_reference = previous.endswith((" dalam", " pada")) and line.startswith("Pasal")
        joins = is_reference or (is_wrapped and not _ITEM.match(line) and not re.fullmatch(r"Pasal \w+", previous))
        if joins and not any(one.endswith("\n") for one in (previous, line)):  # never a table
            pieces += [line] if previous.endswith("-") else [" ", line]
        else:
            pieces += ["\n", line]
    return "".join(pieces).strip()
