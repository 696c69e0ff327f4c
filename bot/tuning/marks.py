"""How a question fared, the figures of many, and the rule by which new settings replace the current ones."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from bot.evaluation.scorecard import Share

# Sending then pays only from about four chances in five, which is where the bot sends.
WRONG_ANSWER = -2.0
# A gain counts if luck alone would give one as large less often than this, and a fall likewise (one-sided).
LUCK = 0.05
_ERRORS_OF_LUCK = 1.645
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

    def lower_than(self, other: "Figures") -> list[str]:
        names = ("precision", "top1", "direct", "reach")
        return [name for name in names if getattr(self, name) < getattr(other, name)]

    def has_fallen_from(self, score: float) -> bool:
        return score - self.score > _ERRORS_OF_LUCK * self.error


@dataclass(frozen=True)
class Verdict:
    """Of a challenger, on questions that played no part in choosing it."""

    questions: int
    current: Figures
    challenger: Figures
    luck: float  # the chance of so large a gain if the two were equally good

    @classmethod
    def of(cls, current: Sequence[Mark], challenger: Sequence[Mark]) -> "Verdict":
        gains = [new.points - old.points for old, new in zip(current, challenger, strict=True)]
        return cls(len(gains), Figures.of(current), Figures.of(challenger), chance_of_luck(gains))

    @property
    def objection(self) -> str | None:
        """Why the challenger may not be adopted."""
        if lowered := self.challenger.lower_than(self.current):
            return f"it lowers {' and '.join(lowered)}"
        return f"its gain could be luck (p = {self.luck:.2f})" if self.luck >= LUCK else None


def chance_of_luck(gains: Sequence[float]) -> float:
    """A paired randomisation test. Unlike a t-test, it is not persuaded by three changed answers among thousands."""
    changed = np.array([gain for gain in gains if gain])
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (_SHUFFLES, len(changed)))
    return float((1 + np.sum(signs @ changed >= changed.sum())) / (1 + _SHUFFLES))


def _percent(flags: Iterable[bool]) -> float:
    return Share.counting(flags).percent or 0.0
