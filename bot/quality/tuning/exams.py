"""The questions that settings are tried on, each with the base that it is put to."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bot.answering.recipes import Part
from bot.office.hours import office_day
from knowledge_base.chats.grades import wording_key
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.formats.labelled import Labelled

FOLDS = 5
MOST_QUESTIONS = 2000
# Each half of an exam needs this many answerable questions.
LEAST_ANSWERABLE = 30
# Precision means little without questions that have no answer. Below this share, answers are withheld to make some.
LEAST_UNANSWERABLE = 0.1


class Source(StrEnum):
    FILE = "labelled questions"
    GRADES = "graded chats"
    PHRASINGS = "cross-validated phrasings"


@dataclass(frozen=True)
class KnownQuestion:
    text: str
    right: frozenset[str]  # the entries or articles that answer it, if any do

    @classmethod
    def of(cls, labelled: Labelled) -> "KnownQuestion":
        return cls(labelled.question, frozenset([labelled.entry] if labelled.entry else []))

    @property
    def is_held_out(self) -> bool:
        """Decided by its words, so that no repeat of a question, and no later search, crosses the line."""
        return _lot(wording_key(self.text), 2) == 1


@dataclass(frozen=True)
class Sitting:
    snapshot: Snapshot
    questions: tuple[KnownQuestion, ...]


@dataclass(frozen=True)
class Exam:
    part: Part
    source: Source
    sittings: tuple[Sitting, ...]

    @property
    def questions(self) -> list[KnownQuestion]:
        return [question for sitting in self.sittings for question in sitting.questions]

    @property
    def answerable_in_a_half(self) -> int:
        """In the half that has fewer."""
        sides = [question.is_held_out for question in self.questions if question.right]
        return min(sides.count(True), sides.count(False))

    def half(self, *, held_out: bool) -> "Exam":
        return self._with([one for one in own.questions if one.is_held_out == held_out] for own in self.sittings)

    def first(self, count: int) -> "Exam":
        kept = []
        for sitting in self.sittings:
            kept.append(sitting.questions[:count])
            count -= len(kept[-1])
        return self._with(kept)

    def _with(self, questions: Iterable[Sequence[KnownQuestion]]) -> "Exam":
        pairs = zip(self.sittings, questions, strict=True)
        return replace(self, sittings=tuple(Sitting(sitting.snapshot, tuple(own)) for sitting, own in pairs))


def set_exam(part: Part, source: Source, snapshot: Snapshot, known: Sequence[KnownQuestion] = ()) -> Exam:
    """Each part is examined alone, on what is current today."""
    day = office_day(snapshot.preferences)
    if part is Part.ENTRIES:
        snapshot = replace(snapshot, articles=())
        current = {entry.id for entry in snapshot.entries if entry.is_current(day) and entry.answer_on(day)}
    else:
        snapshot = replace(snapshot, entries=())
        current = {article.id for article in snapshot.articles if article.is_current(day)}
    if source is Source.PHRASINGS:
        sittings = tuple(_fold(snapshot, current, fold) for fold in range(FOLDS))
    else:
        sittings = (_known(snapshot, current, known),)
    return Exam(part, source, sittings).first(MOST_QUESTIONS)


def _fold(snapshot: Snapshot, current: set[str], fold: int) -> Sitting:
    """An entry lends a quarter of its phrasings to each of four folds. From the fifth it is withheld altogether."""
    entries, questions = [], []
    for entry in snapshot.entries:
        turn = (_lot(entry.id, FOLDS) + fold) % FOLDS
        if entry.id in current and turn == FOLDS - 1:
            questions += [KnownQuestion(text, frozenset()) for text in entry.phrasings[:: FOLDS - 1]]
            continue
        held = entry.phrasings[turn :: FOLDS - 1] if entry.id in current and len(entry.phrasings) > 1 else ()
        entries.append(replace(entry, phrasings=tuple(text for text in entry.phrasings if text not in held)))
        questions += [KnownQuestion(text, frozenset([entry.id])) for text in held]
    return Sitting(replace(snapshot, entries=tuple(entries)), _shuffled(questions))


def _known(snapshot: Snapshot, current: set[str], known: Sequence[KnownQuestion]) -> Sitting:
    """Without repeats, questions that the base holds word for word, or those whose answers have left it."""
    stored = {wording_key(text) for entry in snapshot.entries for text in entry.phrasings}
    unique = {wording_key(question.text): question for question in known}
    questions = [one for key, one in unique.items() if key not in stored and (not one.right or one.right & current)]
    if sum(not question.right for question in questions) < LEAST_UNANSWERABLE * len(questions):
        withheld = {id for id in current if _lot(id, FOLDS) == 0}
        questions = [replace(question, right=(question.right & current) - withheld) for question in questions]
        snapshot = replace(
            snapshot,
            entries=tuple(entry for entry in snapshot.entries if entry.id not in withheld),
            articles=tuple(article for article in snapshot.articles if article.id not in withheld),
        )
    return Sitting(snapshot, _shuffled(questions))


def _shuffled(questions: Iterable[KnownQuestion]) -> tuple[KnownQuestion, ...]:
    """Any first few are a fair sample, and stay much the same when others are added."""
    return tuple(sorted(questions, key=lambda question: _lot(question.text, 2**32)))


def _lot(text: str, among: int) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8]) % among
