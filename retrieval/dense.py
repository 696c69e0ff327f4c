"""Finds the nearest sections by embedding."""

from collections.abc import Sequence
from dataclasses import dataclass

import faiss
import numpy as np

from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Encoder, Vector
from retrieval.corpus import Rows


@dataclass(frozen=True)
class DenseIndex:
    """Compares a question with every section. The vectors have unit length, so their inner product is their cosine.

    They are held at a byte a number, which moves a cosine by about 0.001 and makes a large index thrice as quick.
    """

    encoder: Encoder
    _index: faiss.Index

    @classmethod
    def build(cls, texts: Sequence[str], embeddings: EmbeddingCache) -> "DenseIndex":
        """Embeds the texts, or takes their vectors from the cache, and indexes them."""
        vectors = embeddings.passages(texts)
        index = faiss.index_factory(vectors.shape[1], "SQ8", faiss.METRIC_INNER_PRODUCT)
        index.train(vectors)
        index.add(vectors)
        return cls(embeddings.encoder, index)

    def nearest(self, query: Vector, count: int) -> Rows:
        """Finds the rows that are nearest to a question's vector, the nearest first."""
        if not count:
            return np.empty(0, dtype=np.int64)
        # The setting is per thread. With more, OpenMP's workers spin on the cores that the reranker is about to need.
        faiss.omp_set_num_threads(1)
        _, rows = self._index.search(query[np.newaxis], min(count, self._index.ntotal))
        return np.asarray(rows[0], dtype=np.int64)

    def cosines(self, query: Vector, rows: Rows) -> Vector:
        """Gives the cosine between a question's vector and each of these rows."""
        return np.asarray(self._index.reconstruct_batch(rows) @ query, dtype=np.float32)
