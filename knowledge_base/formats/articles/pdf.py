"""A PDF as an article, page by page."""

import io
import re
from collections import Counter

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from knowledge_base.formats import limits
from knowledge_base.formats.files import File, tidy
from knowledge_base.formats.notices import Kind
from knowledge_base.records import Article

_PAGE_NUMBER = re.compile(r"(?i)[-\u2013 ]*(?:hal(?:aman|\.)? |page )?\d{1,4}(?: (?:dari|of|/) \d+)?[-\u2013 ]*")
_ITEM = re.compile(r"\(\w{1,3}\)|\w{1,2}[.)] |[-•]|(?:Pasal|BAB|Bagian) \w+$")
_LEAST_LETTERS = 25  # a page, on average; a scanner's stamp has fewer


def read_pdf(file: File) -> Article:
    try:
        reader = PdfReader(io.BytesIO(file.content))
        if len(reader.pages) > limits.PDF_PAGES:
            raise file.place.refusal(Kind.TOO_MANY_PAGES, limit=limits.PDF_PAGES)
        pages = [_lines(page.extract_text()) for page in reader.pages]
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
        title="" if is_file_name else title,
        text=text,
        source=file.name,
        summary=tidy(str((about and about.subject) or "")).removeprefix("unspecified"),
    )


def _lines(text: str) -> list[str]:
    return [line for line in (" ".join(line.split()) for line in tidy(text).split("\n")) if line]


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
    full = 0.7 * max(map(len, lines), default=0)
    pieces = []
    for previous, line in zip(["", *lines], lines, strict=False):
        is_wrapped = line[0].islower() or (len(previous) > max(full, 50) and not previous.endswith((".", ":", ";")))
        is_reference = previous.endswith((" dalam", " pada")) and line.startswith("Pasal")
        joins = is_reference or (is_wrapped and not _ITEM.match(line) and not re.fullmatch(r"Pasal \w+", previous))
        pieces += [("" if previous.endswith("-") else " ") if joins else "\n", line]
    return "".join(pieces).strip()
