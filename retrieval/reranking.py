"""The second stage: the cross-encoder reads candidates until none of the rest could come first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nlu.models.parallel import on_all_cores
from retrieval.candidates import Candidate
from retrieval.weights import RANKING, weigh

# Fixed, and not the number of cores, so that every machine reads the same passages.
READ_TOGETHER = 4
# A candidate is worth reading if a logit this high would put it first. Few that start behind get a higher one.
HOPEFUL_LOGIT = 4.0
# What an unread candidate is taken to score: about the median of those that are read and do not come first.
UNREAD_LOGIT = -5.0


@dataclass(frozen=True)
class Judged:
    candidate: Candidate
    logit: float

    @property
    def signals(self) -> dict[str, float]:
        return {"logit": self.logit, **self.candidate.signals._asdict()}

    @property
    def merit(self) -> float:
        return weigh(RANKING, self.signals)


def rerank(candidates: Sequence[Candidate], read: Callable[[Candidate], float], *, depth: int) -> list[Judged]:
    """Each article's best passage, best first. An easy question costs one round, and a hard one `depth` readings."""
    judged: list[Judged] = []
    waiting = list(candidates[:depth])
    passed_over: list[Candidate] = []
    while waiting:
        batch, waiting = waiting[:READ_TOGETHER], waiting[READ_TOGETHER:]
        judged += map(Judged, batch, on_all_cores(read, batch))
        best = max(one.merit for one in judged)
        passed_over += [one for one in waiting if Judged(one, HOPEFUL_LOGIT).merit <= best]
        waiting = [one for one in waiting if Judged(one, HOPEFUL_LOGIT).merit > best]
    lowest = min([UNREAD_LOGIT, *(one.logit for one in judged)])
    judged += [Judged(one, lowest) for one in [*passed_over, *candidates[depth:]]]
    best_of_article: dict[str, Judged] = {}
    for one in sorted(judged, key=lambda one: -one.merit):
        best_of_article.setdefault(one.candidate.unit.document.id, one)
    return list(best_of_article.values())
