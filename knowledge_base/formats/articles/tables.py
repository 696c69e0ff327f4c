"""Writes a table as an article's text. Each row names its columns, so that it makes sense when it is quoted alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile, zip_longest
from typing import Self

Row = Sequence[str]  # a merged cell's text stands in each place that it covers

AMOUNT = re.compile(r"(?i)\brp\.? ?\d|\d[.,]\d{3}|\d ?(?:juta|jt|ribu|rb)\b|\bgratis\b")
# What stands in a row of data and in no header: a date, or words in a fee's place.
_VALUE = re.compile(r"(?i)\d[ /-]\w+[ /-]20\d\d|^(?:[-\u2013]$|(?:tanpa|bebas|tidak|sesuai|lihat|hubungi|menyusul)\b)")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Table:
    titles: Sequence[str]
    header: Row  # empty if it has none
    body: list[Row]

    @classmethod
    def of(cls, rows: Sequence[Row], *, marked: int = 0) -> Self:
        """`marked` is how many of the first rows the document itself calls a header."""
        leading = list(takewhile(lambda row: len(set(row)) < 2, rows))
        titles = [row[0] for row in leading if any(row)]
        body = [row for row in rows[len(leading) :] if any(row)]
        marked -= len(leading)
        if len(body) < 2 or not (marked > 0 or _is_header(body[0], body[1:])):
            return cls(titles, (), body)
        header, tiers = body[0], 1
        while tiers < len(body) - 1 and (tiers < marked or _is_next_tier(body[tiers], header)):
            pairs = zip_longest(header, body[tiers], fillvalue="")
            header = [above if above.endswith(name) else f"{above} {name}".strip() for above, name in pairs]
            tiers += 1
        return cls(titles, header, body[tiers:])

    def continues(self, earlier: "Table", *, after_page_break: bool) -> bool:
        """Whether it is more rows of a table that has the same columns."""
        opening = self.header or next(iter(self.body), ())
        if earlier.header and opening[:1] == earlier.header[:1]:  # a header of its own
            return False
        if all(opening) and not _holds(_DIGIT, [opening]):  # names, unless the table is all words
            is_all_words = not _holds(_DIGIT, earlier.body)
            return after_page_break and is_all_words and opening != earlier.header
        return not self.header and (_holds(AMOUNT, self.body) == _holds(AMOUNT, earlier.body) or len(self.body) < 2)

    def lines(self) -> list[str]:
        return [*self.titles, *map(self._line, self.body)]

    def _line(self, row: Row) -> str:
        names = self.header if len(set(row)) > 1 else ()  # else it is a heading across the table
        pairs = zip_longest(names, (cell.removeprefix(":").strip() for cell in row), fillvalue="")
        named = [f"{name}: {cell}" if name else cell for name, cell in pairs if cell]
        # A merged cell is written once. Equal amounts are not, since with no header only its place says whose each is.
        keeps_places = not self.header and len(set(row)) > 1
        first = {cell: index for index, cell in reversed(list(enumerate(named)))}
        cells = [one for index, one in enumerate(named) if first[one] == index or (keeps_places and AMOUNT.search(one))]
        separator = "; " if self.header else ": " if len(cells) == 2 else " | "
        line = separator.join(cell.removesuffix(":").rstrip() for cell in cells)
        return line if line.endswith((".", "?", "!")) else f"{line}."


def _holds(pattern: re.Pattern[str], rows: Sequence[Row]) -> bool:
    return any(pattern.search(cell) for row in rows for cell in row)


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    """Taking data for a header would put its words beside every other row's figures, so it needs evidence."""
    is_sparse = 2 * sum(map(bool, row)) <= len(row) and not all(row[1:])
    is_data = _holds(AMOUNT, [row]) or _holds(_VALUE, [row]) or _DIGIT.match(row[0])
    if is_sparse or is_data or any(cell.startswith(":") for cell in row):
        return False
    if len(row) == 2:  # as often a list of labels and values
        values = [other[-1] for other in below if len(set(other)) > 1]
        return not _holds(_DIGIT, [row]) and all(AMOUNT.search(value) or value.isdigit() for value in values)
    # Fees stand under a year or a group's number.
    return _holds(AMOUNT, below) or not any(re.search(r"^\d|\d{3}", cell) for cell in row)


def _is_next_tier(row: Row, header: Row) -> bool:
    """As "Reguler" and "Mandiri" under one "UKT": it parts columns that have one name, and adds nothing to others."""
    if len(row) != len(header) or _holds(AMOUNT, [row]):
        return False
    shared = {index for left, (a, b) in enumerate(pairwise(header)) if b in ("", a) for index in (left, left + 1)}
    added = {index for index, name in enumerate(row) if not header[index].endswith(name)}
    return len(added) > 1 and added <= shared and len(shared) < len(header)
