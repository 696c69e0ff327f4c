"""Reads the sheets of an xlsx, xls or ods file."""

import io
from collections.abc import Sequence
from enum import Enum, auto

import python_calamine as calamine

from knowledge_base.cleaning import tidy
from knowledge_base.formats import limits
from knowledge_base.formats.capped import capped
from knowledge_base.formats.files import File, opened_zip
from knowledge_base.formats.notices import Kind
from knowledge_base.formats.sheets import Cells, Sheet, UnreadFormula, check_size
from knowledge_base.formats.workbooks.formatting import SheetFormatting
from knowledge_base.formats.workbooks.ods import ods_formatting
from knowledge_base.formats.workbooks.values import shown
from knowledge_base.formats.workbooks.xlsx import xlsx_formatting


class _Format(Enum):
    XLSX = auto()
    XLS = auto()
    ODS = auto()


def read_workbook(file: File) -> list[Sheet]:
    """Reads every sheet as text, in a capped process. A hidden sheet comes back with no rows."""
    return capped(_sheets, (file, _format(file)), file.place)


def _sheets(given: tuple[File, _Format]) -> list[Sheet]:
    file, format = given
    loaded = _load(file, format)
    all_formatting = _all_formatting(file, format)
    sheets: list[Sheet] = []
    for name, sheet in loaded.items():
        if sheet is None:
            sheets.append(Sheet(file.name, name, [], hidden=True))
            continue
        formatting = all_formatting.get(name, SheetFormatting())
        if format is not _Format.ODS:
            formatting.merges = sheet.merged_cell_ranges
        if format is _Format.XLSX:
            formatting.links |= {link.range[0]: link.target or "" for link in sheet.hyperlinks}
        rows = _rows(sheet, formatting)
        hidden = frozenset(number for number, _ in rows if number - 1 in formatting.hidden_rows)
        struck = frozenset(row + 1 for row in formatting.struck_rows - formatting.hidden_rows)
        visible = [(number, cells) for number, cells in rows if number not in hidden]
        sheets.append(Sheet(file.name, name, visible, hidden_rows=hidden, struck_rows=struck))
        check_size(file.place, rows=sum(len(one.rows) + len(one.hidden_rows) for one in sheets))
    return sheets


def _format(file: File) -> _Format:
    """Tells a workbook's format by its content, since people rename files."""
    if not file.content.startswith(b"PK"):
        return _Format.XLS
    with opened_zip(file) as archive:
        return _Format.ODS if "content.xml" in archive.namelist() else _Format.XLSX


def _all_formatting(file: File, format: _Format) -> dict[str, SheetFormatting]:
    if format is _Format.XLS:
        from knowledge_base.formats.workbooks.xls import xls_formatting  # xlrd is slow to import

        return xls_formatting(file.content)
    with opened_zip(file) as archive:
        return ods_formatting(archive) if format is _Format.ODS else xlsx_formatting(archive)


def _load(file: File, format: _Format) -> dict[str, calamine.CalamineSheet | None]:
    """Loads the sheets by name, with None for a hidden one."""
    sheets: dict[str, calamine.CalamineSheet | None] = {}
    cells = 0
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        for about in workbook.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible:
                sheets[about.name] = None
            elif about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheets[about.name] = sheet = workbook.get_sheet_by_name(
                    about.name, load_merged_cells=format is not _Format.ODS, load_hyperlinks=format is _Format.XLSX
                )
                cells += sheet.height * sheet.width
                check_size(file.place, rows=0, cells=cells)
    except calamine.PasswordError as error:
        raise file.place.refusal(Kind.LOCKED) from error
    except calamine.CalamineError as error:
        if "Cell limit" in str(error):  # its own, which is above ours
            raise file.place.refusal(Kind.TOO_MANY_CELLS, limit=limits.CELLS) from error
        raise
    return sheets


def _rows(sheet: calamine.CalamineSheet, formatting: SheetFormatting) -> list[tuple[int, Cells]]:
    """Reads the rows as text. A merged cell's text fills each cell that it covers, and a link follows its text."""
    top, left = sheet.start or (0, 0)

    def text(value: object, row: int, column: int) -> str:
        value = formatting.texts.get((row, column), value)
        if isinstance(value, UnreadFormula):
            return value
        if isinstance(value, calamine.CellError):
            return value.value
        if isinstance(value, str):
            return _linked(tidy(value), formatting.links.get((row, column), ""))
        return shown(value, formatting.formats.get((row, column), ""))

    values: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    # Formulas with no value may stand below the values.
    bottom = max((row + 1 for row, _ in formatting.texts), default=0)
    grid = [
        [
            "" if value == "" and (row, column) not in formatting.texts else text(value, row, column)
            for column, value in enumerate(cells, left)
        ]
        for row, cells in enumerate([*values, *[[""] * sheet.width] * (bottom - top - len(values))], top)
    ]
    for (row, column), (last_row, last_column) in formatting.merges:
        if 0 <= row - top < sheet.height and 0 <= column - left < sheet.width:
            start, end = column - left, min(last_column - left + 1, sheet.width)
            filling = [grid[row - top][start]] * (end - start)
            for cells in grid[row - top : last_row - top + 1]:
                cells[start:end] = filling
    return [(number, cells) for number, cells in enumerate(grid, start=top + 1) if any(cells)]


def _linked(text: str, address: str) -> str:
    is_new = address.startswith(("http://", "https://")) and address.partition("//")[2].rstrip("/") not in text
    return f"{text} ({address})" if text and is_new else text
