"""The numbers that retrieval is tuned by."""

from collections.abc import Mapping
from dataclasses import dataclass

# A weight for each signal, by name, and perhaps a "bias".
Weights = Mapping[str, float]
# What is known of how well a section fits a question, by name.
Signals = Mapping[str, float]


@dataclass(frozen=True)
class Tuning:
    """The three weighted sums that order sections."""

    # The first stage's order.
    fusion: Weights
    # A section's merit as its article's best, in a search.
    ranking: Weights
    # The log-odds that a section answers the question, against no section doing so.
    choice: Weights


# Fitted for the default models by `python -m benchmarks.fit_retrieval DATA`, on campus documents, TyDi QA, a COVID-19
# set, the sample articles and the practice campuses. benchmarks/README.md has the figures.
DEFAULT_TUNING = Tuning(
    fusion={
        "section_bm25": 3.5,
        "part_bm25": 1.3,
        "cosine": 9.5,
        "coverage": 3,
        "excess_length": -1.2,
        "opens": 0.5,
    },
    ranking={
        "bias": -5,
        "logit": 0.71,
        "sure_logit": -0.28,
        "section_bm25": 3.2,
        "cosine": 2.56,
        "part_coverage": 0.9,
        "excess_length": -2.4,
    },
    choice={
        "bias": -2.5,
        "logit": 0.62,
        "section_bm25": 1.2,
        "cosine": 1.8,
        "coverage": 0.8,
        "shared_rarity": 2.4,
        "opens": 0.6,
        "missing": 0.3,
        "missing_subject": -0.76,
        "missing_aspect": -0.3,
        "part_lacks_subject": -0.9,
        "rarest_held": 1.1,
        "heading_asked": 1.1,
        "row_asked": 0.3,
        "other_subject": -0.3,
        "wants_value": -0.6,
        "lacks_value": -2.6,
        "gives_list": 0.66,
        "gives_meaning": 0.2,
        "only_defines": -0.3,
        "defers": -0.46,
        "is_prose": -0.5,
        "scope_agrees": 0.74,
        "unlikely_degree": -1.5,
        "unasked_scope": -0.5,
        "lacks_programme": -1.1,
    },
)

# An excerpt is sent from this confidence up. Chosen from the same command's table, to keep over nine in ten right.
RELEVANT = 0.65
# Excerpts are offered as buttons where their confidences add up to the first, each from the second up.
WORTH_OFFERING = 0.25
LEAST_OFFERED = 0.01


def weigh(weights: Weights, signals: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())
