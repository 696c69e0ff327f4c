"""Measures a way of ranking articles on queries whose relevant articles are known."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from knowledge_base.formats.beir import JudgedQuery
from retrieval.metrics import CUTOFF, Quality, mean_quality, quality
from retrieval.recipe import Method
from retrieval.search import ArticleIndex


@dataclass(frozen=True)
class Measured:
    """How well and how fast one method ranked."""

    quality: Quality
    median_ms: float
    slow_ms: float  # the 95th percentile


def measure(index: ArticleIndex, method: Method, queries: Iterable[JudgedQuery]) -> Measured:
    """Runs and times the queries, each of which must have a relevant article."""
    index.warm_up(method)
    qualities, times = [], []
    for query in queries:
        start = time.perf_counter()
        hits = index.search(query.text, top=CUTOFF, method=method)
        times.append(1000 * (time.perf_counter() - start))
        qualities.append(quality([hit.id for hit in hits], query.grades))
    return Measured(mean_quality(qualities), *np.percentile(times, [50, 95]).round(2).tolist())
