"""The second stage of a search: the cross-encoder reads candidates until none of the rest could come first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nlu.models.parallel import on_all_cores
from retrieval.candidates import Retrieved
from retrieval.corpus import Unit
from retrieval.weights import Weights, weigh

# Fixed, and not the number of cores, so that every machine reads the same sections.
READ_TOGETHER = 4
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
class Judged:
    """A candidate with its logit, read or assumed."""

    candidate: Retrieved
    signals: dict[str, float]
    merit: float


def judge(candidate: Retrieved, logit: float, ranking: Weights) -> Judged:
    signals = {"logit": logit, **candidate.signals}
    return Judged(candidate, signals, weigh(ranking, signals))


def rerank(
    candidates: Sequence[Retrieved], read: Callable[[Unit], float], ranking: Weights, *, depth: Depth
) -> list[Judged]:
    """Each article's best section, best first."""
    judged: dict[int, Judged] = {}
    hopes = {place: judge(one, HOPEFUL_LOGIT, ranking).merit for place, one in enumerate(candidates[: depth.most])}
    batch = list(hopes)[: depth.least]
    while batch:
        batch.sort(key=lambda place: -len(candidates[place].unit.section.text))  # so that the cores finish together
        logits = on_all_cores(read, [candidates[place].unit for place in batch])
        judged |= {place: judge(candidates[place], logit, ranking) for place, logit in zip(batch, logits, strict=True)}
        best = max(one.merit for one in judged.values())
        batch = [place for place, hope in hopes.items() if hope > best and place not in judged][:READ_TOGETHER]
    assumed = min([UNREAD_LOGIT, *(one.signals["logit"] for one in judged.values())])
    unread = [judge(one, assumed, ranking) for place, one in enumerate(candidates) if place not in judged]
    best_of_article: dict[str, Judged] = {}
    for one in sorted([*judged.values(), *unread], key=lambda one: -one.merit):
        best_of_article.setdefault(one.candidate.unit.document.id, one)
    return list(best_of_article.values())
