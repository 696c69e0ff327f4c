"""Estimates the accuracy figures from a graded sample."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

from bot.answering.reply import Outcome
from bot.quality.evaluation import figures
from knowledge_base.chats.grades import Grade, Verdict
from nlu.matching.match import WORKING_MARK

OTHER = "(lainnya)"  # stands for no category, and for those that Loket made up
ENOUGH_GRADES = 30  # with fewer, an interval can be wider than 35 points
_Z = NormalDist().inv_cdf(0.975)


def wilson(hits: int, n: int) -> tuple[float, float]:
    """Gives the 95% interval: every p for which |hits/n - p| <= z * sqrt(p(1 - p)/n)."""
    centre = (hits + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(hits * (n - hits) / n + _Z**2 / 4) / (n + _Z**2)
    return max(centre - half, 0), min(centre + half, 1)


@dataclass(frozen=True)
class Estimate:
    """A figure as a sample gives it, with its 95% interval."""

    hits: int
    of: int
    percent: float | None  # None, like the interval, where there is nothing to count
    low: float | None
    high: float | None

    @classmethod
    def from_sample(cls, figure: figures.Figure, sample: Sequence[Grade]) -> Self:
        """Estimates a figure from a graded sample.

        Skipped questions may be the hard ones, so the low end counts them as wrong and the high end as right.
        """
        share = figure.of(_result(grade) for grade in sample if grade.verdict is not Verdict.SKIPPED)
        if not share.of:
            return cls(0, 0, None, None, None)
        skipped = figure.of(_result(grade) for grade in sample if grade.verdict is Verdict.SKIPPED).of
        low, high = wilson(share.hits, share.of + skipped)[0], wilson(share.hits + skipped, share.of + skipped)[1]
        return cls(share.hits, share.of, share.percent, round(100 * low, 1), round(100 * high, 1))

    @property
    def is_telling(self) -> bool:
        """Whether enough was graded to quote the figure without its interval dwarfing it."""
        return self.of >= ENOUGH_GRADES

    @property
    def whole_interval(self) -> tuple[int, int]:
        """The interval in whole percentages, rounded outwards."""
        return math.floor(self.low or 0), math.ceil(self.high or 100)

    def differs_from(self, other: "Estimate") -> bool:
        """Tells whether Newcombe's 95% interval for the difference, made from these two intervals, leaves out 0."""
        (lower, _, lower_high), (upper, upper_low, _) = sorted(
            (one.percent or 0, one.low or 0, one.high or 100) for one in (self, other)
        )
        return upper - lower > math.hypot(upper - upper_low, lower_high - lower)


@dataclass(frozen=True)
class CategoryRow:
    """The figures of the questions whose right entry is in one category."""

    category: str
    questions: int
    classification_accuracy: Estimate
    answer_accuracy: Estimate
    coverage: Estimate


@dataclass(frozen=True)
class Confusion:
    """How often the RVM took each category for each other."""

    actual: list[str]
    predicted: list[str]
    counts: list[list[int]]  # a row for each actual category


@dataclass(frozen=True)
class Accuracy:
    """The accuracy figures that a graded sample gives."""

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
        skipped = sum(grade.verdict is Verdict.SKIPPED for grade in sample)
        classed = [grade for grade in sample if grade.category]
        return cls(
            len(sample) - skipped,
            skipped,
            Estimate.from_sample(figures.CLASSIFICATION_ACCURACY, sample),
            Estimate.from_sample(figures.ANSWER_ACCURACY, sample),
            Estimate.from_sample(figures.ANSWER_ACCURACY_OF_ANSWERABLE, sample),
            Estimate.from_sample(figures.PRECISION, sample),
            Estimate.from_sample(figures.COVERAGE, sample),
            _confusion(classed),
            _by_category(classed),
        )


def _result(grade: Grade) -> figures.QuestionResult:
    """Takes as the bot's best the excerpt if one was sent, and otherwise its best entry.

    A skipped question may be answerable and have a category, so it widens those figures' intervals too.
    """
    is_right = grade.verdict is Verdict.ENTRY and grade.predicted_entry == grade.entry
    if grade.outcome == Outcome.ARTICLE:
        is_right = grade.verdict is Verdict.EXCERPT
    is_sent = grade.outcome in (Outcome.ANSWER, Outcome.ARTICLE)
    has_category = grade.category or grade.verdict is Verdict.SKIPPED
    return figures.QuestionResult(
        is_answerable=grade.verdict is not Verdict.NO_ANSWER,
        is_best_right=is_right,
        is_sent=is_sent,
        is_sent_right=is_sent and is_right,
        is_category_right=grade.predicted_category == grade.category if has_category else None,
    )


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
        shown = (figures.CLASSIFICATION_ACCURACY, figures.ANSWER_ACCURACY, figures.COVERAGE)
        rows.append(CategoryRow(name, count, *(Estimate.from_sample(figure, own) for figure in shown)))
    return rows
