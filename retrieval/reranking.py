"""The second stage of a search: the cross-encoder reads candidates until none of the rest could come first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nlu.models.parallel import side_by_side
from retrieval.candidates import Retrieved
from retrieval.corpus import Passage
from retrieval.weights import Weights, weigh

# Fixed, and not the number of cores, so that every machine reads the same sections.
READ_TOGETHER = 4
# These two are set by hand, for the default cross-encoder's scale.
# A candidate is worth reading if a logit this high would put it first. Few that start behind get a higher one.
HOPEFUL_LOGIT = 8.0
# An unread candidate is taken to score this, or the lowest logit that was read: a plain "no".
UNREAD_LOGIT = -5.0


@dataclass(frozen=True)
class Depth:
    """How many sections the cross-encoder reads for an easy question, and for a hard one."""

    least: int
    most: int


@dataclass(frozen=True)
class Reranked:
    """A candidate with its logit, read or assumed."""

    candidate: Retrieved
    signals: dict[str, float]
    merit: float


def with_logit(candidate: Retrieved, logit: float, ranking: Weights) -> Reranked:
    """Weighs a candidate's signals together with a logit."""
    signals = {"logit": logit, **candidate.signals}
    return Reranked(candidate, signals, weigh(ranking, signals))


def rerank(
    candidates: Sequence[Retrieved], read: Callable[[Passage], float], ranking: Weights, *, depth: Depth
) -> list[Reranked]:
    """Has the cross-encoder read the likeliest candidates, and returns each article's best section, the best first."""
    reranked: dict[int, Reranked] = {}
    hopes = {place: with_logit(one, HOPEFUL_LOGIT, ranking).merit for place, one in enumerate(candidates[: depth.most])}
    batch = list(hopes)[: depth.least]
    while batch:
        batch.sort(key=lambda place: -len(candidates[place].passage.section.text))  # so that the cores finish together
        logits = side_by_side(read, [candidates[place].passage for place in batch])
        reranked |= {
            place: with_logit(candidates[place], logit, ranking) for place, logit in zip(batch, logits, strict=True)
        }
        best = max(one.merit for one in reranked.values())
        batch = [place for place, hope in hopes.items() if hope > best and place not in reranked][:READ_TOGETHER]
    assumed = min([UNREAD_LOGIT, *(one.signals["logit"] for one in reranked.values())])
    unread = [with_logit(one, assumed, ranking) for place, one in enumerate(candidates) if place not in reranked]
    best_of_article: dict[str, Reranked] = {}
    for one in sorted([*reranked.values(), *unread], key=lambda one: -one.merit):
        best_of_article.setdefault(one.candidate.passage.document.id, one)
    return list(best_of_article.values())
