"""Finds personal names in a text that is about to be published, so that the editor can be warned."""

import re

from knowledge_base.chats.masking import MARKS
from knowledge_base.chats.personal.names import MOST_WORDS, introduced_names, known_names
from knowledge_base.chats.personal.words import Likeness, is_listed_name, likeness

_CAPITALISED_WORDS = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)*\b")
# Streets, buildings and institutions are often named after people.
_PLACE = re.compile(
    r"\b(?:jl|jln|jalan|gedung|aula|auditorium|ruang|masjid|gereja|asrama|kampus|universitas|uin|iain|institut|yayasan"
    rf"|politeknik|sekolah|rs|rsud|bandara|taman|beasiswa)\b(?:\.? (?-i:[A-Z])\w{{0,20}}){{0,{MOST_WORDS}}}\.? \Z",
    re.IGNORECASE,
)


def likely_names(text: str, *, name: str = "", already_in: str = "") -> list[str]:
    """Returns the likely personal names in a phrasing, title or answer, and any mark such as "[nama]" left by masking.

    `name` is the student's, where it is known. Names `already_in` the published version are not raised again.
    """
    found: list[str] = []
    done = 0
    spans = [*introduced_names(text, name), *known_names(text, name), *_common_names(text)]
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done and not _PLACE.search(text, max(start - 80, 0), start):
            found.append(text[start:end])
        done = max(done, end)
    found += [mark for mark in MARKS if mark in text]
    return [one for one in dict.fromkeys(found) if one not in already_in]


def _common_names(text: str) -> list[tuple[int, int]]:
    """Finds runs of capitalised words that hold a common name, each from its first word on the list of names."""
    spans = []
    for run in _CAPITALISED_WORDS.finditer(text):
        words = run[0].split()
        listed = [word for word in words if is_listed_name(word)]
        if Likeness.CERTAIN in map(likeness, listed):
            skipped = words[: words.index(listed[0])]
            spans.append((run.start() + sum(len(word) + 1 for word in skipped), run.end()))
    return spans
