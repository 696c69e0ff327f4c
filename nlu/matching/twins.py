"""The rules that hold an entry back, whatever its score: from its near twin's question, or one with a word alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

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
    NEEDS,
    PRICE,
    PROGRAMME,
    WAVE,
    WHEN,
    WHERE,
    YEAR,
    asked_for,
    is_only_qualifiers,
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
# An entry on how a test works does not say where it is or what to bring, unless its answer shows a sign of that.
_SELDOM_TOLD_IN_PASSING = frozenset({NEEDS, WHERE})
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
        asks, subjects = asked_for(question.words), _subjects_of(question)
        return cls(named=named, mentioned=mentioned, asks=asks, denies=denies, subjects=subjects)

    @classmethod
    def of_entry(cls, phrasings: Sequence[Reading], answer: Reading, answer_text: str) -> "Specifics":
        values: dict[str, frozenset[str]] = defaultdict(frozenset)
        counts: Counter[str] = Counter()
        for phrasing in phrasings:
            for facet, named in qualifiers(phrasing.words).items():
                values[facet] |= named
                counts[facet] += 1
        subjects = Counter(subject for phrasing in phrasings for subject in _subjects_of(phrasing))
        return cls(
            named={facet: values[facet] for facet, n in counts.items() if n >= SHARE_THAT_NAMES * len(phrasings)},
            mentioned={facet: named | values[facet] for facet, named in qualifiers(answer.words).items()},
            always_named=frozenset(f for f, n in counts.items() if 2 * n > len(phrasings) and len(values[f]) == 1),
            asks=_NONE.union(*(asked_for(phrasing.words) for phrasing in phrasings)),
            denies=sum(not _NEGATIONS.isdisjoint(phrasing.words) for phrasing in phrasings) / len(phrasings),
            subjects=frozenset(subject for subject, n in subjects.items() if 2 * n > len(phrasings)),
            tells=told_by(answer_text),
        )

    def conflicts_with(self, question: "Specifics") -> bool:
        """Whether this entry is for other students than the question names, or gives another kind of thing."""
        if question.named and self.excludes(question):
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
        is_untold = bool(question.asks) and question.asks.isdisjoint(self.asks | self.tells)
        return is_untold and bool(self.asks or question.asks & _SELDOM_TOLD_IN_PASSING)


def _subjects_of(text: Reading) -> Concepts:
    return _NONE.union(*[term.concepts for term in text.terms if term.role is Role.SUBJECT])


class Agreement(NamedTuple):
    """How an entry's specifics stand to a question's. These are also signals, under the same names."""

    conflict: bool
    agrees: bool
    unnamed: bool
    asks_otherwise: bool
    not_told: bool
    denial: float

    @classmethod
    def of(cls, entry: Specifics, asked: Specifics) -> Self:
        otherwise, denial = asked.asks - entry.asks, abs(asked.denies - entry.denies)
        # Most entries name no scope, and then there is none to compare.
        in_scope = (entry.agrees_with(asked), bool(entry.unnamed_by(asked))) if entry.named else (False, False)
        return cls(entry.conflicts_with(asked), *in_scope, bool(otherwise), bool(otherwise - entry.tells), denial)


@dataclass(frozen=True)
class TwinRules:
    """What the rules read of one question. Entries are named by their places in the base."""

    asked: Specifics
    aligned: Alignment
    entries: Sequence[Specifics]
    keys_left_out: Floats  # of each entry
    telling: list[int]  # the places of the question's words that are no question words
    is_vague: bool

    @classmethod
    def of(cls, question: Reading, aligned: Alignment, entries: Sequence[Specifics], keys_left_out: Floats) -> Self:
        telling = [row for row, term in enumerate(aligned.terms) if term.role is not Role.ASKING]
        is_vague = is_only_qualifiers(question.words) or (len(question.words) == 1 and not telling)
        return cls(Specifics.of_question(question), aligned, entries, keys_left_out, telling, is_vague)

    def applied_to(self, listed: list[int]) -> tuple[list[Agreement], list[Doubt | None]]:
        """Gives each shortlisted entry's agreement with the question, and its doubt."""
        agreements = [Agreement.of(self.entries[entry], self.asked) for entry in listed]
        elsewhere, is_one_of_several = self._about_another_matter(listed), self._is_one_subject_of_several(listed)

        def doubt(entry: int, agreement: Agreement, held: list[float]) -> Doubt | None:
            if agreement.conflict or entry in elsewhere:
                return Doubt.CONFLICT
            if agreement.unnamed and self._has_twin(entry, listed):
                return Doubt.UNSPECIFIED
            if is_one_of_several and self.keys_left_out[entry] > MOST_KEYS_LEFT_OUT:
                return Doubt.UNSPECIFIED
            if self.is_vague:
                return Doubt.VAGUE
            shared = [row for row, likeness in enumerate(held) if likeness >= SHARED_FROM]
            return Doubt.THIN if len(shared) <= 1 < len(held) and self.telling not in ([], shared) else None

        return agreements, list(map(doubt, listed, agreements, self.aligned.held.take(listed, axis=1).T.tolist()))

    def _has_twin(self, entry: int, listed: list[int]) -> bool:
        """Whether an entry is specific where the question is not, and another as specific fits as well."""
        # Words that only look alike do not part twins: "semester 2" is no nearer to S2 than to S1.
        own, covered = self.entries[entry], (self.aligned.shares @ (self.aligned.in_phrasings >= RELATED)).tolist()
        rivals = [self.entries[other] for other in listed if covered[other] >= covered[entry] - TWIN_MARGIN]
        # No list holds every programme, so a question that seems to name none may name an unlisted one.
        return any(
            facet == PROGRAMME or any(own.is_twin_of(rival, facet) for rival in rivals)
            for facet in own.unnamed_by(self.asked)
        )

    def _about_another_matter(self, listed: list[int]) -> set[int]:
        """Finds the entries that share a question's words but not its head, which in Indonesian comes first.

        "Kapan pendaftaran wisuda" is not "Kapan wisuda?", and "syarat yudisium" is not "Apa syarat wisuda?", even
        though that entry's answer mentions the yudisium.
        """
        asked, held, phrased = self.asked, self.aligned.held, self.aligned.in_phrasings
        found: set[int] = set()
        for row, (head, subject) in enumerate(pairwise(self.aligned.terms)):
            if subject.role is not Role.SUBJECT:
                continue
            shifts = any(kind in asked.asks and head.concepts.isdisjoint(same) for kind, same in _SAME_MATTER.items())
            if head.role is Role.ACTION and (shifts or ACTION_NOUN.fullmatch(head.word)):
                found.update(entry for entry in listed if held[row, entry] < RELATED)
            elif head.role is Role.ASPECT:
                swapped = (entry for entry in listed if phrased[row, entry] >= RELATED > phrased[row + 1, entry])
                about = ((entry, self.entries[entry].subjects) for entry in swapped)
                found.update(entry for entry, subjects in about if subjects and subjects.isdisjoint(asked.subjects))
        return found

    def _is_one_subject_of_several(self, listed: list[int]) -> bool:
        """Whether a question only names a subject that several entries share, as "ada beasiswa?" does."""
        terms = self.aligned.terms
        rows = [row for row in self.telling if terms[row].role is not Role.SETTING]
        if len(rows) != 1 or terms[rows[0]].role is not Role.SUBJECT:
            return False
        return sum(bool(self.aligned.in_phrasings[rows[0], entry] == 1) for entry in listed) > 1
