"""Corrects the matcher's probabilities for one office, from how its graded questions turned out.

This is Platt scaling, p' = sigmoid(slope * logit(p) + shift), with a prior that holds it at p' = p until the grades
say otherwise. It never changes the order of entries, only whether the best is sure enough to be sent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from nlu.matching.features import Floats

# The prior's standard deviations. They are small enough that one grade moves a probability of 0.8 by under 0.04.
SLOPE_SPREAD = 0.12
SHIFT_SPREAD = 0.35
# However the grades fall, a likelier entry stays likelier.
LEAST_SLOPE = 0.2
# A grade is sometimes a slip, so none may weigh as if the matcher had been certain.
_MOST_CERTAIN = 0.99


@dataclass(frozen=True)
class Calibration:
    """A correction to probabilities. The default leaves them as they are."""

    slope: float = 1.0
    shift: float = 0.0

    @classmethod
    def fit(cls, outcomes: Sequence[tuple[float, bool]]) -> Self:
        """Finds the likeliest correction, given uncorrected probabilities and whether each one's entry was right."""
        if not outcomes:
            return cls()
        probabilities, right = np.array(outcomes, dtype=float).T
        logits, signs = logit(probabilities.clip(1 - _MOST_CERTAIN, _MOST_CERTAIN)), 2 * right - 1

        def surprise(parameters: Floats) -> float:
            slope, shift = parameters
            prior = ((slope - 1) / SLOPE_SPREAD) ** 2 + (shift / SHIFT_SPREAD) ** 2
            return float(prior / 2 - log_expit(signs * (slope * logits + shift)).sum())

        return cls(*minimize(surprise, [1.0, 0.0], bounds=[(LEAST_SLOPE, None), (None, None)]).x.tolist())

    def corrected(self, probabilities: Floats) -> Floats:
        """Corrects the probabilities of rival entries, which may still add up to no more than 1."""
        if self == Calibration():
            return probabilities
        corrected: Floats = expit(self.slope * logit(probabilities) + self.shift)
        return corrected / max(float(corrected.sum()), 1)
