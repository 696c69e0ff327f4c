"""The figures that a set of trials gives."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from bot.quality.evaluation.trials import Trial


@dataclass(frozen=True)
class Share:
    hits: int
    of: int

    @classmethod
    def counting(cls, flags: Iterable[bool]) -> Self:
        listed = list(flags)
        return cls(sum(listed), len(listed))

    @property
    def percent(self) -> float | None:
        return round(100 * self.hits / self.of, 1) if self.of else None


@dataclass(frozen=True)
class Scorecard:
    figures: dict[str, Share]
    confused: list[tuple[tuple[str, ...], int]]  # pairs of entries taken for each other, the commonest first
    failures: list[Trial]  # wrong answers first, the most confident at the top; then answers missed

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> Self:
        answerable = [trial for trial in trials if trial.expected]
        figures = {
            "classification_accuracy": Share.counting(trial.classified_rightly for trial in answerable),
            "answer_accuracy": Share.counting(trial.best_is_right for trial in answerable),
            "precision": Share.counting(trial.answered_rightly for trial in trials if trial.reply.is_answer),
            "coverage": Share.counting(trial.answered_rightly for trial in answerable),
            "reach": Share.counting(trial.reached for trial in answerable),
        }
        pairs = Counter(
            tuple(sorted((trial.expected, trial.reply.id)))
            for trial in trials
            if trial.expected and trial.reply.id and not trial.best_is_right
        )
        failures = [trial for trial in trials if (trial.reply.is_answer or trial.expected) and not trial.reached]
        failures.sort(key=lambda trial: (not trial.reply.is_answer, -trial.reply.confidence))
        return cls(figures, pairs.most_common(), failures)
