"""How likely it is that the best article answers the question."""

from collections.abc import Sequence

from nlu.models.protocols import sigmoid
from retrieval.candidates import Candidate
from retrieval.reranking import Judged
from retrieval.weights import Weights, weigh

# A lead over the next article counts up to here, which is also the lead of an article that has no rival.
CLEAR_LEAD = 4.0
# Passages that reach no further than this, in coverage plus cosine, are not worth the cross-encoder's time.
LEAST_PROMISE = 0.6


def promise(candidate: Candidate) -> float:
    return candidate.signals.section_coverage + candidate.signals.cosine


def evidence(ranked: Sequence[Judged]) -> dict[str, float]:
    lead = ranked[0].merit - ranked[1].merit if len(ranked) > 1 else CLEAR_LEAD
    return ranked[0].signals | {"lead": min(lead, CLEAR_LEAD)}


def confidence(ranked: Sequence[Judged], weights: Weights) -> float:
    return sigmoid(weigh(weights, evidence(ranked)))
