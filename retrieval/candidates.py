"""The first stage: passages that BM25 or the embeddings put forward, fused into one order."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Encoder, Vector
from retrieval.corpus import Corpus, Unit
from retrieval.dense import DenseIndex
from retrieval.keywords import KeywordIndex
from retrieval.queries import Query
from retrieval.weights import Weights, weigh

# How many passages each retriever puts forward, at least.
QUOTA = 50
# Past this many passages, a section's length counts no further against it.
LONG_SECTION = 16


class Signals(NamedTuple):
    passage_bm25: float
    section_bm25: float
    cosine: float
    # The share of the question's terms, weighed by rarity, that the passage holds, and that its section holds.
    passage_coverage: float
    section_coverage: float
    # The logarithm of the rarity that the passage holds in all: three telling words say more than one out of one.
    shared_rarity: float
    # The logarithm of the section's passages: a long text has more chances to hold one that only looks right.
    section_length: float


@dataclass(frozen=True)
class Candidate:
    unit: Unit
    signals: Signals


@dataclass(frozen=True)
class FirstStage:
    _corpus: Corpus
    _encoder: Encoder
    _dense: DenseIndex
    _passages: KeywordIndex
    _sections: KeywordIndex
    _section_of: NDArray[np.int64]
    # The row at which each article's passages start, and the row after the last.
    _bounds: NDArray[np.int64]

    @classmethod
    def build(cls, corpus: Corpus, embeddings: EmbeddingCache) -> "FirstStage":
        return cls(
            corpus,
            embeddings.encoder,
            DenseIndex.build(embeddings.passages([unit.passage.in_context() for unit in corpus.units])),
            KeywordIndex.build([unit.terms for unit in corpus.units]),
            KeywordIndex.build([[term for unit in section for term in unit.terms] for section in corpus.sections]),
            np.array([unit.section for unit in corpus.units]),
            np.cumsum([0, *(len(list(units)) for _, units in groupby(corpus.units, lambda unit: unit.document.id))]),
        )

    def candidates(self, query: Query, *, quota: int = QUOTA) -> list[Candidate]:
        vector = self._encoder.encode_query(query.text)
        by_passage = self._passages.scores(query.terms)
        by_section = self._sections.scores(query.terms)
        by_keywords = self._keyword_rows(by_passage + by_section[self._section_of], quota)
        rows = np.union1d(by_keywords, self._dense.nearest(vector, quota))
        rarities = {term: self._passages.rarity(term) for term in query.terms}
        in_passages = self._passages.coverage(rarities)
        in_sections = self._sections.coverage(rarities)
        candidates = []
        for row, cosine in zip(rows.tolist(), self._dense.cosines(vector, rows).tolist(), strict=True):
            unit = self._corpus.units[row]
            signals = Signals(
                passage_bm25=float(by_passage[row]),
                section_bm25=float(by_section[unit.section]),
                cosine=cosine,
                passage_coverage=float(in_passages[row]),
                section_coverage=float(in_sections[unit.section]),
                shared_rarity=math.log1p(in_passages[row] * sum(rarities.values())),
                section_length=math.log(min(len(self._corpus.sections[unit.section]), LONG_SECTION)),
            )
            candidates.append(Candidate(unit, signals))
        return candidates

    def _keyword_rows(self, scores: Vector, quota: int) -> NDArray[np.int64]:
        """The best passages, and the best of each of the best articles, lest one long article fill the quota."""
        articles = _best(np.maximum.reduceat(scores, self._bounds[:-1]), quota)
        spans = zip(self._bounds[articles], self._bounds[articles + 1], strict=True)
        firsts = np.array([start + scores[start:end].argmax() for start, end in spans], dtype=np.int64)
        return np.union1d(_best(scores, quota), firsts)


def fuse(candidates: Iterable[Candidate], fusion: Weights) -> list[Candidate]:
    """The most promising first."""
    return sorted(candidates, key=lambda candidate: -weigh(fusion, candidate.signals._asdict()))


def _best(scores: Vector, count: int) -> NDArray[np.int64]:
    rows = np.flatnonzero(scores)
    return rows if len(rows) <= count else rows[np.argpartition(-scores[rows], count)[:count]]
