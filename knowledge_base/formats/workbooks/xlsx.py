"""Reads the formatting of an xlsx file's sheets: number formats, struck-out text and hidden rows."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile

from lxml import etree

from knowledge_base.formats.workbooks.formatting import SheetFormatting

# The formats that a file names by number alone (ECMA-376, 18.8.30), other than whole dates and times.
_BUILT_IN = {
    id: code
    for code, ids in {
        "0": "1",
        "0.00": "2",
        "#,##0": "3 5 6 37 38 41 42",
        "#,##0.00": "4 7 8 39 40 43 44",
        "0%": "9",
        "0.00%": "10",
        "0.0E+0": "11 48",
        "# ?/?": "12 13",
        "mmm-yy": "17",
    }.items()
    for id in ids.split()
}

Runs = list[tuple[str, bool | None]]  # each piece of text, and whether it is struck out; None if the cell's font says


@dataclass(frozen=True)
class _Style:
    format: str = ""
    struck: bool = False


def xlsx_formatting(archive: ZipFile) -> dict[str, SheetFormatting]:
    """Reads each sheet's formatting, by the sheet's name."""
    ((_, book),) = (part for part in _parts(archive, "").values() if part[0] == "officeDocument")
    parts = _parts(archive, book)
    paths = dict(parts.values())
    styles = _styles(etree.parse(archive.open(paths["styles"]))) if "styles" in paths else {}
    strings = _elements(archive, paths["sharedStrings"], "{*}si") if "sharedStrings" in paths else ()
    rich = {str(index): runs for index, string in enumerate(strings) if (runs := _runs(string))}
    sheets = {
        sheet.get("name"): parts.get(sheet.xpath("string(@*[local-name()='id'])"), ("", ""))
        for sheet in _elements(archive, book, "{*}sheet")
    }
    return {
        name: _formatting(archive, path, styles, rich) for name, (kind, path) in sheets.items() if kind == "worksheet"
    }


def _formatting(archive: ZipFile, path: str, styles: dict[str, _Style], rich: dict[str, Runs]) -> SheetFormatting:
    formatting, row, plain = SheetFormatting(), -1, _Style()
    for element in _elements(archive, path, "{*}row"):
        row = int(element.get("r", row + 2)) - 1
        if element.get("hidden") in ("1", "true") and element.get("outlineLevel", "0") == "0":
            formatting.hidden_rows.add(row)
        for position, cell in enumerate(element):
            style, kind = styles.get(cell.get("s"), plain), cell.get("t")
            if not len(cell):
                continue
            runs = rich.get(cell[-1].text) if kind == "s" else _runs(cell[-1]) if kind == "inlineStr" else None
            if runs or style.struck:
                pieces = [(text, style.struck if struck is None else struck) for text, struck in runs or [("", None)]]
                if any(struck for _, struck in pieces):
                    formatting.strike_out((row, _column(cell, position)), pieces)
            elif style.format and kind not in ("s", "inlineStr"):
                formatting.formats[row, _column(cell, position)] = style.format
            if cell[0].tag.endswith("}f"):
                # Programs that write formulas without working them out leave no value, or a zero.
                has_value = cell.findtext("{*}v") not in ((None, "0") if kind == "str" else (None, "", "0"))
                formatting.note_formula((row, _column(cell, position)), cell[0].text or "", has_value=has_value)
    if formatting.hidden_rows and _is_filtered(archive, path):
        formatting.hidden_rows.clear()
    return formatting


def _is_filtered(archive: ZipFile, path: str) -> bool:
    tables = [table for kind, table in _parts(archive, path).values() if kind == "table"]
    return any(b"filterColumn " in archive.read(part) for part in (path, *tables))


def _styles(tree: Any) -> dict[str, _Style]:
    own = {one.get("numFmtId"): one.get("formatCode") for one in tree.iterfind("{*}numFmts/{*}numFmt")}
    struck = {str(index) for index, font in enumerate(tree.iterfind("{*}fonts/{*}font")) if _is_struck(font)}
    formats = _BUILT_IN | own
    return {
        str(index): _Style(formats.get(style.get("numFmtId"), ""), style.get("fontId") in struck)
        for index, style in enumerate(tree.iterfind("{*}cellXfs/{*}xf"))
    }


def _runs(string: Any) -> Runs:
    """Cuts a string into pieces, each struck out or not. Text in one font gives none."""
    fonts = ((run.findtext("{*}t", ""), run.find("{*}rPr")) for run in string if run.tag.endswith("}r"))
    return [(text, None if font is None else _is_struck(font)) for text, font in fonts]


def _is_struck(font: Any) -> bool:
    return any(strike.get("val") not in ("0", "false") for strike in font.iterfind("{*}strike"))


def _column(cell: Any, position: int) -> int:
    """Finds a cell's column. It need not have an address, such as "AB7", if no cell is left out before it."""
    number = 0
    for letter in cell.get("r", "").rstrip("0123456789").upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1 if number else position


def _parts(archive: ZipFile, path: str) -> dict[str, tuple[str, str]]:
    """Gives the kind and the path of each part that the one at `path` refers to, by the reference's id."""
    folder, name = posixpath.split(path)
    members = {member.lower(): member for member in archive.namelist()}
    listing = members.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
    return {
        one.get("Id"): (one.get("Type").rpartition("/")[2], members[target])
        for one in (_elements(archive, listing, "{*}Relationship") if listing else ())
        if (target := posixpath.normpath(posixpath.join(folder, one.get("Target"))).lstrip("/").lower()) in members
    }


def _elements(archive: ZipFile, path: str, *tags: str) -> Iterator[Any]:
    for _, element in etree.iterparse(archive.open(path), tag=tags):
        yield element
        element.clear()
