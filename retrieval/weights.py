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
    fusion={"passage_bm25": 2.9, "section_bm25": 2.5, "cosine": 10, "section_length": -1.2},
    ranking={
        "bias": -5,
        "logit": 0.52,
        "section_bm25": 2.5,
        "section_coverage": 1.2,
        "cosine": 3.6,
        "section_length": -1.25,
    },
    relevance={"bias": -1.78, "logit": 0.72, "passage_coverage": 0.66, "shared_rarity": 3.56, "cosine": 2.37},
    choice={"bias": -0.97, "lead": 0.73, "strength": 0.2},
)

# An excerpt is sent from this confidence up. Chosen from the same command's table, to keep nine in ten right.
RELEVANT = 0.75


def weigh(weights: Weights, signals: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())
