"""The numbers that retrieval is tuned by."""

from collections.abc import Mapping
from dataclasses import dataclass

# A weight for each signal, by name, and perhaps a "bias".
Weights = Mapping[str, float]


@dataclass(frozen=True)
class Tuning:
    # The order in which the cross-encoder reads the first stage's candidates.
    fusion: Weights
    # A passage's merit once it has been read.
    ranking: Weights
    # The log-odds that the best article answers the question.
    confidence: Weights


DEFAULT_TUNING = Tuning(
    fusion={"passage_bm25": 0.5, "section_bm25": 0.5, "cosine": 1.0, "section_length": -0.06},
    ranking={"bias": -5.0, "logit": 0.52, "section_bm25": 3.5, "cosine": 2.7, "section_length": -1.0},
    confidence={"bias": -3.5, "logit": 0.45, "section_coverage": 2.5, "cosine": 2.0},
)
RELEVANT = 0.6


def weigh(weights: Weights, signals: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())
