"""Many articles in one file: a row or a JSON object for each."""

from collections.abc import Iterator, Mapping
from typing import Any

from knowledge_base.formats.dates import read_date
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place, Refused, Unit
from knowledge_base.formats.sheets import Cells, check_size, headed_sheet, header_key
from knowledge_base.formats.structured import as_text, laid_out_as, load_json, numbered_lines
from knowledge_base.records import Article

_FORMAT = '{"_id": …, "title": …, "text": …}'
_NAMES = {
    "id": "id docid kode",
    "title": "title judul judulartikel",
    "text": "text teks isi isiartikel konten content contents body artikel article",
    "source": "url link tautan source sumber",
    "category": "category kategori",
    "published": "date tanggal tgl published tanggalterbit publishedat",
    "summary": "summary ringkasan description deskripsi abstrak",
    "valid_from": "validfrom berlakumulai",
    "valid_until": "validuntil berlakusampai berlakuhingga",
}
_DATES = ("published", "valid_from", "valid_until")

Record = Article | Refused


def read_json_lines(file: File) -> Iterator[Record]:
    for place, line in numbered_lines(file):
        try:
            yield _article(load_json(line, place), place)
        except Refused as refusal:
            yield refusal


def read_json(file: File) -> Iterator[Record]:
    data = load_json(file.text(), file.place)
    items = data if isinstance(data, list) else [data]
    check_size(file.place, rows=len(items))
    for number, item in enumerate(items, start=1):
        try:
            yield _article(item, Place(file.name, position=number, unit=Unit.ITEM))
        except Refused as refusal:
            yield refusal


def read_delimited(file: File) -> Iterator[Record]:
    if not (sheet := headed_sheet(file, _is_header)):
        raise file.place.refusal(Kind.NO_TEXT_COLUMN)
    header = sheet.rows[0][1]
    for number, cells in sheet.below(0):
        try:
            sheet.check_width(number, cells, header)
            yield _article(dict(zip(header, cells, strict=False)), sheet.place(number))
        except Refused as refusal:
            yield refusal


def described(values: Mapping[str, Any], place: Place) -> dict[str, Any]:
    """The fields of an `Article` that have a value, under any of their names."""
    keyed = {header_key(name): value for name, value in values.items()}
    fields: dict[str, Any] = {}
    for field, names in _NAMES.items():
        if text := next(filter(None, (as_text(keyed.get(name)) for name in names.split())), None):
            fields[field] = read_date(text, place) if field in _DATES else text
    return fields


def _is_header(cells: Cells) -> bool:
    return any(header_key(cell) in _NAMES["text"].split() for cell in cells)


def _article(values: Any, place: Place) -> Article:
    with laid_out_as(_FORMAT, place):
        fields = described(values, place)
        if not _is_header(list(values)):
            raise KeyError("text")
    if "text" not in fields:
        raise place.refusal(Kind.NO_TEXT)
    return Article(**{"id": "", **fields})
