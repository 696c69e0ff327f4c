"""How likely it is that the best article answers the question."""

from collections.abc import Iterable, Mapping, Sequence

from nlu.models.protocols import sigmoid
from retrieval.candidates import Candidate
from retrieval.reranking import Judged
from retrieval.weights import Tuning, weigh

# A lead over the next article counts up to here, which is also the lead of an article that has no rival.
CLEAR_LEAD = 4.0
# Passages that reach no further than this, in coverage plus cosine, are not worth the cross-encoder's time:
# in the fitting data, next to none of them went on to be sent.
LEAST_PROMISE = 0.7


def shows_promise(candidates: Iterable[Candidate]) -> bool:
    return any(one.signals.section_coverage + one.signals.cosine >= LEAST_PROMISE for one in candidates)


def evidence(ranked: Sequence[Judged]) -> dict[str, float]:
    """The best article's signals. A copy of its passage in another article is no rival."""
    best = ranked[0]
    passage = best.candidate.unit.passage.text
    leads = (best.merit - other.merit for other in ranked[1:] if other.candidate.unit.passage.text != passage)
    return best.signals | {"lead": min(next(leads, CLEAR_LEAD), CLEAR_LEAD), "strength": max(best.signals["logit"], 0)}


def confidence(signals: Mapping[str, float], tuning: Tuning) -> float:
    """A product and not one sum, so that no lead over other articles makes up for not being an answer."""
    return sigmoid(weigh(tuning.relevance, signals)) * sigmoid(weigh(tuning.choice, signals))
