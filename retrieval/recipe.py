"""The choices that one search is made with."""

from dataclasses import dataclass
from enum import StrEnum


class Method(StrEnum):
    """How a search ranks articles."""

    BOOLEAN = "boolean"
    TFIDF = "tfidf"
    BM25 = "bm25"
    QL = "ql"
    GRAPH = "graph"
    DENSE = "dense"
    HYBRID = "hybrid"
    RERANK = "rerank"
    GENERATIVE = "generative"


class Formula(StrEnum):
    """How terms score a text."""

    TFIDF = "tfidf"
    BM25 = "bm25"
    QL = "ql"
    GRAPH = "graph"


class Expansion(StrEnum):
    """Which words are added to a question's own."""

    NONE = "none"
    SYNONYMS = "synonyms"
    FEEDBACK = "feedback"
    BOTH = "both"


# How many sections a retriever puts forward, unless it is given a quota of its own.
QUOTA = 50


@dataclass(frozen=True)
class ArticleRecipe:
    """The settings that `loket tune` may change. They are stored under these names."""

    keywords: Formula = Formula.BM25
    expansion: Expansion = Expansion.NONE
    # Multiples of the weights in `retrieval.weights`.
    dense_weight: float = 1.0
    reranker_weight: float = 1.0
    # The most sections that the cross-encoder reads for a search.
    depth: int = 24
    keyword_quota: int = QUOTA
    dense_quota: int = QUOTA
    further_encoders: tuple[tuple[str, int], ...] = ()  # each model's name and quota
    encoder: str = ""  # the name of a fine-tuned one, in place of the usual

    @property
    def answer_depth(self) -> int:
        """The most sections that the cross-encoder reads for an answer, which has less time than a search."""
        return max(round(0.4 * self.depth), 1)

    @property
    def encoders(self) -> tuple[str, ...]:
        """The names of the encoders in use. Recipes with the same ones can share an index."""
        return (self.encoder, *(name for name, _ in self.further_encoders))

    @property
    def dense_quotas(self) -> tuple[int, ...]:
        return (self.dense_quota, *(quota for _, quota in self.further_encoders))
