"""Finds what differs between two versions of a record, in words that staff know."""

import re
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher

from bot.admin.availability import STATUSES
from bot.office.texts import written_date
from knowledge_base.content.lines import hunks
from knowledge_base.records import Status

_FIELDS = {
    "title": "Judul",
    "given_title": "Judul",
    "phrasings": "Pertanyaan",
    "questions": "Pertanyaan",
    "terms": "Istilah",
    "answer": "Jawaban",
    "text": "Isi",
    "value": "Isi",
    "summary": "Ringkasan",
    "category": "Kategori",
    "status": "Status",
    "valid_from": "Berlaku mulai",
    "valid_until": "Berlaku sampai",
    "next_answer": "Jawaban terjadwal",
    "next_answer_from": "Terjadwal mulai",
    "follow_ups": "Lanjutan",
    "attachment": "Lampiran",
    "source": "Sumber",
    "published": "Tanggal terbit",
    "file": "Berkas asli",
    "shares_file": "Berkas boleh dibuka mahasiswa",
    "stands_alone": "Dikutip walau ada edisi lain",
    "source_article": "Artikel sumber",
    "source_fingerprint": "Versi sumber",
    "origin": "Berkas asal",
}
_MOST_COMPARED = 600  # words or lines. Comparing takes quadratic time, so more are shown as replaced whole.
_CONTEXT = 300  # characters of unchanged text
_LONGEST_RUN = 3000

Run = tuple[str, str]  # "same", "old" or "new", and its text


@dataclass(frozen=True)
class Difference:
    """One field that differs, as runs of kept, removed and added text."""

    label: str
    runs: list[Run]


def differences(old: object, new: object) -> list[Difference]:
    """Lists the fields that differ. Either record may be None, for one that was added or removed."""
    found: list[Difference] = []
    for name, label in _FIELDS.items():
        before, after = (vars(record).get(name) if record else None for record in (old, new))
        if (before or None) != (after or None) and (name != "origin" or not found):
            is_long = name == "text" and before and after
            runs = (
                _line_runs(str(before), str(after)) if is_long else _runs(_pieces(name, before), _pieces(name, after))
            )
            found.append(Difference(label, runs))
    return found


def _line_runs(old: str, new: str) -> list[Run]:
    """Compares articles by their lines first, so that each of two changes that are far apart shows by itself."""
    lines, done = old.splitlines(keepends=True), 0
    runs: list[Run] = []
    for hunk in hunks(lines, new.splitlines(keepends=True)):
        runs.append(("same", _shortened("".join(lines[done : hunk.start]), _CONTEXT)))
        runs += _runs(_pieces("text", "".join(lines[hunk.start : hunk.end])), _pieces("text", "".join(hunk.lines)))
        done = hunk.end
    runs.append(("same", _shortened("".join(lines[done:]), _CONTEXT)))
    return [run for run in runs if run[1]]


def _pieces(name: str, value: object) -> list[str]:
    """Writes a field's value as the words or lines to compare."""
    match value:
        case None:
            return []
        case Status():
            return [STATUSES[value]]
        case date():
            return [written_date(value)]
        case bool():
            return ["Ya" if value else "Tidak"]
        case tuple():
            return [f"{line}\n" for line in value]
        case _:
            return (
                [f"berkas {str(value)[:6]}"] if name in ("attachment", "file") else re.findall(r"\s+|\S+", str(value))
            )


def _runs(old: list[str], new: list[str]) -> list[Run]:
    """Parts two lists of pieces into runs that were kept, removed and added."""
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    left, right = old[start : len(old) - end], new[start : len(new) - end]
    runs = [("same", "".join(old[:start]))]
    matcher = SequenceMatcher(str.isspace, left, right, autojunk=False)
    if max(len(left), len(right)) > _MOST_COMPARED or matcher.ratio() < 0.6:
        runs += [("old", "".join(left)), ("new", "".join(right))]
    else:
        for tag, i1, i2, j1, j2 in matcher.get_opcodes():
            gone, come = "".join(left[i1:i2]), "".join(right[j1:j2])
            runs += [("same", gone)] if tag == "equal" else [("old", gone), ("new", come)]
    runs.append(("same", "".join(old[len(old) - end :])))
    return [(kind, _shortened(text, _CONTEXT if kind == "same" else _LONGEST_RUN)) for kind, text in runs if text]


def _shared(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-most // 2 :]}"
