"""Reads whom a question or a section is about: which degree, programme, wave or year."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from nlu.matching.scope import Scope
from nlu.text.analyser import standardise
from nlu.text.phrases import Phrases, Words, without_nya
from nlu.text.qualifiers import DEGREE, PROGRAMME, WAVE, YEAR, Qualifiers, qualifiers, write_numbers

FACULTY, ACADEMIC_YEAR = "faculty", "academic year"

# Running text is held to these. It names programmes and years in passing, so those count only in labels and rows.
_OF_STUDENTS = frozenset({DEGREE, WAVE})
_IN_TEXT = _OF_STUDENTS | {"exam", "language test"}
_IN_LABELS = _IN_TEXT | {PROGRAMME, FACULTY, YEAR, ACADEMIC_YEAR, "term", "route", "class", "periode", "tahap"}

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
    "d2 d3": "diploma dua tiga, diploma dua dan tiga, diploma ii dan iii",
    "d3 d4": "diploma tiga dan empat, diploma iii dan iv, diploma iii iv, d3 dan 4",
    "d1 d2 d3 d4": "diploma, program vokasi, mahasiswa vokasi",
    "profesi": "program profesi, pendidikan profesi, mahasiswa profesi, jenjang profesi, dan profesi, ners",
}
_DEGREES = Phrases({
    standardise(name): frozenset(degrees.split())
    for degrees, names in _DEGREE_NAMES.items()
    for name in names.split(",")
})  # fmt: skip
# Where no degree is named, the kind of thesis tells it.
_THESES = {"skripsi": frozenset({"s1", "d3", "d4"}), "tesis": frozenset({"s2"}), "disertasi": frozenset({"s3"})}
# After these, a degree is a lecturer's, a diploma's to hand in, or an exception.
_NOT_THE_SCOPE = frozenset({"ijazah", "berijazah", "bergelar", "berpendidikan", "berkualifikasi", "kecuali", "selain"})
# After these it is the scope only if no other is named: "Program Magister setelah Program Sarjana".
_MAY_BE_PAST = frozenset({"lulusan", "alumni", "setelah", "menyelesaikan"})
# A regulation's title gives the year in which it was issued, and it holds for later ones too.
_YEAR_OF_ISSUE = re.compile(r"(?i)^((?:peraturan|pedoman|panduan|buku|standar)\b.*?)\b20\d\d\b.*")
# A degree or a wave as documents write it.
SCOPE_WORDS = re.compile(
    r"(?i)\b(?:(?:program )?(?:(?:pasca ?)?sarjana|magister|doktor(?:al)?)(?: terapan)?|program (?:profesi|vokasi)"
    r"|(?:program )?diploma(?: (?:satu|dua|tiga|empat|[1-4]|iv|i{1,3}))?|[sd]-?[1-4]|d[ -](?:iv|i{1,3})|s\.tr"
    r"|gelombang (?:\d|i{1,3}|pertama|ke\w+))\b"
)


def scope_of_question(words: Words) -> Scope:
    """Finds whom a question names outright, and whom it only hints at, as "tesis" hints at S2."""
    named, mentioned = _named(words, _IN_LABELS), _named(words, _IN_LABELS, everyday_words=True)
    return Scope(named=named, mentioned=_implied(words) | mentioned)


def scope_of_section(labels: Sequence[str], texts: Sequence[str]) -> Scope:
    """Finds whom a section holds for.

    Each label and then each text, outermost first, narrows what those above it name, or else adds to it.
    """
    named: Qualifiers = {}
    levels = [
        *((_YEAR_OF_ISSUE.sub(r"\1", label), _IN_LABELS) for label in labels),
        *((text, _IN_TEXT) for text in texts),
    ]
    for text, facets in levels:
        for facet, values in _named(standardise(text), facets).items():
            if facets is _IN_LABELS and _lists_others(text, facet):
                continue
            above = named.get(facet, values)
            named[facet] = above | values if facet == YEAR or above.isdisjoint(values) else above & values
    named = _implied(standardise(" ".join([*labels[1:], *texts]))) | named
    return Scope(named=named, always_named=frozenset(named))


def _implied(words: Words) -> Qualifiers:
    """Finds the degree that a text suggests, for where it names none outright."""
    theses = frozenset[str]().union(*(_THESES.get(word, ()) for word in without_nya(words)))
    degrees = _degrees(words, _NOT_THE_SCOPE) or theses
    return {DEGREE: degrees} if degrees else {}


def _degrees(words: Words, not_after: frozenset[str]) -> frozenset[str]:
    found = _DEGREES.find(without_nya(words))
    return frozenset[str]().union(*(one for at, _, one in found if not_after.isdisjoint(words[max(at - 3, 0) : at])))


def _lists_others(label: str, facet: str) -> bool:
    """Whether a label is for more than it names in this facet: "Mahasiswa Reguler, Pindahan dan Pascasarjana"."""
    members = re.split(r", (?:dan )?| & | dan ", label) if ": " not in label else []
    return len(members) > 2 and not all(facet in _named(standardise(one), _IN_LABELS) for one in members[1:])


def differ_in_scope(texts: Iterable[str]) -> bool:
    """Whether two of the texts hold for different students."""
    named = (_named(standardise(text), _OF_STUDENTS) for text in texts if SCOPE_WORDS.search(text))
    return len({frozenset(one.items()) for one in named if one}) > 1


def _named(words: Words, facets: frozenset[str], *, everyday_words: bool = False) -> Qualifiers:
    found = qualifiers(write_numbers(words), everyday_words=everyday_words)
    found[DEGREE] = _degrees(words, _NOT_THE_SCOPE | _MAY_BE_PAST)
    # A faculty holds programmes, so the two are no alternatives. And "Rp2.000" is no year.
    found[FACULTY] = frozenset(name for name in found.get(PROGRAMME, ()) if name.startswith("fakultas"))
    found[PROGRAMME] = found.get(PROGRAMME, frozenset()) - found[FACULTY]
    found[YEAR] = found.get(YEAR, frozenset()) - {"2000"}
    years = [(one, other) for one, other in pairwise(words) if {one, other} <= found[YEAR]]
    found[ACADEMIC_YEAR] = frozenset(f"{one}/{other}" for one, other in years if int(other) == int(one) + 1)
    return {facet: values for facet, values in found.items() if values and facet in facets}
