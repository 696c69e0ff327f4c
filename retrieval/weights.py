"""The numbers that retrieval is tuned by."""

from collections.abc import Mapping

FUSION = {"passage_bm25": 0.5, "section_bm25": 0.5, "cosine": 1.0, "section_length": -0.06}
RANKING = {"bias": -5.0, "logit": 0.52, "section_bm25": 3.5, "cosine": 2.7, "section_length": -1.0}
CONFIDENCE = {"bias": -3.5, "logit": 0.45, "section_coverage": 2.5, "cosine": 2.0}
RELEVANT = 0.6


def weigh(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())
