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
        "section_bm25": 1.13,
        "part_bm25": 0.71,
        "cosine": 10.23,
        "coverage": 2.84,
        "held_rarity": 2.8,
        "excess_length": -1.52,
        "opens": 0.44,
    },
    ranking={
        "bias": -4.79,
        "logit": 0.58,
        "section_bm25": 1.47,
        "cosine": 2.06,
        "part_coverage": 2.4,
        "excess_length": -2.21,
    },
    choice={
        "bias": -3.47,
        "logit": 0.56,
        "section_bm25": 1.3,
        "cosine": 0.97,
        "coverage": 0.4,
        "shared_rarity": 1.96,
        "opens": 0.77,
        "missing": 0.19,
        "missing_subject": -0.47,
        "missing_aspect": -0.07,
        "part_lacks_subject": -0.83,
        "rarest_held": 1.81,
        "heading_asked": 1.37,
        "row_asked": 1.86,
        "wants_value": -0.59,
        "lacks_value": -2.74,
        "in_range": 3.07,
        "gives_list": 0.9,
        "only_defines": -0.49,
        "defers": -0.44,
        "is_prose": -0.6,
        "scope_agrees": 1.15,
        "unlikely_degree": -2.28,
        "unasked_scope": -0.79,
        "lacks_programme": -0.6,
    },
)

FITTED_WITH = {
    "encoder": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "reranker": "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1@1427fd652930e4ba29e8149678df786c240d8825",
}

# An excerpt is sent from this confidence up. Chosen from the same command's table, to keep over nine in ten right.
RELEVANT = 0.6
# Text under no heading, such as news, was less often right at the same confidence.
RELEVANT_WITHOUT_HEADINGS = 0.7
# Excerpts are offered as buttons where their confidences add up to the first, each from the second up.
WORTH_OFFERING = 0.25
LEAST_OFFERED = 0.01


def weigh(weights: Weights, signals: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())
