"""Writes a table as an article's text. Each row names its columns, so that it makes sense when it is quoted alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile, zip_longest
from typing import Self

from knowledge_base.cleaning import one_line
from knowledge_base.formats.articles.markers import MARKER
from knowledge_base.formats.articles.questions import as_question

Row = Sequence[str]  # a merged cell's text stands in each place that it covers

AMOUNT = re.compile(r"(?i)\brp\.? ?\d|\d[.,]\d{3}|\d ?(?:juta|jt|ribu|rb)\b|\bgratis\b")
# What stands in a row of data and in no header: a date, or words in a fee's place.
_VALUE = re.compile(r"(?i)\d[ /-]\w+[ /-]20\d\d|^(?:[-\u2013]$|(?:tanpa|bebas|tidak|sesuai|lihat|hubungi|menyusul)\b)")
_DIGIT = re.compile(r"\d")
_GROUP = re.compile(r"(?i)(?:\w{1,3}\. )?(?:fakultas|program|jurusan|semester|gelombang|jalur|kelas|tahap|kampus)\b")
_COLUMN_NAME = re.compile(
    r"(?i)(?:waktu|tanggal|jadwal)(?: pelaksanaan)?|keterangan|uraian|predikat|sanksi|tarif|biaya"
)
_LABEL_AND_VALUE = re.compile(r"(?i)(?:komponen|unsur|aspek)(?: pelayanan| layanan)?\|(?:uraian|keterangan|penjelasan)")
_NEXT_ITEM = re.compile(r"(?<![\s.,:;]) ?\n(?=(?:\d\d?|[a-z])[.)] )")
_COUNT = re.compile(r"(?i)no\.?|nomor|no\.? urut")
_SAME_AS_ABOVE = re.compile(r'(?i)["\u201d]|idem|s\.?d\.?a\.?')


@dataclass(frozen=True)
class Table:
    """A table's rows, under the names of its columns."""

    titles: Sequence[str]
    header: Row  # empty if it has none
    body: list[Row]
    band: str = ""  # the one that its first rows stand under, on an earlier page

    @classmethod
    def of(cls, rows: Sequence[Row], *, marked: int = 0, bold: int = 0) -> Self:
        """Finds the titles and the header among a table's rows.

        `marked` is how many of the first rows the document calls a header, and `bold` how many are in bold.
        """
        rows = _cleaned(rows)
        leading = list(takewhile(lambda row: len(set(row)) < 2, rows))
        titles = [row[0] for row in leading if any(row)]
        body = [row for row in rows[len(leading) :] if any(row)]
        if len(leading) < bold < len(rows) and _is_header_if_bold(body[0], body[1:]):
            marked = max(marked, len(leading) + 1)
        marked -= len(leading)
        is_named = body and (_COUNT.fullmatch(body[0][0]) or _is_faq(body[0]))
        if not is_named and (len(body) < 2 or not (marked > 0 or _is_header(body[0], body[1:]))):
            return cls(titles, (), body)
        header, tiers = body[0], 1
        while tiers < len(body) - 1 and (tiers < marked or _is_next_tier(body[tiers], header)):
            pairs = zip_longest(header, body[tiers], fillvalue="")
            header = [above if above.endswith(name) else f"{above} {name}".strip() for above, name in pairs]
            tiers += 1
        return cls(titles, header, body[tiers:])

    def continuing(self, earlier: "Table", rows: Sequence[Row], *, after_page_break: bool) -> "Table | None":
        """Reads `rows` as more of an earlier table with the same columns.

        Gives None if they are a table of their own.
        """
        band = next(filter(None, map(_band, reversed(earlier.body))), earlier.band)
        if self.header and self.header == earlier.header:
            return replace(self, band=band if after_page_break else "")
        opening = self.header or next(iter(self.body), ())
        if earlier.header and opening[:1] == earlier.header[:1] and opening[0]:  # a header of its own
            return None
        if all(opening) and not _holds(_DIGIT, [opening]):  # names, unless the table is all words
            goes_on = after_page_break and not _holds(_DIGIT, earlier.body)
        else:
            has_amounts = _holds(AMOUNT, [*self.body, self.header])
            is_alike = has_amounts == _holds(AMOUNT, earlier.body) or len(self.body) < 2 or not earlier.body
            is_counted = bool(earlier.header and _COUNT.fullmatch(earlier.header[0])) and after_page_break
            goes_on = (not self.header and is_alike) or (is_counted and not _COUNT.fullmatch(opening[0]))
        return Table((), earlier.header, [row for row in _cleaned(rows) if any(row)], band) if goes_on else None

    def lines(self) -> list[str]:
        """Writes a line for each row. A band across the table, such as "Program Sarjana", starts each row under it."""
        lines, band, header, above = list(self.titles), self.band, self.header, [""]
        for row, below in zip(self.body, [*self.body[1:], ()], strict=False):
            if _band(row) and below and not _band(below):
                band = _band(row)
            elif header and row[0] == header[0] != "" and not _holds(AMOUNT, [row]):
                header = row
            elif _is_faq(header) and row[-2]:
                lines += [f"###### {as_question(row[-2])}", row[-1]]
            else:
                pairs = zip_longest(row, above[: len(row)], fillvalue="")
                above = [same if _SAME_AS_ABOVE.fullmatch(cell) else cell for cell, same in pairs]
                lines.append(_line(above, header, band))
        return lines


