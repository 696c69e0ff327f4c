"""How a question fared, the figures of many, and the rule by which new settings replace the current ones."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from bot.answering.recipes import Recipe, is_default
from bot.quality.evaluation.scorecard import Share

# Sending then pays only from about four chances in five, which is where the bot sends.
WRONG_ANSWER = -2.0
# A gain counts if luck alone would give one as large less often than this, and a fall likewise (one-sided).
LUCK = 0.05
_ERRORS_OF_LUCK = 1.645
# On held-out questions, a figure other than precision may dip by this many points: a question or two, by chance.
SLACK = 1.0
_SHUFFLES = 4000


@dataclass(frozen=True)
class Mark:
    is_answerable: bool
    is_best: bool  # a right entry or article ranks first
    is_reached: bool  # one is sent or offered, or, of articles, ranks among the first three
    is_sent: bool  # something was stated as fact
    is_direct: bool  # and it was right
    ms: float = 0.0

    @property
    def points(self) -> float:
        if self.is_sent:
            return 1.0 if self.is_direct else WRONG_ANSWER
        return 0.5 * self.is_best if self.is_answerable else 1.0


@dataclass(frozen=True)
class Figures:
    """In percent, but for `ms`, the mean processor time of a question."""

    score: float
    error: float  # the score's standard error
    top1: float
    precision: float
    direct: float
    reach: float
    ms: float

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> "Figures":
        points = 100 * np.array([mark.points for mark in marks])
        answerable = [mark for mark in marks if mark.is_answerable]
        return cls(
            score=float(points.mean()),
            error=float(points.std()) / math.sqrt(len(marks)),
            top1=_percent(mark.is_best for mark in answerable),
            precision=_percent(mark.is_direct for mark in marks if mark.is_sent),
            direct=_percent(mark.is_direct for mark in answerable),
            reach=_percent(mark.is_reached for mark in answerable),
            ms=fmean(mark.ms for mark in marks),
        )

    def has_fallen_from(self, score: float) -> bool:
        return score - self.score > _ERRORS_OF_LUCK * self.error


@dataclass(frozen=True)
class Verdict:
    """Of a challenger, on questions that played no part in choosing it."""

    questions: int
    current: Figures
    challenger: Figures
    luck: float  # the chance of so large a gain if the two were equally good
    objection: str | None  # why it may not be adopted

    @classmethod
    def of(cls, recipe: Recipe, *, current: Sequence[Mark], challenger: Sequence[Mark]) -> "Verdict":
        before, after = Figures.of(current), Figures.of(challenger)
        luck = chance_of_luck([new.points - old.points for old, new in zip(current, challenger, strict=True)])
        objection = f"its gain could be luck (p = {luck:.2f})" if luck >= LUCK else None
        if names := lowered(recipe, after, before, slack=SLACK):
            objection = f"it lowers {' and '.join(names)}"
        return cls(len(current), before, after, luck, objection)


def lowered(recipe: Recipe, figures: Figures, current: Figures, *, slack: float = 0) -> list[str]:
    """The defaults answer for precision alone, or there would be no way back from settings that answer too eagerly."""
    others = () if is_default(recipe) else ("top1", "direct", "reach")
    allowed = {"precision": 0, **dict.fromkeys(others, slack)}
    return [name for name, dip in allowed.items() if getattr(figures, name) < getattr(current, name) - dip]


def is_promising(recipe: Recipe, figures: Figures, current: Figures) -> bool:
    """The held-out half is spent on one challenger, so it goes to one that could pass."""
    return figures.score > current.score and not lowered(recipe, figures, current)


def chance_of_luck(gains: Sequence[float]) -> float:
    """A paired randomisation test. Unlike a t-test, it is not persuaded by three changed answers among thousands."""
    changed = np.array([gain for gain in gains if gain])
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (_SHUFFLES, len(changed)))
    return float((1 + np.sum(signs @ changed >= changed.sum())) / (1 + _SHUFFLES))


def _percent(flags: Iterable[bool]) -> float:
    return Share.counting(flags).percent or 0.0
