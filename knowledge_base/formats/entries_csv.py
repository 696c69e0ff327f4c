"""Entries as CSV: `id,kategori,pertanyaan,jawaban`, one row a phrasing."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from knowledge_base.errors import LoketError
from knowledge_base.formats.answers import clean_answer
from knowledge_base.formats.files import read_text, write_whole
from knowledge_base.records import Entry

COLUMNS = ("id", "kategori", "pertanyaan", "jawaban")


def read_entries(path: Path) -> list[Entry]:
    try:
        return _read(path)
    except csv.Error as error:
        raise LoketError(f"{path} has a quotation mark that is not closed.") from error


def _read(path: Path) -> list[Entry]:
    rows = csv.DictReader(io.StringIO(read_text(path), newline=""), restval="", strict=True)
    if not set(COLUMNS) <= set(rows.fieldnames or ()):
        raise LoketError(f"{path} needs the header {','.join(COLUMNS)}.")
    entries: dict[str, Entry] = {}
    for row in rows:
        id, category, phrasing, answer = (re.sub(r"^'(?='*[=+@-])", "", row[column].strip()) for column in COLUMNS)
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
    rows = ((e.id, e.category or "", phrasing, e.answer) for e in entries for phrasing in e.phrasings)
    writer.writerows([re.sub(r"^(?='*[=+@-])", "'", cell) for cell in row] for row in rows)
    write_whole(path, text.getvalue().encode("utf-8-sig"))
