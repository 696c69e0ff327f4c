"""The sheets of an xlsx, xls or ods file."""

import io
from contextlib import suppress
from datetime import date, datetime, time

import python_calamine as calamine

from knowledge_base.formats.capped import capped
from knowledge_base.formats.files import File, opened_zip, tidy
from knowledge_base.formats.notices import Kind
from knowledge_base.formats.sheets import Sheet, check_size


def read_workbook(file: File) -> list[Sheet]:
    if file.content.startswith(b"PK"):
        with opened_zip(file):
            pass
    return capped(_sheets, file, file.place)


def _sheets(file: File) -> list[Sheet]:
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.content))
    except calamine.PasswordError as error:
        raise file.place.refusal(Kind.LOCKED) from error
    sheets: list[Sheet] = []
    cells = rows = 0
    for about in workbook.sheets_metadata:
        if about.visible != calamine.SheetVisibleEnum.Visible:
            sheets.append(Sheet(file.name, about.name, [], hidden=True))
        elif about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True, load_hyperlinks=True)
            cells += sheet.height * sheet.width
            check_size(file.place, rows=0, cells=cells)
            sheets.append(Sheet(file.name, about.name, _rows(sheet)))
            rows += len(sheets[-1].rows)
            check_size(file.place, rows=rows)
    return sheets


def _rows(sheet: calamine.CalamineSheet) -> list[tuple[int, list[str]]]:
    """A merged cell's text stands in each cell that it covers, and a cell's link follows its text."""
    top, left = sheet.start or (0, 0)
    grid = [["" if cell == "" else _text(cell) for cell in row] for row in sheet.to_python(preserve_errors=True)]

    def inside(row: int, column: int) -> bool:
        return 0 <= row - top < sheet.height and 0 <= column - left < sheet.width

    with suppress(calamine.HyperlinksNotSupported):
        for link in sheet.hyperlinks:
            (row, column), _ = link.range
            if inside(row, column):
                grid[row - top][column - left] = _linked(grid[row - top][column - left], link.target or "")
    with suppress(calamine.MergedCellsNotSupported):
        for (row, column), (last_row, last_column) in sheet.merged_cell_ranges:
            if inside(row, column):
                start, end = column - left, min(last_column - left + 1, sheet.width)
                filling = [grid[row - top][start]] * (end - start)
                for cells in grid[row - top : last_row - top + 1]:
                    cells[start:end] = filling
    return [(number, cells) for number, cells in enumerate(grid, start=top + 1) if any(cells)]


def _linked(text: str, address: str) -> str:
    is_new = address.partition("//")[2].rstrip("/") not in text
    return f"{text} ({address})" if text and is_new and address.startswith(("http://", "https://")) else text


def _text(cell: object) -> str:
    match cell:
        case str():
            return tidy(cell)
        case calamine.CellError():
            return cell.value
        case float():
            return f"{cell:.15g}"
        case datetime() if cell.time() != time():
            return f"{cell:%d/%m/%Y %H.%M}"
        case date():
            return f"{cell:%d/%m/%Y}"
        case time():
            return f"{cell:%H.%M}"
    return str(cell)
