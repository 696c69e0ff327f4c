"""Reads many articles in one file: a row or a JSON object for each."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from knowledge_base.formats.articles.markers import MARKER
from knowledge_base.formats.dates import read_date
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place, PositionUnit, Refused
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
# What names a record that has fields in place of a text. A bare "nama" is a person's, and no list of people is read.
_SUBJECT = re.compile(
    r"judul|title|service(?:name)?|(?:nama|jenis)?(?:layanan|pelayanan|prosedur|beasiswa|fasilitas)"
    r"|nama(?:program|programstudi|prodi|kegiatan|unit|dokumen|surat)"
)
_HTML = re.compile(r"</(?:p|div|table|[ou]l|h[1-6])>")
_DATES = ("published", "valid_from", "valid_until")

Record = Article | Refused


def read_json_lines(file: File) -> Iterator[Record]:
    """Yields an article, or a refusal, for each line of a JSON Lines file."""
    for place, line in numbered_lines(file):
        try:
            yield _article(load_json(line, place), place)
        except Refused as refusal:
            yield refusal


def read_json(file: File) -> Iterator[Record]:
    """Yields an article, or a refusal, for each item of a JSON file."""
    data = load_json(file.text(), file.place)
    if isinstance(data, dict) and not _is_header(list(data)):  # an API wraps its list, as in {"data": [...]}
        data = next((one for one in data.values() if isinstance(one, list)), data)
    items = data if isinstance(data, list) else [data]
    check_size(file.place, rows=len(items))
    for number, item in enumerate(items, start=1):
        try:
            yield _article(item, Place(file.name, position=number, unit=PositionUnit.ITEM))
        except Refused as refusal:
            yield refusal


def read_delimited(file: File) -> Iterator[Record]:
    """Yields an article, or a refusal, for each row of a CSV or TSV file."""
    if not (sheet := headed_sheet(file, _is_header)):
        raise file.place.refusal(Kind.NO_TEXT_COLUMN)
    header = sheet.rows[0][1]
    for number, cells in sheet.below(0):
        try:
            sheet.check_width(number, cells, header)
            yield _article(dict(zip(header, cells, strict=False)), sheet.place(number))
        except Refused as refusal:
            yield refusal


def article_fields(values: Mapping[str, Any], place: Place) -> dict[str, Any]:
    """Picks out the fields of an `Article` that have a value, under any of their names."""
    keyed = {header_key(name): value for name, value in values.items()}
    fields: dict[str, Any] = {}
    for field, names in _NAMES.items():
        if text := next(filter(None, (as_text(keyed.get(name)) for name in names.split())), None):
            fields[field] = read_date(text, place) if field in _DATES else text
    return fields


def _is_header(cells: Cells) -> bool:
    keys = [header_key(cell) for cell in cells]
    return _has_text(keys) or (len(list(filter(None, keys))) > 2 and any(map(_SUBJECT.fullmatch, keys)))


def _has_text(names: Iterable[str]) -> bool:
    return any(header_key(name) in _NAMES["text"].split() for name in names)


def _article(values: Any, place: Place) -> Article:
    with laid_out_as(_FORMAT, place):
        if not _is_header(list(values)):
            raise KeyError("text")
        fields = article_fields(values, place) if _has_text(values) else _from_fields(values, place)
    if "text" not in fields:
        raise place.refusal(Kind.NO_TEXT)
    return Article(**{"id": "", **fields, "text": _plain(fields["text"], place)})


def _plain(text: str, place: Place) -> str:
    """Turns HTML into an article's text, since a website's database keeps its articles so.

    Other text stays as it is.
    """
    if not _HTML.search(text):
        return text
    from knowledge_base.formats.articles.pages import parse_page  # slow to import

    return parse_page(text, File(place.file, b"")).article.text


def _from_fields(values: Mapping[str, Any], place: Place) -> dict[str, Any]:
    """Makes an article's fields from a record that has no text, such as a service's. Each value follows its name."""
    subject = next(name for name in values if _SUBJECT.fullmatch(header_key(name)))
    about = " ".join(_NAMES[field] for field in ("id", "source", "category", "valid_from", "valid_until")).split()
    known = {name: value for name, value in values.items() if header_key(name) in about}
    rest = {name: value for name, value in values.items() if name not in known and name != subject}
    text = "\n".join(_field_lines(rest, place))
    return article_fields(known, place) | {"title": as_text(values[subject])} | ({"text": text} if text else {})


def _field_lines(values: Mapping[str, Any], place: Place, within: str = "") -> Iterator[str]:
    for name, value in values.items():
        label = f"{within} {name.replace('_', ' ')}".strip()
        label = label[:1].upper() + label[1:]
        parts = value if isinstance(value, list) else [value]
        items = [
            item.strip()
            for part in parts
            if not isinstance(part, dict)
            for item in re.split(r" \| |\n", _plain(as_text(part), place))
            if item.strip()
        ]
        if len(items) == 1:
            yield f"{label}: {items[0]}"
        elif items:
            yield from (f"{label}:", *(item if MARKER.match(item) else f"• {item}" for item in items))
        for part in parts:
            yield from _field_lines(part, place, label) if isinstance(part, dict) else ()
