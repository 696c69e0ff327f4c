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
# `python -m benchmarks.fit_retrieval DATA`. docs/retrieval.md has the figures on sources that were left out.
DEFAULT_TUNING = Tuning(
    fusion={"passage_bm25": 2.96, "section_bm25": 2.75, "cosine": 11.02, "section_length": -1.26},
    ranking={
        "bias": -5.05,
        "logit": 0.56,
        "section_bm25": 2.27,
        "section_coverage": 1.2,
        "cosine": 3.88,
        "section_length": -1.05,
    },
    relevance={"bias": -3.21, "logit": 0.74, "passage_coverage": 1.96, "shared_rarity": 4.47, "cosine": 2.91},
    choice={"bias": -1.54, "lead": 0.89, "strength": 0.22},
)

# An excerpt is sent from this confidence up. Chosen from the same command's table, to keep nine in ten right.
RELEVANT = 0.7


def weigh(weights: Weights, signals: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())
