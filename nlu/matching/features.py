"""Makes TF-IDF vectors from a text's letter n-grams, stems and concepts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, repeat
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlu.matching.reading import Reading
from nlu.text.concepts import Term

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
TermsOf = Callable[[Reading], dict[str, float]]  # the terms, each with its role's weight

# A small base cannot show that "bagaimana" says less than "wisuda", so a word's role scales its IDF.
# In the order of `Role`, and chosen on the public and the practice suites together.
ROLE_WEIGHTS = (0.5, 0.7, 1, 1.1, 0.95, 1.15)
STOP_WORD_WEIGHT = 0.4
# At 0.5, a written-out acronym would add one word's worth to a vector's length.
ACRONYM_POWER = 0.4


def letters(reading: Reading) -> dict[str, float]:
    """Lists a text's runs of two to four letters, each with the weight of its weightiest word."""
    weighed = dict.fromkeys(reading.words, STOP_WORD_WEIGHT)
    weighed |= {term.word: _weight(term, reading) for term in reading.terms}
    lightest_first = sorted(weighed.items(), key=itemgetter(1))
    return {gram: weight for word, weight in lightest_first for gram in _letter_ngrams(word)}


def stems(reading: Reading) -> dict[str, float]:
    """Lists a text's stems and pairs of stems, with their weights."""
    roots = [(term.stem, _weight(term, reading)) for term in reading.terms]
    return dict(roots) | {f"{first} {second}": min(one, other) for (first, one), (second, other) in pairwise(roots)}


def concepts(reading: Reading) -> dict[str, float]:
    """Lists a text's concepts with their weights. A word that the thesaurus lacks stands for itself."""
    return {name: ROLE_WEIGHTS[term.role] for term in reading.terms for name in sorted(term.concepts) or (term.stem,)}


def _weight(term: Term, reading: Reading) -> float:
    return ROLE_WEIGHTS[term.role] * reading.share(term, ACRONYM_POWER)


@lru_cache(maxsize=1024)  # at 2 kB a word
def _letter_ngrams(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return tuple(padded[start : start + size] for size in (2, 3, 4) for start in range(len(padded) - size + 1))


def idf(entries_with_it: Any, entries: int) -> Floats:
    """Computes IDF over entries, not phrasings: a word that one entry repeats in every phrasing is no less telling."""
    return np.asarray(np.log((1 + entries) / (1 + entries_with_it)) + 1, dtype=np.float32)


@dataclass(frozen=True)
class TfIdf:
    """A TF-IDF vectoriser in which a term counts once however often it occurs, and vectors have unit length."""

    terms_of: TermsOf
    columns: dict[str, int]
    weights: Floats  # the last column stands for every term that the base has never seen

    @classmethod
    def fit(cls, terms_of: TermsOf, readings: Sequence[Reading], owners: Indices) -> tuple["TfIdf", Any]:
        """Learns the terms and their weights, and also returns the readings' vectors as a sparse matrix."""
        columns: dict[str, int] = {}
        rows = []
        values: list[float] = []
        for terms in map(terms_of, readings):
            rows.append([columns.setdefault(term, len(columns)) for term in terms])
            values += terms.values()
        sizes = [len(row) for row in rows]
        row_of = np.repeat(np.arange(len(rows), dtype=np.int32), sizes)
        column_of = np.fromiter((column for row in rows for column in row), np.int32, len(row_of))
        entries = int(owners.max()) + 1
        held = sparse.csr_array((np.ones(len(row_of), bool), (owners[row_of], column_of)), (entries, len(columns)))
        weights = idf(np.bincount(held.indices, minlength=len(columns) + 1), entries)
        cells = np.array(values, dtype=np.float32) * weights[column_of]
        lengths = np.sqrt(np.bincount(row_of, cells**2, len(rows))).astype(np.float32)
        matrix = sparse.csr_array((cells / lengths[row_of], (row_of, column_of)), (len(rows), len(columns) + 1))
        return cls(terms_of, columns, weights), matrix

    def vector(self, reading: Reading, length: float = 1.0) -> Floats:
        """Vectorises a question. Terms new to the base count towards its length, so they lower every cosine."""
        terms = self.terms_of(reading)
        columns = np.fromiter(map(self.columns.get, terms, repeat(-1)), np.intp, len(terms))
        cells = self.weights[columns] * np.fromiter(terms.values(), np.float32, len(terms))
        vector = np.zeros(len(self.weights), np.float32)
        vector[columns] = cells * (length / (float(cells.dot(cells)) ** 0.5 or 1))
        return vector
