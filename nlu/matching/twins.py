"""The rules that hold an entry back, whatever its score: from its near twin's question, or one with a word alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nlu.matching.coverage import RELATED, Alignment
from nlu.matching.features import Floats
from nlu.matching.match import Doubt
from nlu.matching.reading import Reading
from nlu.matching.scope import TWIN_MARGIN, Scope
from nlu.text.concepts import ACTION_NOUN, Concepts, Role
from nlu.text.qualifiers import (
    DEGREE,
    EXCEPT,
    HOW_MUCH,
    MONTH,
    PRICE,
    PROGRAMME,
    WAVE,
    WHEN,
    YEAR,
    asked_for,
    is_only_details,
    qualifiers,
    told_by,
)

# An entry is about what this share of its phrasings name. Less is one student's passing detail.
SHARE_THAT_NAMES = 1 / 3
# Words this alike count as shared.
SHARED_FROM = 0.4
# A question that names a subject alone may leave out this share of the key words of one of its several entries.
MOST_KEYS_LEFT_OUT = 0.5

# "Berapa biayanya?", answered with the S1 fee alone, is an entry about S1.
_FACETS_OF_AN_ANSWER = (DEGREE, PROGRAMME, WAVE, YEAR, MONTH)
# An entry that never mentions these cannot answer for one of them, as it can for a student's own semester.
_NEVER_IMPLIED = frozenset({EXCEPT, WAVE, "kampus", "periode", "tahap"})
_NEGATIONS = frozenset({"belum", "bukan", "gagal", "tidak", "cant", "didnt", "dont", "not"})
# Actions that leave a date or a fee the same, as in "kapan mulai UAS". "Kapan daftar UAS" is another date.
_SAME_MATTER = {
    WHEN: frozenset({"buka", "cek", "datang", "ikut", "mulai", "muncul", "selesai", "tutup"}),
    HOW_MUCH: frozenset({"ambil", "bayar", "beli", "cek", "ikut", "sewa"}),
}
_NONE: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Specifics(Scope):
    """What a question or an entry is specifically about."""

    asks: frozenset[str]
    denies: float  # the share of its texts with a negation
    subjects: Concepts  # those that most of its texts name
    tells: frozenset[str] = _NONE

    @classmethod
    def of_question(cls, question: Reading) -> "Specifics":
        named, mentioned = qualifiers(question.words), qualifiers(question.words, everyday_words=True)
        denies = not _NEGATIONS.isdisjoint(question.words)
        asks, subjects = asked_for(question.words), _subjects([question])
        return cls(named=named, mentioned=mentioned, asks=asks, denies=denies, subjects=subjects)

    @classmethod
    def of_entry(cls, phrasings: Sequence[Reading], answer: Reading, answer_text: str) -> "Specifics":
        values: dict[str, frozenset[str]] = defaultdict(frozenset)
        counts: Counter[str] = Counter()
        for phrasing in phrasings:
            for facet, named in qualifiers(phrasing.words).items():
                values[facet] |= named
                counts[facet] += 1
        return cls(
            named={facet: values[facet] for facet, n in counts.items() if n >= SHARE_THAT_NAMES * len(phrasings)},
            mentioned={facet: named | values[facet] for facet, named in qualifiers(answer.words).items()},
            always_named=frozenset(f for f, n in counts.items() if 2 * n > len(phrasings) and len(values[f]) == 1),
            asks=_NONE.union(*(asked_for(phrasing.words) for phrasing in phrasings)),
            denies=sum(not _NEGATIONS.isdisjoint(phrasing.words) for phrasing in phrasings) / len(phrasings),
            subjects=_subjects(phrasings),
            tells=told_by(answer_text),
        )

    def conflicts_with(self, question: "Specifics") -> bool:
        if self.excludes(question):
            return True
        for facet, wanted in question.named.items():
            named, mentioned = self.named.get(facet, _NONE), self.mentioned.get(facet, _NONE)
            if named and wanted - named - mentioned:
                return True
            if not named and facet in _FACETS_OF_AN_ANSWER and mentioned and not wanted & mentioned:
                return True
            # A fee or a programme that comes with no degree is the bachelor's.
            is_for_s1 = facet == DEGREE and not mentioned and (PROGRAMME in self.named or HOW_MUCH in self.asks)
            if not named and ((facet in _NEVER_IMPLIED and not mentioned) or (is_for_s1 and "s1" not in wanted)):
                return True
        if PRICE in question.asks and HOW_MUCH not in self.asks and PRICE not in self.tells:
            return True
        return bool(question.asks and self.asks and not question.asks & (self.asks | self.tells))


def _subjects(texts: Sequence[Reading]) -> Concepts:
    named = (_NONE.union(*(term.concepts for term in text.terms if term.role is Role.SUBJECT)) for text in texts)
    counts = Counter(subject for subjects in named for subject in subjects)
    return frozenset(subject for subject, count in counts.items() if 2 * count > len(texts))


def _about_another_matter(asked: Specifics, entries: list[Specifics], aligned: Alignment) -> set[int]:
    """The places of entries that share a question's words but not its head, which in Indonesian comes first.

    "Kapan pendaftaran wisuda" is not "Kapan wisuda?", and "syarat yudisium" is not "Apa syarat wisuda?", even though
    that entry's answer mentions the yudisium.
    """
    places: set[int] = set()
    for row, (head, subject) in enumerate(pairwise(aligned.terms)):
        if subject.role is not Role.SUBJECT:
            continue
        shifts = any(kind in asked.asks and head.concepts.isdisjoint(same) for kind, same in _SAME_MATTER.items())
        if head.role is Role.ACTION and (shifts or ACTION_NOUN.fullmatch(head.word)):
            places.update(place for place, held in enumerate(aligned.held[row]) if held < RELATED)
        elif head.role is Role.ASPECT:
            swapped = (aligned.in_phrasings[row] >= RELATED) & (aligned.in_phrasings[row + 1] < RELATED)
            others = (entry.subjects and entry.subjects.isdisjoint(asked.subjects) for entry in entries)
            places.update(place for place, is_other in enumerate(others) if is_other and swapped[place])
    return places


def _is_one_subject_of_several(aligned: Alignment) -> bool:
    """Such as "ada beasiswa?", where several entries are about one scholarship each."""
    telling = np.flatnonzero(aligned.roles > Role.SETTING)
    if aligned.roles[telling].tolist() != [Role.SUBJECT]:
        return False
    return bool((aligned.in_phrasings[telling[0]] == 1).sum() > 1)


def doubts(
    question: Reading, asked: Specifics, entries: list[Specifics], aligned: Alignment, keys_left_out: Floats
) -> list[Doubt | None]:
    covered = aligned.mean(aligned.in_phrasings).tolist()
    shared, telling = aligned.held >= SHARED_FROM, aligned.roles > Role.ASKING
    one_word_only = (shared.sum(axis=0) <= 1) & ~shared[telling].all(axis=0) & (len(shared) > 1)
    says_too_little = is_only_details(question.words) or (len(question.words) == 1 and not telling.any())
    elsewhere = _about_another_matter(asked, entries, aligned)
    is_too_broad = (keys_left_out > MOST_KEYS_LEFT_OUT) & _is_one_subject_of_several(aligned)

    def doubt(place: int, entry: Specifics) -> Doubt | None:
        if place in elsewhere or entry.conflicts_with(asked):
            return Doubt.CONFLICT
        for facet in entry.unnamed_by(asked):
            twins = (
                entry.is_twin_of(other, facet)
                for other, share in zip(entries, covered, strict=True)
                if share >= covered[place] - TWIN_MARGIN
            )
            # No list holds every programme, so a question that seems to name none may name an unlisted one.
            if facet == PROGRAMME or any(twins):
                return Doubt.UNSPECIFIED
        if is_too_broad[place]:
            return Doubt.UNSPECIFIED
        if says_too_little:
            return Doubt.VAGUE
        return Doubt.THIN if one_word_only[place] else None

    return [doubt(place, entry) for place, entry in enumerate(entries)]
