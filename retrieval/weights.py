"""The fitted weights that order sections, and the confidence from which an excerpt is sent."""

from collections.abc import Mapping
from dataclasses import dataclass

# A weight for each signal, by name, and perhaps a "bias".
Weights = Mapping[str, float]
# What is known of how well a section fits a question, by name.
Signals = Mapping[str, float]


@dataclass(frozen=True)
class FittedWeights:
    """The three weighted sums that order sections."""

    # The first stage's order.
    fusion: Weights
    # A section's merit as its article's best, in a search.
    ranking: Weights
    # The log-odds that a section answers the question, against no section doing so.
    choice: Weights


# Fitted for the default models by `python -m benchmarks.fit_retrieval DATA`, on campus documents, TyDi QA, a COVID-19
# set, the sample articles and the practice campuses. benchmarks/README.md has the figures.
FITTED_WEIGHTS = FittedWeights(
    fusion={
        "section_bm25": 0.88,
        "part_bm25": 0.18,
        "cosine": 22.89,
        "coverage": 2.06,
        "held_rarity": 3.33,
        "excess_length": -1.63,
        "opens": 0.4,
    },
    ranking={
        "bias": -7.07,
        "logit": 0.55,
        "section_bm25": 1.89,
        "cosine": 4.45,
        "part_coverage": 1.69,
        "excess_length": -1.79,
    },
    choice={
        "bias": -2.97,
        "logit": 0.57,
        "section_bm25": 1.31,
        "cosine": -0.41,
        "coverage": 0.71,
        "shared_rarity": 1.88,
        "opens": 0.63,
        "missing": 0.29,
        "missing_subject": -0.53,
        "missing_aspect": -0.32,
        "part_lacks_subject": -0.73,
        "rarest_held": 1.84,
        "heading_asked": 1.32,
        "row_asked": 1.86,
        "wants_value": -0.43,
        "lacks_value": -2.66,
        "in_range": 3.02,
        "gives_list": 1.0,
        "only_defines": -0.46,
        "defers": -0.48,
        "is_prose": -0.63,
        "scope_agrees": 0.79,
        "unlikely_degree": -2.33,
        "unasked_scope": -0.69,
        "lacks_programme": -0.64,
    },
)

FITTED_WITH = {
    "encoder": "ibm-granite/granite-embedding-107m-multilingual@d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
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
    """Adds up the signals, each times its weight, and the bias."""
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())
