"""Reads the formatting of an xls file's sheets: number formats, struck-out text, links and hidden rows."""

import struct
import sys
from collections.abc import Iterator
from itertools import pairwise

import xlrd
from xlrd.biffh import unpack_unicode
from xlrd.compdoc import CompDoc
from xlrd.sheet import Sheet

from knowledge_base.formats.workbooks.formatting import SheetFormatting

# From [MS-XLS]: three kinds of record, and how the first says that a worksheet begins.
_BEGINNING, _FILTER_MODE, _FORMULA = 0x0809, 0x009B, 0x0006
_WORKSHEET = b"\x10\x00"
# A formula's tokens start at this byte of its record. Those of HYPERLINK("address", ...) open with a text, and end
# with the function's number.
_TOKENS_START, _TEXT_TOKEN, _HYPERLINK = 22, b"\x17", b"\x67\x01"


def xls_formatting(content: bytes) -> dict[str, SheetFormatting]:
    """Reads each sheet's formatting, by the sheet's name."""
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=sys.stderr)
    records = list(_skipped_records(content))
    filtered = {sheet for sheet, kind, _ in records if kind == _FILTER_MODE}
    sheets = [_formatting(book, sheet, is_filtered=index in filtered) for index, sheet in enumerate(book.sheets())]
    for sheet, kind, data in records:
        tokens = data[_TOKENS_START:]
        if kind == _FORMULA and tokens.startswith(_TEXT_TOKEN) and tokens.endswith(_HYPERLINK):
            sheets[sheet].links[struct.unpack_from("<HH", data)] = unpack_unicode(tokens, 1, lenlen=1)
    return dict(zip(book.sheet_names(), sheets, strict=True))


def _formatting(book: xlrd.Book, sheet: Sheet, *, is_filtered: bool) -> SheetFormatting:
    formatting = SheetFormatting(links={cell: str(link.url_or_path) for cell, link in sheet.hyperlink_map.items()})
    if not is_filtered:
        formatting.hidden_rows = {
            row for row, info in sheet.rowinfo_map.items() if info.hidden and not info.outline_level
        }
    for row in range(sheet.nrows):
        for column, value in enumerate(sheet.row_values(row)):
            if value == "":
                continue
            style = book.xf_list[sheet.cell_xf_index(row, column)]
            fonts = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), [])]
            runs = [(text, bool(book.font_list[font].struck_out)) for text, font in _runs(str(value), fonts)]
            if any(struck for _, struck in runs):
                formatting.strike_out((row, column), runs)
            elif not isinstance(value, str):
                formatting.formats[row, column] = book.format_map[style.format_key].format_str or ""
    return formatting


def _runs(text: str, fonts: list[tuple[int, int]]) -> Iterator[tuple[str, int]]:
    """Cuts a text where its font changes. `fonts` says where, in UTF-16 units, of which an emoji has two."""
    units = text.encode("utf-16-le")
    for (start, font), (end, _) in pairwise([*fonts, (len(units), 0)]):
        if piece := units[2 * start : 2 * end]:
            yield piece.decode("utf-16-le"), font


def _skipped_records(content: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Yields the worksheet, kind and data of the records on filters and formulas, which xlrd passes over."""
    stream = CompDoc(content, logfile=sys.stderr).get_named_stream("Workbook") or b""
    sheet, offset = -1, 0
    while offset + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, offset)
        if kind == _BEGINNING and stream[offset + 6 : offset + 8] == _WORKSHEET:
            sheet += 1
        elif kind in (_FILTER_MODE, _FORMULA):
            yield sheet, kind, stream[offset + 4 : offset + 4 + length]
        offset += 4 + length
