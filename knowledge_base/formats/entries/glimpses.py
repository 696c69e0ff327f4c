"""A table's first rows and what its columns hold or seem to, for an editor to check and correct."""

from collections.abc import Callable
from dataclasses import dataclass

from knowledge_base.formats.entries.closing import ASKS
from knowledge_base.formats.entries.columns import Column, columns_in
from knowledge_base.formats.entries.pointing import EntryTable, table_start, width_of
from knowledge_base.formats.sheets import HEADER_WITHIN, Cells, Sheet

MOST_COLUMNS = 300
_ROWS_ABOVE, _ROWS_SHOWN = 3, 5


@dataclass(frozen=True)
class Glimpse:
    """The top of one sheet."""

    sheet: str
    rows: list[tuple[int, Cells]]  # each as wide as `columns`
    first_row: int
    columns: list[Column | None]
    is_read: bool  # if not, the columns and the first row are only guesses


def glimpse_of(sheet: Sheet, table: EntryTable | None) -> Glimpse:
    """Shows a sheet as `table` reads it. With none, it guesses."""
    if table:
        first_row = table.sheet.rows[1][0] if table.sheet.rows[1:] else table.sheet.rows[0][0] + 1
        start, columns = sum(number < first_row for number, _ in sheet.rows), table.columns
    else:
        header, start = table_start(sheet)
        first_row, columns = sheet.rows[min(start, len(sheet.rows) - 1)][0], _guessed(sheet, header, start)
    width = min(max(width_of(sheet), len(columns)), MOST_COLUMNS)
    shown = sheet.rows[max(start - _ROWS_ABOVE, 0) : start + _ROWS_SHOWN]
    rows = [(number, [*cells, *[""] * width][:width]) for number, cells in shown]
    return Glimpse(sheet.name, rows, first_row, [*columns, *[None] * width][:width], table is not None)


def _guessed(sheet: Sheet, header: int | None, start: int) -> list[Column | None]:
    """Takes known names first. The questions are then the column that asks most, and the answers the longest left.

    Any other column that is mostly questions holds further phrasings.
    """
    width, rows = min(width_of(sheet), MOST_COLUMNS), [cells for _, cells in sheet.rows[start:][:HEADER_WITHIN]]
    known = [] if header is None else columns_in(sheet.rows[header][1])
    columns = [*known, *[None] * width][:width]

    def fullest(measure: Callable[[str], int]) -> int | None:
        free = (index for index, column in enumerate(columns) if column is None)
        totals = {index: sum(measure(cells[index]) for cells in rows if index < len(cells)) for index in free}
        return max(filter(totals.get, totals), key=totals.__getitem__, default=None)

    def asks(cell: str) -> int:
        return cell.endswith("?") + bool(ASKS.match(cell))

    for column, measure in [(Column.QUESTION, asks), (Column.ANSWER, len), (Column.QUESTION, len)]:
        if column not in columns and (index := fullest(measure)) is not None:
            columns[index] = column
    for index, held in enumerate(columns):
        if held is None and 2 * sum(cells[index].endswith("?") for cells in rows if index < len(cells)) > len(rows):
            columns[index] = Column.QUESTION
    return columns
