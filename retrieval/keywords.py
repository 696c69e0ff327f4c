"""The inverted index that every lexical method reads: how often each text holds each term."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlu.models.protocols import Vector
from retrieval.analysis.string_lists import StringLists

# A question's terms, each with its weight.
Terms = Mapping[str, float]


@dataclass(frozen=True)
class KeywordIndex:
    """A sparse table of texts by terms."""

    columns: dict[str, int]
    counts: Any  # texts by terms, stored a column at a time
    lengths: Vector  # of the texts

    @classmethod
    def build(cls, texts: StringLists) -> "KeywordIndex":
        """Counts each term in each text."""
        cells = (np.ones(len(texts.ids), np.float32), texts.ids, texts.bounds.astype(np.int32))
        counts = sparse.csr_array(cells, shape=(len(texts), len(texts.vocabulary))).tocsc()
        counts.sum_duplicates()
        return cls(dict(zip(texts.vocabulary, count())), counts, np.diff(texts.bounds).astype(np.float32))

    def joined(self, groups: NDArray[np.int64]) -> "KeywordIndex":
        """Makes the index of longer texts, each made of the texts that `groups` gives its number."""
        members = sparse.csc_array((np.ones(self.size, np.float32), (groups, np.arange(self.size))))
        return KeywordIndex(self.columns, members @ self.counts, members @ self.lengths)

    @property
    def size(self) -> int:
        return len(self.lengths)

    def holder_counts(self) -> NDArray[np.int32]:
        """Counts, for each term, the texts that hold it."""
        return np.asarray(np.diff(self.counts.indptr))

    def for_cells(self, by_term: NDArray[Any]) -> NDArray[Any]:
        """Repeats a value of each term for each of its counts."""
        return np.repeat(by_term, self.holder_counts())

    def with_cells(self, values: NDArray[Any]) -> Any:
        """Makes the same table, with other values in the counts' places."""
        return sparse.csc_array((values.astype(np.float32), self.counts.indices, self.counts.indptr), self.counts.shape)

    def known(self, terms: Terms) -> tuple[list[int], Vector]:
        """Gives the columns and the weights of those terms that some text holds."""
        held = {self.columns[term]: weight for term, weight in terms.items() if term in self.columns}
        return list(held), np.fromiter(held.values(), np.float32)

    def holders(self, term: str) -> NDArray[np.int32]:
        """Lists the texts that hold a term."""
        column = self.columns.get(term)
        start, end = (0, 0) if column is None else self.counts.indptr[column : column + 2]
        return np.asarray(self.counts.indices[start:end])

    def rarity(self, *terms: str) -> float:
        """Gives an IDF that does not grow with the corpus: near 0 if every text holds a term, and 1 if none does."""
        holders = max(self._holder_count.get(term, 0) for term in terms)
        return math.log((self.size + 2) / (holders + 1)) / math.log(self.size + 2)

    @cached_property
    def _holder_count(self) -> dict[str, int]:
        return dict(zip(self.columns, self.holder_counts().tolist(), strict=True))

    def holding(self, terms: Iterable[str]) -> NDArray[np.bool_]:
        """Says, for every text, whether it holds any of the terms."""
        holds = np.zeros(self.size, dtype=np.bool_)
        for term in terms:
            holds[self.holders(term)] = True
        return holds
