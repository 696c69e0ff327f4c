"""The figures that a graded sample gives. docs/reports.md defines each."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

from bot.answering.reply import Outcome
from knowledge_base.chats.grades import Grade, Verdict
from nlu.matching.categories import WORKING_MARK

OTHER = "(lainnya)"  # stands for no category, and for those that Loket made up
_Z = NormalDist().inv_cdf(0.975)


def wilson(hits: int, n: int) -> tuple[float, float]:
    """The 95% interval: every p for which |hits/n - p| <= z * sqrt(p(1 - p)/n)."""
    centre = (hits + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(hits * (n - hits) / n + _Z**2 / 4) / (n + _Z**2)
    return max(centre - half, 0), min(centre + half, 1)


@dataclass(frozen=True)
class Estimate:
    hits: int
    of: int
    percent: float | None  # None, like the interval, where there is nothing to count
    low: float | None
    high: float | None

    @classmethod
    def counting(cls, flags: Iterable[bool], *, skipped: int = 0) -> Self:
        """The skipped may be the hard ones, so the interval's low end takes them as wrong, and its high as right."""
        listed = list(flags)
        hits, of = sum(listed), len(listed)
        if not of:
            return cls(0, 0, None, None, None)
        low, high = wilson(hits, of + skipped)[0], wilson(hits + skipped, of + skipped)[1]
        return cls(hits, of, *(round(100 * share, 1) for share in (hits / of, low, high)))


@dataclass(frozen=True)
class CategoryRow:
    category: str
    questions: int
    classification_accuracy: Estimate
    answer_accuracy: Estimate
    coverage: Estimate


@dataclass(frozen=True)
class Confusion:
    actual: list[str]
    predicted: list[str]
    counts: list[list[int]]  # a row for each actual category


@dataclass(frozen=True)
class Accuracy:
    graded: int
    skipped: int
    classification_accuracy: Estimate
    answer_accuracy: Estimate
    answer_accuracy_of_answerable: Estimate
    precision: Estimate
    coverage: Estimate
    confusion: Confusion
    by_category: list[CategoryRow]

    @classmethod
    def of(cls, sample: Sequence[Grade]) -> Self:
        graded = [grade for grade in sample if grade.verdict is not Verdict.SKIPPED]
        skips = [grade for grade in sample if grade.verdict is Verdict.SKIPPED]
        answerable = [grade for grade in graded if grade.verdict is not Verdict.NO_ANSWER]
        classed = [grade for grade in graded if grade.category]
        skipped = len(skips)
        return cls(
            len(graded),
            skipped,
            Estimate.counting(map(_classified_rightly, classed), skipped=skipped),
            Estimate.counting(map(is_relevant, graded), skipped=skipped),
            Estimate.counting(map(is_relevant, answerable), skipped=skipped),
            Estimate.counting(map(is_relevant, filter(_is_direct, graded)), skipped=sum(map(_is_direct, skips))),
            Estimate.counting(map(_answered_rightly, answerable), skipped=skipped),
            _confusion(classed),
            _by_category(classed),
        )


def is_relevant(grade: Grade) -> bool:
    """The predicted answer is the excerpt if one was sent, and otherwise the best entry."""
    if grade.outcome == Outcome.ARTICLE:
        return grade.verdict is Verdict.EXCERPT
    return grade.verdict is Verdict.ENTRY and grade.predicted_entry == grade.entry


def _is_direct(grade: Grade) -> bool:
    return grade.outcome in (Outcome.ANSWER, Outcome.ARTICLE)


def _answered_rightly(grade: Grade) -> bool:
    return _is_direct(grade) and is_relevant(grade)


def _classified_rightly(grade: Grade) -> bool:
    return grade.predicted_category == grade.category


def _confusion(classed: Sequence[Grade]) -> Confusion:
    def shown(name: str | None) -> str:
        return OTHER if not name or name.startswith(WORKING_MARK) else name

    pairs = Counter((grade.category or "", shown(grade.predicted_category)) for grade in classed)
    actual = sorted({name for name, _ in pairs})
    predicted = actual + sorted({name for _, name in pairs} - set(actual), key=lambda name: (name == OTHER, name))
    return Confusion(actual, predicted, [[pairs[row, column] for column in predicted] for row in actual])


def _by_category(classed: Sequence[Grade]) -> list[CategoryRow]:
    rows = []
    for name, count in Counter(sorted(grade.category or "" for grade in classed)).most_common():
        own = [grade for grade in classed if grade.category == name]
        figures = (Estimate.counting(map(test, own)) for test in (_classified_rightly, is_relevant, _answered_rightly))
        rows.append(CategoryRow(name, count, *figures))
    return rows
