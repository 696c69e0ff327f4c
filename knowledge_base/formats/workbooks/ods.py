"""Reads the formatting of an ods file's sheets. Such a file holds each number's shown text beside its value."""

import re
from collections.abc import Iterator
from itertools import product, repeat
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from knowledge_base.formats.workbooks.formatting import Cell, SheetFormatting

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_DEFAULT_STYLE = f"{_TABLE}default-cell-style-name"
_FORMULA = f"{_TABLE}formula"
_MONTH_AND_YEAR = re.compile(r"[^\W\d]+\W+\d+")
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def ods_formatting(archive: ZipFile) -> dict[str, SheetFormatting]:
    """Reads each sheet's formatting, by the sheet's name."""
    content = ElementTree.parse(archive.open("content.xml")).getroot()
    parts = [content]
    if "styles.xml" in archive.namelist():
        parts += ElementTree.parse(archive.open("styles.xml")).findall(f"{_OFFICE}styles")
    strikes = _strikes(parts)
    return {table.get(f"{_TABLE}name", ""): _formatting(table, strikes) for table in content.iter(f"{_TABLE}table")}


def _strikes(parts: list[Element]) -> dict[str, bool]:
    """Whether each style strikes text out, for those that say so or inherit it."""
    styles = {style.get(f"{_STYLE}name", ""): style for part in parts for style in part.iter(f"{_STYLE}style")}

    def line_through(name: str | None) -> str | None:
        if name is None or name not in styles:
            return None
        for font in styles[name].iter(f"{_STYLE}text-properties"):
            if line := font.get(f"{_STYLE}text-line-through-style") or font.get(f"{_STYLE}text-line-through-type"):
                return line
        return line_through(styles[name].get(f"{_STYLE}parent-style-name"))

    return {name: line != "none" for name in styles if (line := line_through(name))}


def _formatting(table: Element, strikes: dict[str, bool]) -> SheetFormatting:
    formatting, top = SheetFormatting(), 0
    grouped = {row for group in table.iter(f"{_TABLE}table-row-group") for row in group}
    column_styles = dict(enumerate(_column_styles(table)))
    for row in table.iter(f"{_TABLE}table-row"):
        rows, left = range(top, top + _count(row, "rows-repeated")), 0
        if row.get(f"{_TABLE}visibility") == "collapse" and row not in grouped and any(map(len, row)):
            formatting.hidden_rows.update(rows)
        for cell in row:
            height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if height * width > 1:
                formatting.merges.append(((top, left), (top + height - 1, left + width - 1)))
            columns = range(left, left + _count(cell, "columns-repeated"))
            for position in product(rows, columns) if len(cell) or cell.get(_FORMULA) else ():
                style = cell.get(f"{_TABLE}style-name") or row.get(_DEFAULT_STYLE) or column_styles.get(position[1], "")
                _read_cell(cell, position, style, strikes, formatting)
            left = columns.stop
        top = rows.stop
    return formatting


def _column_styles(table: Element) -> Iterator[str]:
    for column in table.iter(f"{_TABLE}table-column"):
        yield from repeat(column.get(_DEFAULT_STYLE, ""), _count(column, "columns-repeated"))


def _read_cell(
    cell: Element, position: Cell, style: str, strikes: dict[str, bool], formatting: SheetFormatting
) -> None:
    runs: list[tuple[str, bool]] = []
    for line in cell.findall(f"{_TEXT}p"):
        runs += [*_pieces(line, strikes.get(style, False), strikes), ("\n", False)]
    shown = "".join(text for text, _ in runs).strip()
    kind = cell.get(f"{_OFFICE}value-type")
    if any(text and struck for text, struck in runs):
        formatting.strike_out(position, runs)
    elif kind in ("float", "percentage", "currency") and shown and "E+" not in shown:
        formatting.texts[position] = shown
    elif kind == "date" and _MONTH_AND_YEAR.fullmatch(shown):
        formatting.formats[position] = "mmm-yy"
    if formula := cell.get(_FORMULA):
        formatting.note_formula(position, formula.partition("=")[2], has_value=bool(kind or runs))
    for link in cell.iter(f"{_TEXT}a"):
        formatting.links[position] = link.get("{http://www.w3.org/1999/xlink}href", "")


def _pieces(element: Element, struck: bool, strikes: dict[str, bool]) -> Iterator[tuple[str, bool]]:
    struck = strikes.get(element.get(f"{_TEXT}style-name", ""), struck)
    yield _SPACES.get(element.tag, element.text or ""), struck
    for child in element:
        yield from _pieces(child, struck, strikes)
        yield child.tail or "", struck


def _count(element: Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
