"""Turns a few scores into probabilities."""

import math
from collections.abc import Sequence


def softmax(scores: Sequence[float]) -> list[float]:
    """Turns scores into probabilities. SciPy's takes ten times as long over a handful, and every message needs this."""
    highest = max(scores)
    odds = [math.exp(score - highest) for score in scores]
    total = sum(odds)
    return [one / total for one in odds]
