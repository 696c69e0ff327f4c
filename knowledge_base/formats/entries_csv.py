"""Entries as CSV: `id,kategori,pertanyaan,jawaban`, one row a phrasing."""

import csv
import io
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from knowledge_base.errors import LoketError
from knowledge_base.formats.answers import clean_answer
from knowledge_base.formats.files import read_text, write_whole
from knowledge_base.records import Entry

COLUMNS = ("id", "kategori", "pertanyaan", "jawaban")


def read_entries(path: Path) -> list[Entry]:
    rows = csv.DictReader(io.StringIO(read_text(path), newline=""), restval="")
    if not set(COLUMNS) <= set(rows.fieldnames or ()):
        raise LoketError(f"{path} needs the header {','.join(COLUMNS)}.")
    entries: dict[str, Entry] = {}
    for row in rows:
        id, category, phrasing, answer = (row[column].strip() for column in COLUMNS)
        if not (id and phrasing and answer):
            raise LoketError(f"{path}, line {rows.line_num}: the id, the question or the answer is empty.")
        answer = clean_answer(answer)
        entry = entries.get(id) or Entry(id=id, category=category or None, phrasings=(), answer=answer)
        if entry.answer != answer:
            raise LoketError(f"{path}, line {rows.line_num}: the id {id} has two answers.")
        entries[id] = replace(entry, phrasings=tuple(dict.fromkeys([*entry.phrasings, phrasing])))
    return list(entries.values())


def write_entries(path: Path, entries: Iterable[Entry]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows((e.id, e.category, phrasing, e.answer) for e in entries for phrasing in e.phrasings)
    write_whole(path, text.getvalue().encode("utf-8-sig"))
