"""Measures how good a ranking is, by trec_eval's definitions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

CUTOFF = 10

# Each judged article's grade. From 1 up it is relevant.
Grades = Mapping[str, int]


class Quality(NamedTuple):
    """The usual figures of a ranking, all taken over the first `CUTOFF` articles."""

    mrr: float
    map: float
    ndcg10: float
    precision: float
    recall: float
    f1: float


def quality(ranking: Sequence[str], grades: Grades) -> Quality:
    """Measures one query's ranking. At least one article must be relevant."""
    gains = [max(grades.get(id, 0), 0) for id in ranking[:CUTOFF]]
    ideal = sorted((grade for grade in grades.values() if grade > 0), reverse=True)
    ranks = [rank for rank, gain in enumerate(gains, start=1) if gain]
    return Quality(
        mrr=1 / ranks[0] if ranks else 0.0,
        map=sum(found / rank for found, rank in enumerate(ranks, start=1)) / len(ideal),
        ndcg10=_discounted(gains) / _discounted(ideal[:CUTOFF]),
        precision=len(ranks) / CUTOFF,
        recall=len(ranks) / len(ideal),
        f1=2 * len(ranks) / (CUTOFF + len(ideal)),
    )


def mean_quality(qualities: Iterable[Quality]) -> Quality:
    """Averages each figure over the queries."""
    return Quality(*map(fmean, zip(*qualities, strict=True)))


def _discounted(gains: Sequence[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, start=1))