def _line(row: Row, header: Row, band: str) -> str:
    if len(set(row)) == 1:  # a note across the table
        return row[0]
    if header and _COUNT.fullmatch(header[0]) and re.fullmatch(r"\d*\.?", row[0]) and any(row[1:]):
        row, header = row[1:], header[1:]
    if _LABEL_AND_VALUE.fullmatch("|".join(header)):
        header = ()
    pairs = zip_longest(header, (cell.removeprefix(":").strip() for cell in row), fillvalue="")
    named = [(f"{name}: {cell}" if name else cell).replace("; ", ", ") for name, cell in pairs if cell]
    # A merged cell is written once. Equal amounts are not, since with no header only its place says whose each is.
    first = {cell: index for index, cell in reversed(list(enumerate(named)))}
    cells = [one for index, one in enumerate(named) if first[one] == index or (not header and AMOUNT.search(one))]
    separator = "; " if header else ": " if len(cells) == 2 else " | "
    line = "; ".join(filter(None, [band, separator.join(cell.rstrip(" :;") for cell in cells)]))
    return line if line.endswith((".", "?", "!")) else f"{line}."


def _cleaned(rows: Sequence[Row]) -> list[Row]:
    """Puts each cell on one line, and drops a row that only numbers the columns."""
    tidied: list[Row] = [list(map(_cell_text, row)) for row in rows]
    return [row for row in tidied if len(row) < 3 or any(one.strip("()") != str(n) for n, one in enumerate(row, 1))]


def _cell_text(cell: str) -> str:
    """Puts a cell on one line. A comma parts the items of a list, or "Loket 1" and "2. Bayar" would run together."""
    cell = _NEXT_ITEM.sub(", ", cell) if MARKER.match(cell) else cell
    return one_line(re.sub(r"(?<=\w-)\n", "", cell))


def _band(row: Row) -> str:
    """Gives the words of a row that only names the rows after it: one cell across the table, or one after a letter."""
    cells = list(dict.fromkeys(filter(None, row)))
    name = cells[-1].rstrip(" :") if cells else ""
    if len(name) > 100 or name[:1].islower() or AMOUNT.search(name) or not re.search(r"[^\W\d]{3}|^[SD]-?\d", name):
        return ""
    is_lettered = len(cells) == 2 < len(row) and re.fullmatch(r"[A-Z]\.?|[IVX]+\.?", cells[0])
    is_across = all(row[1:]) and (len(row) > 2 or row[0])
    is_group = any(row[:2]) and (_GROUP.match(name) or name.isupper())
    return name if is_lettered or (len(cells) == 1 and (is_across or is_group)) else ""


def _is_faq(header: Row) -> bool:
    return bool(re.fullmatch(r"(?i)(?:pertanyaan|tanya|question)\|(?:jawaban|jawab|answer)", "|".join(header[-2:])))


def _holds(pattern: re.Pattern[str], rows: Sequence[Row]) -> bool:
    return any(pattern.search(cell) for row in rows for cell in row)


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row is a header.

    That needs evidence, or one row's data would be written beside every other's figures.
    """
    is_sparse = 2 * sum(map(bool, row)) <= len(row) and not all(row[1:])
    is_data = _holds(AMOUNT, [row]) or _holds(_VALUE, [row]) or _DIGIT.match(row[0])
    if is_sparse or is_data or any(cell.startswith(":") for cell in row):
        return False
    if len(row) == 2:  # as often a list of labels and values
        values = [other[-1] for other in below if len(set(other)) > 1 and other[-1]]
        return bool(_COLUMN_NAME.fullmatch(row[1])) or (
            not _holds(_DIGIT, [row]) and all(AMOUNT.search(value) or value.isdigit() for value in values)
        )
    # Fees stand under a year or a group's number.
    return _holds(AMOUNT, below) or not any(re.search(r"^\d|\d{3}", cell) for cell in row)


def _is_header_if_bold(row: Row, below: Sequence[Row]) -> bool:
    """Whether a bold first row is a header.

    In two columns it may be a stressed label and value, so there it must be words over rows of figures.
    """
    is_over_figures = not _holds(_DIGIT, [row]) and all(_holds(_DIGIT, [other]) for other in below)
    return (len(row) > 2 or is_over_figures) and not _holds(AMOUNT, [row])


def _is_next_tier(row: Row, header: Row) -> bool:
    """Whether a row is a header's next tier, like "Reguler" and "Mandiri" under one "UKT".

    Such a row parts columns that share a name, and adds nothing to the others.
    """
    if len(row) != len(header) or _holds(AMOUNT, [row]) or _band(row):
        return False
    shared = {index for left, (a, b) in enumerate(pairwise(header)) if b in ("", a) for index in (left, left + 1)}
    added = {index for index, name in enumerate(row) if not header[index].endswith(name)}
    return len(added) > 1 and added <= shared and len(shared) < len(header)
