"""Writes entries as xlsx, CSV or JSON, so that importing the file gives the same entries."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import PurePath

from knowledge_base.formats.answers import clean_answer
from knowledge_base.formats.entries.blank_answers import DITTO, UNANSWERED
from knowledge_base.formats.entries.columns import STATUS_NAMES, VERBATIM, Column
from knowledge_base.formats.entries.rows import name_key, split_phrasings, without_markup
from knowledge_base.formats.entries.stamps import CONTINUED, Stamp
from knowledge_base.formats.entries.tables import GUIDE_HEADER, SHORTENED
from knowledge_base.formats.entries.titles import reads_as_title
from knowledge_base.formats.notices import Kind, Place
from knowledge_base.formats.sheet_writing import OutputSheet, Value, csv_bytes, xlsx_bytes
from knowledge_base.records import Entry, Status

_PLAIN = (Column.ID, Column.CATEGORY, Column.QUESTION, Column.ANSWER)
_DATES = (Column.VALID_FROM, Column.VALID_UNTIL)
_SCHEDULE = (Column.NEXT_ANSWER, Column.NEXT_ANSWER_FROM)
_WIDTHS = {Column.ID: 24, Column.QUESTION: 50, Column.ANSWER: 80, Column.TITLE: 36}
_OTHER_WIDTH = 18

_GUIDE = (
    (Column.ID, "Boleh kosong. Nama tetap untuk satu jawaban, misalnya biaya-pendaftaran."),
    (Column.CATEGORY, "Boleh kosong. Jenis pertanyaan, misalnya Biaya atau Pendaftaran."),
    (Column.QUESTION, "Wajib. Tulis beberapa cara bertanya dalam satu sel, satu per baris (Alt+Enter)."),
    (Column.ANSWER, "Teks yang dikirim kepada mahasiswa. Boleh memakai **tebal** dan [label](https://alamat)."),
    (Column.VALID_FROM, "Boleh kosong. Hari pertama jawaban dikirim, misalnya 1 Februari 2027."),
    (Column.VALID_UNTIL, "Boleh kosong. Hari terakhir jawaban dikirim, misalnya 31/07/2027."),
    (Column.TITLE, "Boleh kosong. Tulisan singkat pada tombol dan menu, misalnya Biaya pendaftaran S1."),
)


def export_bytes(entries: Sequence[Entry], name: str, stamp: Stamp | None = None) -> bytes:
    """Writes an export in the format that `name` ends in, with the four plain columns and any that an entry needs."""
    alike = _lookalikes({entry.id for entry in entries}) | _lookalikes({entry.category or "" for entry in entries})
    if not stamp:  # only in a stamped file may entries share a title
        uses = Counter(name_key(entry.given_title) for entry in entries)
        alike |= {entry.id for entry in entries if entry.given_title and uses[name_key(entry.given_title)] > 1}
    cells = [_cells(entry, alike) | {Column.STAMP: str(stamp or "")} for entry in entries]
    columns = [*_PLAIN]
    if any(entry.status is not Status.LIVE or not entry.answer for entry in entries):
        columns.append(Column.STATUS)
    # The sheet that staff edit always has room for titles.
    wanted = {Column.TITLE} if name.lower().endswith(".xlsx") else set()
    for group in (_DATES, _SCHEDULE, [Column.FOLLOW_UPS], [Column.TITLE], [Column.FORMAT], [Column.STAMP]):
        if any(column in wanted or row[column] for row in cells for column in group):
            columns += group

    def rows(*, repeat: bool) -> Iterator[list[Value]]:
        for entry, row in zip(entries, cells, strict=True):
            for number, phrasing in enumerate(entry.phrasings or [""]):
                shown = row if repeat or not number else _continued(row)
                yield [phrasing if column is Column.QUESTION else shown.get(column) for column in columns]

    def items() -> bytes:
        listed = (
            {**row, Column.QUESTION: entry.phrasings, Column.FOLLOW_UPS: entry.follow_ups}
            for entry, row in zip(entries, cells, strict=True)
        )
        chosen = [{column: item[column] for column in columns} for item in listed]
        return json.dumps(chosen, ensure_ascii=False, indent=2, default=str).encode() + b"\n"

    # In the sheet that staff edit, an answer stands once, so that a fee is changed in one cell.
    return _written(
        name,
        xlsx=lambda: xlsx_bytes([_table(columns, rows(repeat=False))]),
        csv=lambda: csv_bytes(_table(columns, rows(repeat=True))),
        json=items,
    )


def template_bytes(name: str) -> bytes:
    """Writes an empty table for staff to fill in. The workbook has a sheet of instructions too."""
    table = _table([*_PLAIN, *_DATES, Column.TITLE], iter(()))
    guide = OutputSheet("Petunjuk", GUIDE_HEADER, [(key.value, text) for key, text in _GUIDE], (18, 100))
    return _written(name, xlsx=lambda: xlsx_bytes([table, guide]), csv=lambda: csv_bytes(table))


def _table(columns: Sequence[Column], rows: Iterator[list[Value]]) -> OutputSheet:
    widths = [_WIDTHS.get(column, _OTHER_WIDTH) for column in columns]
    return OutputSheet("Tanya jawab", [column.value for column in columns], rows, widths)


def _written(name: str, **writers: Callable[[], bytes]) -> bytes:
    kind = PurePath(name).suffix.lower().removeprefix(".")
    if kind not in writers:
        raise Place(name).refusal(Kind.WRONG_TYPE, types=", ".join(f".{known}" for known in writers))
    return writers[kind]()


def _lookalikes(names: set[str]) -> set[str]:
    """Finds the names that an import would take for one name."""
    counts = Counter(map(name_key, names))
    return {name for name in names if counts[name_key(name)] > 1}


def _cells(entry: Entry, alike: set[str]) -> dict[Column, Value]:
    return {
        Column.ID: entry.id,
        Column.CATEGORY: entry.category,
        Column.ANSWER: entry.answer,
        Column.TITLE: entry.given_title,
        Column.STATUS: STATUS_NAMES[entry.status],
        Column.VALID_FROM: entry.valid_from,
        Column.VALID_UNTIL: entry.valid_until,
        Column.NEXT_ANSWER: entry.next_answer,
        Column.NEXT_ANSWER_FROM: entry.next_answer_from,
        Column.FOLLOW_UPS: "\n".join(entry.follow_ups),
        Column.FORMAT: "" if _survives_reading(entry) and not alike & {entry.id, entry.category} else VERBATIM,
    }


def _continued(first: dict[Column, Value]) -> dict[Column, Value]:
    """Makes the cells beside each of an entry's further phrasings."""
    stamp = first[Column.STAMP] and f"{first[Column.STAMP]}{CONTINUED}"
    return {column: first[column] for column in (Column.ID, Column.CATEGORY, Column.FORMAT)} | {Column.STAMP: stamp}


def _survives_reading(entry: Entry) -> bool:
    """Whether an import would leave it alone, without converting, splitting, refusing or drafting it."""
    texts = (entry.id, entry.category or "", entry.answer, entry.next_answer, *entry.phrasings, *entry.follow_ups)
    return (
        bool(entry.phrasings)
        and bool(entry.answer or entry.next_answer or entry.status is not Status.LIVE)
        and bool(entry.next_answer) == bool(entry.next_answer_from)
        and (entry.valid_from or date.min) <= (entry.valid_until or date.max)
        and entry.answer not in entry.phrasings
        and not any(text.startswith(("#", "'")) for text in (*texts, entry.given_title))
        and reads_as_title(entry.given_title)
        and not any(pattern.fullmatch(entry.answer) for pattern in (SHORTENED, DITTO, UNANSWERED))
        and all(clean_answer(answer) == answer for answer in (entry.answer, entry.next_answer))
        and all(split_phrasings(text, has_id=True) == [text] == [without_markup(text)] for text in entry.phrasings)
    )
