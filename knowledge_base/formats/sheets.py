"""Holds any table as rows of text, and reads CSV and TSV files as such tables."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from knowledge_base.cleaning import tidy
from knowledge_base.formats import limits
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place
from knowledge_base.markup import shorten

HEADER_WITHIN = 50  # rows that hold something

_SEPARATORS = "\t;,|"
_GUARD = re.compile(r"'(?='*[-=+@\t\r])")  # see `sheet_writing.csv_bytes`

csv.field_size_limit(limits.FILE_BYTES)

Cells = list[str]


class UnclearNumber(str):
    """A cell's bare value, which the spreadsheet may show as something else: 0.2 for 20%."""


class UnreadFormula(str):
    """A cell's formula, where the file holds no value for it or the value leaves out a link's address."""


@dataclass(frozen=True)
class Sheet:
    """One table of a file, as text."""

    file: str
    name: str
    rows: list[tuple[int, Cells]]  # those that hold something, under the numbers that a spreadsheet shows
    hidden: bool = False
    delimited: bool = False
    hidden_rows: frozenset[int] = frozenset()  # left out of `rows`
    struck_rows: frozenset[int] = frozenset()  # their struck-out text is left out

    def place(self, row: int | str = "") -> Place:
        return Place(self.file, self.name, row)

    def header_index(self, is_header: Callable[[Cells], bool]) -> int | None:
        """Finds the header's position in `rows`, if it is among the first few."""
        return next((i for i, (_, cells) in enumerate(self.rows[:HEADER_WITHIN]) if is_header(cells)), None)

    def below(self, start: int) -> Iterator[tuple[int, Cells]]:
        """Yields the rows under the header at `start`, each at least as wide as it, and without its repeats."""
        header = self.rows[start][1]
        for number, cells in self.rows[start + 1 :]:
            if (padded := cells + [""] * (len(header) - len(cells))) != header:
                yield number, padded

    def check_width(self, row: int, cells: Cells, header: Cells) -> None:
        """Refuses a row that is wider than its header, since an unquoted separator would cut an answer short."""
        if self.delimited and (extra := next(filter(None, cells[len(header) :]), None)):
            raise self.place(row).refusal(Kind.EXTRA_CELLS, text=shorten(extra))


def is_workbook(file: File) -> bool:
    """Whether a file is a workbook, by its content: one may be named .csv, and many systems export text as .xls."""
    return file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or file.suffix in (".xlsx", ".xlsm", ".ods")


def headed_sheet(file: File, is_header: Callable[[Cells], bool]) -> Sheet | None:
    """Reads a CSV or TSV file from its header on. Gives None if it has no such header."""
    text = file.text()
    if separator := separator_of(text, is_header):
        sheet = delimited_sheet(file, text, separator)
        if (start := sheet.header_index(is_header)) is not None:
            return replace(sheet, rows=sheet.rows[start:])
    return None


def separator_of(text: str, is_header: Callable[[Cells], bool]) -> str | None:
    """Finds the separator under which one of the first rows is a header. The widest header wins."""
    widths = {
        separator: len(header)
        for separator in _SEPARATORS
        if (header := next(filter(is_header, _opening_rows(text, separator)), None))
    }
    return max(widths, key=widths.__getitem__, default=None)


def two_column_separator(text: str) -> str | None:
    """Finds the separator that cuts nearly all the first rows in two, for a file with no header."""
    for separator in _SEPARATORS:
        rows = list(_opening_rows(text, separator))
        if rows and sum(len(cells) > 1 and not any(cells[2:]) for cells in rows) >= 0.8 * len(rows):
            return separator
    return None


def likeliest_separator(text: str) -> str:
    """Finds the separator that cuts most of the first rows into the same number of cells."""

    def evenness(separator: str) -> int:
        widths = Counter(len(cells) for cells in _opening_rows(text, separator) if len(cells) > 1)
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=evenness)


def delimited_sheet(file: File, text: str, separator: str, *, quoted: bool = True) -> Sheet:
    """Parses a file's text with this separator. A quotation mark that is never closed is refused with its row."""
    rows: list[tuple[int, Cells]] = []
    number = 0
    # Counted before parsing, which costs far more. Excel may save a million empty rows below a table.
    check_size(file.place, rows=max(map(text.count, "\r\n")) // 10, cells=text.count(separator))
    try:
        for number, cells in enumerate(_reader(text, separator, quoted=quoted, strict=True), start=1):
            if any(cells) and any(read := [cell and unguarded(tidy(cell)) for cell in cells]):
                rows.append((number, read))
                check_size(file.place, rows=len(rows))
    except csv.Error as error:
        if separator == "\t" and quoted:  # Google Sheets and Azure quote nothing, so a cell may open with a quote
            return delimited_sheet(file, text, separator, quoted=False)
        raise Place(file.name, position=number + 1).refusal(Kind.BAD_QUOTES) from error
    return Sheet(file.name, "", rows, delimited=True)


def check_size(place: Place, *, rows: int, cells: int = 0) -> None:
    """Refuses a file that has more rows or cells than the limits allow."""
    if rows > limits.ROWS + 1:  # and a header
        raise place.refusal(Kind.TOO_MANY_ROWS, limit=limits.ROWS)
    if cells > limits.CELLS:
        raise place.refusal(Kind.TOO_MANY_CELLS, limit=limits.CELLS)


def header_key(name: str) -> str:
    """Drops a name's case, punctuation and remark in brackets: "Pertanyaan (wajib)*" becomes "pertanyaan"."""
    return re.sub(r"\([^()]*\)|[\W_]", "", name[:100].casefold())


def column_letter(index: int) -> str:
    """Names a column as a spreadsheet does: the first is A, and the 27th is AA."""
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def opening_sheet(file: File, text: str, separator: str) -> Sheet:
    """Reads only the first rows of a text, and refuses nothing in them."""
    return Sheet(file.name, "", list(_numbered_opening(text, separator)), delimited=True)


def _opening_rows(text: str, separator: str) -> Iterator[Cells]:
    return (cells for _, cells in _numbered_opening(text, separator))


def _numbered_opening(text: str, separator: str) -> Iterator[tuple[int, Cells]]:
    rows = ([cell.strip() for cell in cells] for cells in _reader(text[: limits.MEGABYTE], separator))
    return islice((row for row in enumerate(rows, start=1) if any(row[1])), HEADER_WITHIN)


def _reader(text: str, separator: str, *, quoted: bool = True, strict: bool = False) -> Iterator[Cells]:
    return csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def unguarded(cell: str) -> str:
    """Takes off the apostrophe that an export puts before text which looks like a formula."""
    return cell[1:] if _GUARD.match(cell) else cell
