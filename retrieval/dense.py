"""Nearest passages by embedding."""

from dataclasses import dataclass

import faiss
import numpy as np
from numpy.typing import NDArray

from nlu.models.protocols import Matrix, Vector


@dataclass(frozen=True)
class DenseIndex:
    """Exact search. The vectors have unit length, so their inner product is their cosine."""

    _index: faiss.IndexFlatIP

    @classmethod
    def build(cls, vectors: Matrix) -> "DenseIndex":
        index = faiss.IndexFlatIP(vectors.shape[1])
        index.add(vectors)
        return cls(index)

    def nearest(self, query: Vector, count: int) -> NDArray[np.int64]:
        # The setting is per thread. With more, OpenMP's workers spin on the cores that the reranker is about to need.
        faiss.omp_set_num_threads(1)
        _, rows = self._index.search(query[np.newaxis], min(count, self._index.ntotal))
        return np.asarray(rows[0], dtype=np.int64)

    def cosines(self, query: Vector, rows: NDArray[np.int64]) -> Vector:
        return np.asarray(self._index.reconstruct_batch(rows) @ query, dtype=np.float32)
