"""The lexical models. Each is fitted to an index, and then scores every text for some terms: 0 for no match."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nlu.models.protocols import Vector
from retrieval.keywords import KeywordIndex, Terms
from retrieval.recipe import Formula

Scorer = Callable[[Terms], Vector]

# The values that BM25 is most often run with. Others changed nDCG@10 by no more than noise.
K1 = 1.2
B = 0.75
# At each step the walker returns to the question with this chance. Few walks outlast the round trips below.
RESTART = 0.5
ROUND_TRIPS = 8


def bm25(index: KeywordIndex) -> Scorer:
    """Okapi BM25: the sum of idf * tf / (tf + K1 * (1 - B + B * length / mean length)) over the question's terms."""
    cells = _bm25_cells(index)

    def scores(terms: Terms) -> Vector:
        columns, weights = index.known(terms)
        return np.asarray(cells[:, columns] @ weights)

    return scores


def tfidf(index: KeywordIndex) -> Scorer:
    """The vector space model: the cosine between vectors of (1 + ln tf) * idf."""
    idf = (np.log((1 + index.size) / (1 + index.holder_counts())) + 1).astype(np.float32)
    values = (1 + np.log(index.counts.data)) * index.for_cells(idf)
    norms = np.sqrt(np.bincount(index.counts.indices, values**2, index.size))
    cells = index.with_cells(values / norms[index.counts.indices])

    def scores(terms: Terms) -> Vector:
        columns, weights = index.known(terms)
        question = weights * idf[columns]
        return np.asarray(cells[:, columns] @ (question / (np.linalg.norm(question) or 1)))

    return scores


def query_likelihood(index: KeywordIndex) -> Scorer:
    """The geometric mean of P(term | text) = (tf + mu * p) / (length + mu), where p is the term's share of the corpus.

    The Dirichlet prior mu is the mean length, since the customary 2,000 would drown a passage of 50 terms.
    Written as mu * p * (1 + tf / (mu * p)) / (length + mu), only the middle factor needs the counts.
    """
    mu = float(index.lengths.mean())
    prior = index.counts.sum(axis=0) / index.size  # mu * p
    cells = index.with_cells(np.log1p(index.counts.data / index.for_cells(prior)))

    def scores(terms: Terms) -> Vector:
        columns, weights = index.known(terms)
        shares = weights / (weights.sum() or 1)
        matched = cells[:, columns] @ shares
        likelihood = np.exp(shares @ np.log(prior[columns]) + matched)
        return np.asarray(np.divide(likelihood, index.lengths + mu, out=np.zeros_like(matched), where=matched > 0))

    return scores


def random_walk(index: KeywordIndex) -> Scorer:
    """The share of its time that a walk with restart spends at each text, on the graph of terms and texts.

    Edges weigh what BM25 gives them. The walk restarts at a term of the question in proportion to that term's
    edges, so its first step is BM25, and later ones reach texts that only share other terms with those.
    """
    edges = _bm25_cells(index)
    of_terms, of_texts = edges.sum(axis=0), edges.sum(axis=1)
    to_texts = index.with_cells((1 - RESTART) * edges.data / index.for_cells(of_terms)).tocsr()
    to_terms = index.with_cells((1 - RESTART) * edges.data / of_texts[edges.indices]).T

    def scores(terms: Terms) -> Vector:
        columns, weights = index.known(terms)
        restart = np.zeros(len(of_terms), dtype=np.float32)
        restart[columns] = RESTART * weights * of_terms[columns] / (weights @ of_terms[columns] or 1)
        at_texts = to_texts @ restart
        for _ in range(ROUND_TRIPS):
            at_texts = to_texts @ (restart + to_terms @ at_texts)
        return np.asarray(at_texts)

    return scores


FORMULAS = {Formula.BM25: bm25, Formula.TFIDF: tfidf, Formula.QL: query_likelihood, Formula.GRAPH: random_walk}


def _bm25_cells(index: KeywordIndex) -> Any:
    """Works out each term's score in each text, as Lucene does, with an IDF that is never negative."""
    holders, tf = index.holder_counts(), index.counts.data
    idf = np.log1p((index.size - holders + 0.5) / (holders + 0.5))
    length = index.lengths[index.counts.indices] / (index.lengths.mean() or 1)
    return index.with_cells(index.for_cells(idf) * tf / (tf + K1 * (1 - B + B * length)))
