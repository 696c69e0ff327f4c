"""Reads whom a question or a section is about: which degree, programme, wave or year."""

import re
from collections.abc import Iterable, Sequence

from nlu.matching.scope import Scope
from nlu.text.analyser import standardise
from nlu.text.phrases import Phrases, Words, without_nya
from nlu.text.qualifiers import DEGREE, PROGRAMME, WAVE, YEAR, Qualifiers, qualifiers, write_numbers

# Running text is held to these. It names programmes and years in passing, so those count only in labels and rows.
_OF_STUDENTS = frozenset({DEGREE, WAVE})
_IN_TEXT = _OF_STUDENTS | {"exam", "language test"}
_IN_LABELS = _IN_TEXT | {PROGRAMME, YEAR, "term", "route", "class", "periode", "tahap"}

# Regulations name degrees in more ways than students do, and often several at once.
_DEGREE_NAMES = {
    "s1": "s1, sarjana, strata satu",
    "s2": "s2, magister, master, strata dua, magister terapan",
    "s3": "s3, doktor, doktoral, phd, strata tiga, doktor terapan",
    "s2 s3": "pascasarjana, pasca sarjana",
    "d1": "d1, diploma satu, diploma i, d i",
    "d2": "d2, diploma dua, diploma ii, d ii",
    "d3": "d3, diploma tiga, diploma iii, d iii, ahli madya",
    "d4": "d4, diploma empat, diploma iv, d iv, sarjana terapan, s tr",
    "d1 d2 d3 d4": "diploma, program vokasi, mahasiswa vokasi",
    "profesi": "program profesi, pendidikan profesi, mahasiswa profesi, jenjang profesi, dan profesi, ners",
}
_DEGREES = Phrases({
    standardise(name): frozenset(degrees.split())
    for degrees, names in _DEGREE_NAMES.items()
    for name in names.split(",")
})  # fmt: skip
# A thesis tells the degree of the student who asks about it.
_THESES = {"skripsi": frozenset({"s1", "d4"}), "tesis": frozenset({"s2"}), "disertasi": frozenset({"s3"})}
# In "lulusan sarjana" or "setelah program sarjana" the degree is one that somebody already has.
_ALREADY_HELD = re.compile(r"lulusan|berijazah|bergelar|berpendidikan|berkualifikasi|alumni|setelah|menyelesaikan")
# A degree or a wave as documents write it.
SCOPE_WORDS = re.compile(
    r"(?i)\b(?:(?:program )?(?:(?:pasca ?)?sarjana|magister|doktor(?:al)?)(?: terapan)?|program (?:profesi|vokasi)"
    r"|(?:program )?diploma(?: (?:satu|dua|tiga|empat|[1-4]|iv|i{1,3}))?|[sd]-?[1-4]|d[ -](?:iv|i{1,3})|s\.tr"
    r"|gelombang (?:\d|i{1,3}|pertama|ke\w+))\b"
)


def scope_of_question(words: Words) -> Scope:
    named, mentioned = _named(words, _IN_LABELS), _named(words, _IN_LABELS, everyday_words=True)
    implied = frozenset[str]().union(*(_THESES.get(word, ()) for word in without_nya(words)))
    return Scope(named=named, mentioned={DEGREE: implied} | mentioned if implied else mentioned)


def scope_of_section(labels: Sequence[str], texts: Sequence[str]) -> Scope:
    """Each label and then each text, outermost first, narrows what those above it name, or else adds to it."""
    named: Qualifiers = {}
    levels = [*((label, _IN_LABELS) for label in labels), *((text, _IN_TEXT) for text in texts)]
    for text, facets in levels:
        for facet, values in _named(standardise(text), facets).items():
            above = named.get(facet, values)
            named[facet] = above & values or above | values
    return Scope(named=named, always_named=frozenset(named))


def differ_in_scope(texts: Iterable[str]) -> bool:
    """Whether two of the texts hold for different students."""
    named = (_named(standardise(text), _OF_STUDENTS) for text in texts if SCOPE_WORDS.search(text))
    return len({frozenset(one.items()) for one in named if one}) > 1


def _named(words: Words, facets: frozenset[str], *, everyday_words: bool = False) -> Qualifiers:
    found = qualifiers(write_numbers(words), everyday_words=everyday_words)
    found[DEGREE] = frozenset[str]().union(*(
        degrees
        for start, _, degrees in _DEGREES.find(without_nya(words))
        if not any(map(_ALREADY_HELD.fullmatch, words[max(start - 2, 0) : start]))
    ))  # fmt: skip
    return {facet: values for facet, values in found.items() if values and facet in facets}
