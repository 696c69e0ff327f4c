"""Joins the parts of a table that page breaks have cut."""

import re
from collections.abc import Iterable, Iterator, Sequence

from knowledge_base.formats.articles.headings import Paragraph
from knowledge_base.formats.articles.lines import Box, Line
from knowledge_base.formats.articles.pdf.ruled import Grid
from knowledge_base.formats.articles.tables import AMOUNT, Row, Table

_WIDE_CHARACTER = 7  # points, with a share of a cell's padding
_LONGEST_FIGURE = 40  # characters
_GOES_ON = re.compile(r"(?i)\blanjutan\b")


def whole_tables(items: Iterable[tuple[int, Line | Grid]]) -> Iterator[tuple[int, Paragraph]]:
    """Yields each grid as a table, with its position among the items, which come with their pages.

    A table that goes on keeps its header and its band, and a row that a page break cut is made whole. Any text
    between two tables may say that the second holds other fees, so it ends the first.
    """
    tables: list[tuple[int, int, Table]] = []
    above: Grid | None = None
    for position, (page, item) in enumerate(items):
        if isinstance(item, Line):
            above = above if _GOES_ON.search(item.text) else None
            continue
        table = Table.of(item.rows, bold=item.bold_rows)
        if above and item.lines_up_with(above):
            _, last_page, last = tables[-1]
            if rest := table.continuing(last, item.rows, after_page_break=page > last_page):
                table = rest
                if page > last_page:
                    _mend(next((one for _, _, one in reversed(tables) if one.body), last), rest, item.columns)
        tables.append((position, page, table))
        above = item
    for position, page, table in tables:
        yield position, Paragraph("\n".join(table.lines()), page, is_table=True)


def _mend(start: Table, rest: Table, columns: Sequence[Box]) -> None:
    """Moves the end of a row that the page cut to its start. A band that ends the page goes with its rows."""
    if start.body and rest.band and rest.band in start.body[-1]:
        start.body.pop()
    elif start.body and rest.body and _is_remainder(rest.body[0], start.body[-1], columns):
        start.body[-1] = [f"{a} {b}".strip() for a, b in zip(start.body[-1], rest.body.pop(0), strict=True)]


def _is_remainder(row: Row, above: Row, columns: Sequence[Box]) -> bool:
    """Whether a row is the end of wrapped cells: it repeats no figure, and its words would not have fitted above."""
    if len(row) != len(above) or all(row):
        return False
    filled = [(cell, start, column) for cell, start, column in zip(row, above, columns, strict=True) if cell]
    if any(_is_figure(cell) and _is_figure(start) for cell, start, _ in filled):
        return False
    is_uncounted = not row[0] and above[0].rstrip(".").isdigit()
    return is_uncounted or all(
        start and (cell[0].islower() or len(f"{start} {cell.split()[0]}") * _WIDE_CHARACTER > column.width)
        for cell, start, column in filled
    )


def _is_figure(cell: str) -> bool:
    return len(cell) < _LONGEST_FIGURE and bool(AMOUNT.search(cell) or re.search(r"\b20\d\d\b|^[\d.,]+$", cell))
