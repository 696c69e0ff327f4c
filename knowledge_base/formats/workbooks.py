"""The sheets of an xlsx, xls or ods file."""

import io
from contextlib import suppress
from datetime import date, datetime, time
from xml.etree import ElementTree

import python_calamine as calamine

from knowledge_base.formats import limits
from knowledge_base.formats.capped import capped
from knowledge_base.formats.files import File, opened_zip, tidy
from knowledge_base.formats.notices import Kind
from knowledge_base.formats.sheets import Sheet, check_size

Merge = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell, as (row, column)

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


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
    ods_merges = _ods_merges(file)
    for about in workbook.sheets_metadata:
        if about.visible != calamine.SheetVisibleEnum.Visible:
            sheets.append(Sheet(file.name, about.name, [], hidden=True))
        elif about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = _load(workbook, about.name, file, is_ods=ods_merges is not None)
            cells += sheet.height * sheet.width
            check_size(file.place, rows=0, cells=cells)
            merges = sheet.merged_cell_ranges if ods_merges is None else ods_merges.get(about.name, [])
            sheets.append(Sheet(file.name, about.name, _rows(sheet, merges)))
            rows += len(sheets[-1].rows)
            check_size(file.place, rows=rows)
    return sheets


def _load(workbook: calamine.CalamineWorkbook, name: str, file: File, *, is_ods: bool) -> calamine.CalamineSheet:
    is_xlsx = file.content.startswith(b"PK") and not is_ods
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=not is_ods, load_hyperlinks=is_xlsx)
    except calamine.CalamineError as error:
        if "Cell limit" in str(error):  # its own, which is above ours
            raise file.place.refusal(Kind.TOO_MANY_CELLS, limit=limits.CELLS) from error
        raise


def _ods_merges(file: File) -> dict[str, list[Merge]] | None:
    """By sheet, as calamine cannot tell them. None for another kind of workbook."""
    if not file.content.startswith(b"PK"):
        return None
    with opened_zip(file) as archive:
        if "content.xml" not in archive.namelist():
            return None
        merges: dict[str, list[Merge]] = {}
        for table in ElementTree.parse(archive.open("content.xml")).iter(f"{_ODS}table"):
            found, top = merges.setdefault(table.get(f"{_ODS}name", ""), []), 0
            for row in table.iter(f"{_ODS}table-row"):
                left = 0
                for cell in row:
                    height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                    found += [((top, left), (top + height - 1, left + width - 1))] * (height * width > 1)
                    left += _count(cell, "columns-repeated")
                top += _count(row, "rows-repeated")
        return merges


def _count(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_ODS}number-{name}", 1))


def _rows(sheet: calamine.CalamineSheet, merges: list[Merge]) -> list[tuple[int, list[str]]]:
    """A merged cell's text stands in each cell that it covers, and a cell's link follows its text."""
    top, left = sheet.start or (0, 0)
    grid = [["" if cell == "" else _text(cell) for cell in row] for row in sheet.to_python(preserve_errors=True)]

    def inside(row: int, column: int) -> bool:
        return 0 <= row - top < sheet.height and 0 <= column - left < sheet.width

    with suppress(calamine.HyperlinksNotSupported, calamine.HyperlinksNotLoaded):
        for link in sheet.hyperlinks:
            (row, column), _ = link.range
            if inside(row, column):
                grid[row - top][column - left] = _linked(grid[row - top][column - left], link.target or "")
    for (row, column), (last_row, last_column) in merges:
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
