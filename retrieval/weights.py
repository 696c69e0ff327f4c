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
    # The log-odds that the best passage is an answer to the question at all.
    relevance: Weights
    # The log-odds that, if so, its article is the right one and not the runner-up.
    choice: Weights


# Fitted for the default models on TyDi QA, a COVID-19 set, the sample articles and the practice campuses, by
# `python benchmarks/fit_retrieval.py DATA`. docs/retrieval.md has the figures on sources that were left out.
DEFAULT_TUNING = Tuning(
    fusion={"passage_bm25": 3.18, "section_bm25": 2.53, "cosine": 11.08, "section_length": -1.24},
    ranking={
        "bias": -5.05,
        "logit": 0.57,
        "section_bm25": 2.33,
        "section_coverage": 1.05,
        "cosine": 3.96,
        "section_length": -1.04,
    },
    relevance={"bias": -3.47, "logit": 0.75, "passage_coverage": 2.18, "shared_rarity": 4.6, "cosine": 2.92},
    choice={"bias": -1.47, "lead": 0.87, "strength": 0.22},
)

# An excerpt is sent from this confidence up. Chosen from the same command's table, to keep nine in ten right.
RELEVANT = 0.7


def weigh(weights: Weights, signals: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())
