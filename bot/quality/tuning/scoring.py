"""The score and figures of a recipe, and the rule by which new settings replace the current ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated

import numpy as np
from pydantic import AliasChoices, Field

from bot.answering.recipes import Recipe, is_default
from bot.quality.evaluation.figures import ANSWER_ACCURACY_OF_ANSWERABLE, COVERAGE, PRECISION, REACH, QuestionResult

# With this penalty, answering beats abstaining only above about 80% confidence, which is where the bot answers.
WRONG_ANSWER = -2.0
# A gain counts if luck alone would give one as large less often than this, and a fall likewise (one-sided).
SIGNIFICANCE = 0.05
_STANDARD_ERRORS = 1.645
# On held-out questions, a figure other than precision may dip by this many points: a question or two, by chance.
SLACK = 1.0
_SHUFFLES = 4000


def points(result: QuestionResult) -> float:
    """Scores one question, from 1 for the right reply down to `WRONG_ANSWER`."""
    if result.is_sent:
        return 1.0 if result.is_sent_right else WRONG_ANSWER
    return 0.5 * result.is_best_right if result.is_answerable else 1.0


@dataclass(frozen=True)
class Figures:
    """How one recipe did: in percent, but for `ms`, the mean processor time of a question."""

    score: float
    error: float  # the score's standard error
    # The first release stored two of these under the names that are still printed.
    answer_accuracy_of_answerable: Annotated[
        float, Field(validation_alias=AliasChoices("answer_accuracy_of_answerable", "top1"))
    ]
    precision: float
    coverage: Annotated[float, Field(validation_alias=AliasChoices("coverage", "direct"))]
    reach: float
    ms: float

    @classmethod
    def of(cls, results: Sequence[QuestionResult]) -> "Figures":
        scores = 100 * np.array([points(result) for result in results])
        return cls(
            score=float(scores.mean()),
            error=float(scores.std()) / math.sqrt(len(results)),
            answer_accuracy_of_answerable=ANSWER_ACCURACY_OF_ANSWERABLE.of(results).percent or 0.0,
            precision=PRECISION.of(results).percent or 0.0,
            coverage=COVERAGE.of(results).percent or 0.0,
            reach=REACH.of(results).percent or 0.0,
            ms=fmean(result.ms for result in results),
        )

    @property
    def printed(self) -> dict[str, float]:
        """The accuracy figures, under the short names that `loket tune` prints."""
        return {
            "top1": self.answer_accuracy_of_answerable,
            "precision": self.precision,
            "direct": self.coverage,
            "reach": self.reach,
        }

    def has_fallen_from(self, score: float) -> bool:
        """Whether this score is lower than an earlier one by more than noise."""
        return score - self.score > _STANDARD_ERRORS * self.error


@dataclass(frozen=True)
class HeldOutComparison:
    """Compares the best candidate with the current settings, on questions that played no part in choosing it."""

    questions: int
    current: Figures
    challenger: Figures
    luck: float  # the chance of so large a gain if the two were equally good
    objection: str | None  # why it may not be adopted

    @classmethod
    def of(
        cls, recipe: Recipe, *, current: Sequence[QuestionResult], challenger: Sequence[QuestionResult]
    ) -> "HeldOutComparison":
        before, after = Figures.of(current), Figures.of(challenger)
        luck = p_value([points(new) - points(old) for old, new in zip(current, challenger, strict=True)])
        objection = f"its gain could be luck (p = {luck:.2f})" if luck >= SIGNIFICANCE else None
        if names := lowered(recipe, after, before, slack=SLACK):
            objection = f"it lowers {' and '.join(names)}"
        return cls(len(current), before, after, luck, objection)


def lowered(recipe: Recipe, figures: Figures, current: Figures, *, slack: float = 0) -> list[str]:
    """Names the figures that a recipe makes worse.

    Only precision counts against the defaults, or there would be no way back from settings that answer too eagerly.
    """
    others = () if is_default(recipe) else ("top1", "direct", "reach")
    allowed = {"precision": 0, **dict.fromkeys(others, slack)}
    return [name for name, dip in allowed.items() if figures.printed[name] < current.printed[name] - dip]


def is_promising(recipe: Recipe, figures: Figures, current: Figures) -> bool:
    """Whether a recipe is worth testing on the held-out questions, which only the best candidate is."""
    return figures.score > current.score and not lowered(recipe, figures, current)


def p_value(gains: Sequence[float]) -> float:
    """Gives the chance of so large a gain by luck, from a paired randomisation test.

    Unlike a t-test, it is not persuaded by three changed answers among thousands.
    """
    changed = np.array([gain for gain in gains if gain])
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (_SHUFFLES, len(changed)))
    return float((1 + np.sum(signs @ changed >= changed.sum())) / (1 + _SHUFFLES))
