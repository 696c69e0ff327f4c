"""Lays out a table by the columns that a person points at, where its header is unknown or it has none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median_low, mode

from knowledge_base.formats.entries.columns import LONGEST_NAME, Column, columns_in, is_header
from knowledge_base.formats.notices import Kind, Notice, Place
from knowledge_base.formats.sheets import HEADER_WITHIN, Cells, Sheet, column_letter, header_key
from knowledge_base.markup import shorten

_MOST_WORDS_IN_A_NAME = 4
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Pointers:
    """Where a table keeps what. Whatever `columns` does not mention is found by its usual names."""

    columns: Mapping[Column, Sequence[str]]  # each column by its name in the header, or by its letter
    first_row: int | None = None  # of the questions, as a spreadsheet numbers it
    sheet: str = ""


@dataclass(frozen=True)
class EntryTable:
    """A sheet whose first row is its header, and what each of its columns holds."""

    sheet: Sheet
    columns: list[Column | None]
    notes: tuple[Notice, ...] = ()


def pointed_tables(sheets: Sequence[Sheet], pointers: Pointers, place: Place) -> dict[str, EntryTable]:
    """Lays out the sheet that is pointed at, and every other that has the same header. The keys are their names."""
    sheet = _chosen(sheets, pointers, place)
    table = _laid_out(sheet, pointers)
    return {one.sheet.name: one for one in (*_alike(table, sheets), table)}


def table_start(sheet: Sheet) -> tuple[int | None, int]:
    """Guesses the places in `sheet.rows` of the header, if there is one, and of the first question."""
    if (known := sheet.header_index(is_header)) is not None:
        return known, known + 1
    rows = [cells for _, cells in sheet.rows[:HEADER_WITHIN]]
    filled = [len(set(cells) - {""}) for cells in rows]
    start = next((index for index, count in enumerate(filled) if count >= max(2, median_low(filled))), 0)
    while not _reads_as_names(rows[start]):
        # A header may leave a column unnamed, and a question its number, and so be less full than the rows below.
        if not (start and filled[start - 1] > 1 and len(rows[start - 1]) >= len(rows[start])):
            return None, start
        start -= 1
    return start, start + 1


def width_of(sheet: Sheet) -> int:
    return max(len(cells) for _, cells in sheet.rows)


def listed(names: Sequence[str]) -> str:
    """Quotes the first few names, for a message."""
    return ", ".join(
        f'"{shorten(name, LONGEST_NAME)}"' for name in [*dict.fromkeys(filter(None, names))][:_NAMES_SHOWN]
    )


def _reads_as_names(cells: Cells) -> bool:
    is_short = all(len(cell) <= LONGEST_NAME and len(cell.split()) <= _MOST_WORDS_IN_A_NAME for cell in cells)
    return is_short and not any(cell.endswith("?") for cell in cells) and not next(filter(None, cells)).isdigit()


def _chosen(sheets: Sequence[Sheet], pointers: Pointers, place: Place) -> Sheet:
    """Finds the sheet that is named, or else the first that has the named columns, or else the only one."""
    if pointers.sheet:
        found = [sheet for sheet in sheets if sheet.name.casefold() == pointers.sheet.casefold()]
    else:
        found = [*sheets] if len(sheets) == 1 else [one for one in sheets if _named_header(one, pointers) is not None]
    if not found:
        raise place.refusal(Kind.WHICH_SHEET, seen=listed([sheet.name for sheet in sheets]) or "-")
    return found[0]


def _letters(sheet: Sheet) -> Cells:
    return [column_letter(index) for index in range(width_of(sheet))]


def _named_header(sheet: Sheet, pointers: Pointers) -> int | None:
    """Finds the row with all the names that are pointed at. Gives None if there is none, or only letters are."""
    letters = set(_letters(sheet))
    names = {header_key(name) for names in pointers.columns.values() for name in names if name.upper() not in letters}
    return sheet.header_index(lambda cells: names <= set(map(header_key, cells))) if names else None


def _laid_out(sheet: Sheet, pointers: Pointers) -> EntryTable:
    named = _named_header(sheet, pointers)
    at, start = table_start(sheet) if named is None else (named, named + 1)
    if pointers.first_row:
        start = sum(number < pointers.first_row for number, _ in sheet.rows)
    if start >= len(sheet.rows):
        raise sheet.place().refusal(Kind.NO_ENTRIES)
    letters, rows = _letters(sheet), sheet.rows[start:]
    names = sheet.rows[at][1] if at is not None and at < start else []
    # In a CSV file, a row that is wider than the rest has an unquoted separator, and must be refused.
    width = (len(names) or mode(len(cells) for _, cells in rows)) if sheet.delimited else len(letters)
    header = [name or letter for name, letter in zip([*names, *[""] * width], letters[:width], strict=False)]
    known = columns_in([*names, *[""] * (width - len(names))]) if names else [None] * width
    columns = [None if column in pointers.columns else column for column in known]
    for index, column in _places(sheet, pointers, [] if named is None else names, header).items():
        columns[index] = column
    if not {Column.QUESTION, Column.ANSWER} <= set(columns):
        raise sheet.place().refusal(Kind.POINT_AT_BOTH)
    is_guessed = named is None and not pointers.first_row
    notes = [sheet.place(rows[0][0]).notice(Kind.FIRST_ROW)] if is_guessed else []
    number = sheet.rows[at][0] if names and at is not None else rows[0][0] - 1
    return EntryTable(replace(sheet, rows=[(number, header), *rows]), columns, tuple(notes))


def _places(sheet: Sheet, pointers: Pointers, names: Cells, header: Cells) -> dict[int, Column]:
    """Finds the place of each column that is pointed at. A name in the header comes before a letter."""
    by_letter = {column_letter(index): index for index in range(len(header))}
    by_name = {header_key(name): index for index, name in reversed([*enumerate(names)]) if header_key(name)}
    places: dict[int, Column] = {}
    for column, pointed in pointers.columns.items():
        for name in pointed:
            index = by_name.get(header_key(name), by_letter.get(name.upper()))
            if index is None and header_key(name) not in map(header_key, header):
                raise sheet.place().refusal(Kind.NO_SUCH_COLUMN, name=shorten(name), seen=listed(header))
            if index is not None and places.setdefault(index, column) is not column:
                raise sheet.place().refusal(Kind.POINTED_TWICE, name=shorten(name))
    return places


def _alike(table: EntryTable, sheets: Sequence[Sheet]) -> Iterator[EntryTable]:
    """Finds the sheets with a table's header, as where each unit has a tab of its own."""
    header = table.sheet.rows[0][1]
    keys = [header_key(name) for index, name in enumerate(header) if name != column_letter(index)]
    for sheet in sheets:
        at = sheet.header_index(
            lambda cells: (
                [header_key(cell) for cell in cells if cell] == keys
                and all(header_key(cell) == header_key(name) for cell, name in zip(cells, header, strict=False) if cell)
            )
        )
        if at is not None:
            yield EntryTable(replace(sheet, rows=[(sheet.rows[at][0], header), *sheet.rows[at + 1 :]]), table.columns)
