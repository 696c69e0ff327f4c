"""The questions that settings are tried on, together with the base that each is asked of."""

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
# Each half of a question set needs this many answerable questions.
LEAST_ANSWERABLE = 30
# Precision means little without questions that have no answer. Below this share, answers are withheld to make some.
LEAST_UNANSWERABLE = 0.1


class QuestionSource(StrEnum):
    """Where the questions came from, as `loket tune` prints it."""

    FILE = "labelled questions"
    GRADES = "graded chats"
    PHRASINGS = "cross-validated phrasings"


@dataclass(frozen=True)
class KnownQuestion:
    """A question whose right answers are known."""

    text: str
    right: frozenset[str]  # the entries or articles that answer it, if any do

    @classmethod
    def of(cls, labelled: Labelled) -> "KnownQuestion":
        return cls(labelled.question, frozenset([labelled.entry] if labelled.entry else []))

    @property
    def is_held_out(self) -> bool:
        """Whether searches never see it. Its words decide, so a repeat or a later search cannot change sides."""
        return _hashed(wording_key(self.text), 2) == 1


@dataclass(frozen=True)
class Fold:
    """Some questions, and the version of the base that they are asked of."""

    snapshot: Snapshot
    questions: tuple[KnownQuestion, ...]


@dataclass(frozen=True)
class QuestionSet:
    """All the questions for one part. Searches see one half, and the held-out half tests their winner."""

    part: Part
    source: QuestionSource
    folds: tuple[Fold, ...]

    @property
    def questions(self) -> list[KnownQuestion]:
        return [question for fold in self.folds for question in fold.questions]

    @property
    def answerable_in_a_half(self) -> int:
        """How many answerable questions there are in the half that has fewer."""
        sides = [question.is_held_out for question in self.questions if question.right]
        return min(sides.count(True), sides.count(False))

    def half(self, *, held_out: bool) -> "QuestionSet":
        """Keeps only the held-out questions, or only those that searches see."""
        return self._with([one for one in own.questions if one.is_held_out == held_out] for own in self.folds)

    def first(self, count: int) -> "QuestionSet":
        """Keeps only the first questions, fold by fold."""
        kept = []
        for fold in self.folds:
            kept.append(fold.questions[:count])
            count -= len(kept[-1])
        return self._with(kept)

    def _with(self, questions: Iterable[Sequence[KnownQuestion]]) -> "QuestionSet":
        pairs = zip(self.folds, questions, strict=True)
        return replace(self, folds=tuple(Fold(fold.snapshot, tuple(own)) for fold, own in pairs))


def make_question_set(
    part: Part, source: QuestionSource, snapshot: Snapshot, known: Sequence[KnownQuestion] = ()
) -> QuestionSet:
    """Prepares questions for one part alone, on the entries or articles that are current today."""
    day = office_day(snapshot.preferences)
    if part is Part.ENTRIES:
        snapshot = replace(snapshot, articles=())
        current = {entry.id for entry in snapshot.entries if entry.is_current(day) and entry.answer_on(day)}
    else:
        snapshot = replace(snapshot, entries=())
        current = {article.id for article in snapshot.articles if article.is_current(day)}
    if source is QuestionSource.PHRASINGS:
        folds = tuple(_cross_validation_fold(snapshot, current, number) for number in range(FOLDS))
    else:
        folds = (_fold_of_known(snapshot, current, known),)
    return QuestionSet(part, source, folds).first(MOST_QUESTIONS)


def _cross_validation_fold(snapshot: Snapshot, current: set[str], number: int) -> Fold:
    """Holds out a quarter of each entry's phrasings. In one fold of five, an entry is left out altogether."""
    entries, questions = [], []
    for entry in snapshot.entries:
        turn = (_hashed(entry.id, FOLDS) + number) % FOLDS
        if entry.id in current and turn == FOLDS - 1:
            questions += [KnownQuestion(text, frozenset()) for text in entry.phrasings[:: FOLDS - 1]]
            continue
        held = entry.phrasings[turn :: FOLDS - 1] if entry.id in current and len(entry.phrasings) > 1 else ()
        entries.append(replace(entry, phrasings=tuple(text for text in entry.phrasings if text not in held)))
        questions += [KnownQuestion(text, frozenset([entry.id])) for text in held]
    return Fold(replace(snapshot, entries=tuple(entries)), _shuffled(questions))


def _fold_of_known(snapshot: Snapshot, current: set[str], known: Sequence[KnownQuestion]) -> Fold:
    """Leaves out repeats, questions that the base holds word for word, and those whose answers have left it."""
    stored = {wording_key(text) for entry in snapshot.entries for text in entry.phrasings}
    unique = {wording_key(question.text): question for question in known}
    questions = [one for key, one in unique.items() if key not in stored and (not one.right or one.right & current)]
    if sum(not question.right for question in questions) < LEAST_UNANSWERABLE * len(questions):
        withheld = {id for id in current if _hashed(id, FOLDS) == 0}
        questions = [replace(question, right=(question.right & current) - withheld) for question in questions]
        snapshot = replace(
            snapshot,
            entries=tuple(entry for entry in snapshot.entries if entry.id not in withheld),
            articles=tuple(article for article in snapshot.articles if article.id not in withheld),
        )
    return Fold(snapshot, _shuffled(questions))


def _shuffled(questions: Iterable[KnownQuestion]) -> tuple[KnownQuestion, ...]:
    """Orders by hash, so that the first few are a fair sample and stay much the same when others are added."""
    return tuple(sorted(questions, key=lambda question: _hashed(question.text, 2**32)))


def _hashed(text: str, among: int) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8]) % among
