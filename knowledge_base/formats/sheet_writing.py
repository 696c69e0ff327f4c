"""Writes tables in which text stays text: no spreadsheet will run a cell as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from knowledge_base.formats.notices import Kind, Place

Value = str | int | float | date | None

EXCEL_CELL_CHARACTERS = 32_767
_TEXT = "@"  # a cell in this format keeps what is typed: 250.000 does not become 250, nor 4/8 April
_FORMULA = re.compile(r"'*[-=+@\t\r]")
# What XML cannot hold is written as _x0001_, so text that already looks like that has its underscore escaped.
_XLSX_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


@dataclass(frozen=True)
class OutputSheet:
    """A table to write, as a CSV file or as one sheet of a workbook."""

    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Value]]
    widths: Sequence[int] = ()  # of the first columns, in characters


def csv_bytes(table: OutputSheet) -> bytes:
    """Writes a CSV file. An apostrophe goes before text that looks like a formula, and `sheets` takes it off again."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value for value in row]
        for rows in ([table.header], table.rows)
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig", errors="replace")  # without the BOM, Excel takes it for Windows-1252


def xlsx_bytes(tables: Iterable[OutputSheet]) -> bytes:
    """Writes a workbook of these sheets, each under a header that stays in view."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle
    from openpyxl.utils import get_column_letter

    # Escaped before the workbook opens its temporary files, since a cell may be refused.
    escaped = [(table, _escaped_rows(table)) for table in tables]
    workbook = Workbook(write_only=True)
    top = Alignment(vertical="top", wrap_text=True)
    workbook.add_named_style(NamedStyle("header", font=Font(name="Calibri", size=11, bold=True)))
    for style, form in (("text", _TEXT), ("number", "General"), ("day", "dd/mm/yyyy")):
        workbook.add_named_style(NamedStyle(style, Font(name="Calibri", size=11), alignment=top, number_format=form))

    def cell(value: Value, style: str) -> object:
        written = WriteOnlyCell(sheet, value)
        written.style = style if isinstance(value, str) else "day" if isinstance(value, date) else "number"
        if isinstance(value, str) and written.data_type != "s":
            written.data_type = "s"
            written.quotePrefix = True  # so that it is still text after someone edits it
        return written

    for table, rows in escaped:
        sheet = workbook.create_sheet(table.name)
        sheet.freeze_panes = "A2"
        for column, width in enumerate([*table.widths, *[18] * (len(table.header) - len(table.widths))], start=1):
            dimensions = sheet.column_dimensions[get_column_letter(column)]
            dimensions.width, dimensions.number_format, dimensions.alignment = width, _TEXT, top
        for number, row in enumerate(rows):
            sheet.append(
                [None if value in (None, "") else cell(value, "text" if number else "header") for value in row]
            )
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _escaped_rows(table: OutputSheet) -> list[list[Value]]:
    def escaped(text: str, row: int) -> str:
        text = _XLSX_ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if len(text) > EXCEL_CELL_CHARACTERS:
            raise Place(table.name, position=row).refusal(Kind.CELL_TOO_LONG, limit=EXCEL_CELL_CHARACTERS)
        return text

    return [
        [escaped(value, number) if isinstance(value, str) else value for value in row]
        for number, row in enumerate([table.header, *table.rows], start=1)
    ]
