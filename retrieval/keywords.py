"""BM25 over lists of terms."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import bm25s
import numpy as np
from numpy.typing import NDArray

from nlu.models.protocols import Vector

# The values that BM25 is most often run with. Others changed nDCG@10 by no more than noise.
K1 = 1.2
B = 0.75


@dataclass(frozen=True)
class KeywordIndex:
    _bm25: bm25s.BM25
    _size: int

    @classmethod
    def build(cls, texts: Sequence[list[str]]) -> "KeywordIndex":
        logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG when imported.
        bm25 = bm25s.BM25(k1=K1, b=B, csc_backend="scipy")
        # bm25s cannot index a corpus without a term, and no query holds the empty one.
        bm25.index([terms or [""] for terms in texts], show_progress=False)
        return cls(bm25, len(texts))

    def scores(self, terms: Sequence[str]) -> Vector:
        """Every text's score, as a share of the best one."""
        scores: Vector = self._bm25.get_scores_from_ids(self._bm25.get_tokens_ids(terms))
        return scores / np.float32(scores.max() or 1)

    def rarity(self, term: str) -> float:
        """IDF on a scale that does not grow with the corpus: near 0 for a term in every text, 1 for one in none."""
        return math.log((self._size + 2) / (len(self._holders(term)) + 1)) / math.log(self._size + 2)

    def coverage(self, weights: Mapping[str, float]) -> Vector:
        """For every text, the share of the terms' weight that it holds."""
        shares = np.zeros(self._size, dtype=np.float32)
        for term, weight in weights.items():
            shares[self._holders(term)] += weight / sum(weights.values())
        return shares

    def _holders(self, term: str) -> NDArray[np.int32]:
        column = self._bm25.vocab_dict.get(term)
        start, end = (0, 0) if column is None else self._bm25.scores["indptr"][column : column + 2]
        return np.asarray(self._bm25.scores["indices"][start:end])
