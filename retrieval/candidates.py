"""The first stage: the sections that keywords and each dense index put forward, merged into one order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nlu.models.protocols import Vector
from retrieval.corpus import Passage, Rows, best_rows
from retrieval.dense import DenseIndex
from retrieval.keywords import KeywordIndex
from retrieval.lexical import Lexical
from retrieval.queries import RELATED, Query
from retrieval.recipe import ArticleRecipe
from retrieval.weights import Signals, Weights, weigh

# A part's length counts against it between these numbers of sections. A news story or a Pasal is within the first.
USUAL_PART = 8
LONGEST_PART = 64


@dataclass(frozen=True)
class Retrieved:
    """A section, with what is known so far of how well it fits the question."""

    passage: Passage
    signals: Signals


@dataclass(frozen=True)
class FirstStage:
    """The indexes that are searched for every question."""

    lexical: Lexical
    dense: tuple[DenseIndex, ...]  # the weights were fitted for the first

    def candidates(self, query: Query, recipe: ArticleRecipe, *, widening: float = 1) -> list[Retrieved]:
        """Gathers what each index puts forward, with its signals and in no order. `widening` multiplies every quota."""
        corpus = self.lexical.corpus
        keywords = self.lexical.scores(query, recipe)
        asked = [(index, index.encoder.encode_query(query.text)) for index in self.dense]
        quotas = (round(quota * widening) for quota in recipe.dense_quotas)
        nearest = [index.nearest(vector, quota) for (index, vector), quota in zip(asked, quotas, strict=True)]
        by_keywords = self._keyword_rows(keywords.mean, round(recipe.keyword_quota * widening))
        rows = np.unique(np.concatenate([by_keywords, *nearest]))
        if not len(rows):
            return []
        passages = [corpus.passages[row] for row in rows]
        sizes = np.array([len(corpus.parts[passage.part]) for passage in passages])
        weights = self.keyword_weights(query)
        coverage = _coverage(self.lexical.sections, query, weights)[rows]
        columns = {
            # By BM25, unless the recipe names another formula.
            "section_bm25": keywords.section[rows],
            "part_bm25": keywords.part[rows],
            "cosine": _merged([index.cosines(vector, rows) for index, vector in asked]),
            # The share of the question's keywords, weighed by rarity, that the section holds, and that its part holds.
            "coverage": coverage,
            "part_coverage": _coverage(self.lexical.parts, query, weights)[[passage.part for passage in passages]],
            # The rarity that the section holds in all, and its logarithm: three telling words beat one of one.
            "held_rarity": coverage * sum(weights),
            "shared_rarity": np.log1p(coverage * sum(weights)),
            # A very long text has more chances to hold a section that only looks right.
            "excess_length": np.log(np.clip(sizes / USUAL_PART, 1, LONGEST_PART / USUAL_PART)),
            "opens": np.array([corpus.parts[passage.part][0] is passage for passage in passages]),
        }
        table = np.column_stack(list(columns.values())).tolist()
        return [
            Retrieved(passage, dict(zip(columns, row, strict=True)))
            for passage, row in zip(passages, table, strict=True)
        ]

    def keyword_weights(self, query: Query) -> list[float]:
        """Weighs each of a question's keywords by its role and its rarity."""
        return [keyword.weight * self.lexical.rarity(keyword) for keyword in query.keywords]

    def _keyword_rows(self, scores: Vector, quota: int) -> Rows:
        """Picks the best sections, and each top article's best, so that one long article cannot take every slot."""
        return np.union1d(best_rows(scores, quota), self.lexical.corpus.best_of_articles(scores, quota))


def fuse(candidates: Iterable[Retrieved], fusion: Weights) -> list[Retrieved]:
    """Orders candidates by their weighted signals, the most promising first."""
    return sorted(candidates, key=lambda candidate: -weigh(fusion, candidate.signals))


def _coverage(index: KeywordIndex, query: Query, weights: Sequence[float]) -> Vector:
    """Gives, for every text, the share of the keywords' weight that it holds."""
    shares = np.zeros(index.size, dtype=np.float32)
    for keyword, weight in zip(query.keywords, weights, strict=True):
        held = np.maximum(index.holding(keyword.names), RELATED * index.holding(keyword.related))
        shares += held * weight / sum(weights)
    return shares


def _merged(cosines: Sequence[Vector]) -> Vector:
    """Averages several encoders' cosines.

    Encoders use different parts of the scale, so each is first given the mean and the spread of the first.
    """
    first, *others = cosines
    rescaled = [first.mean() + (other - other.mean()) * first.std() / (other.std() or 1) for other in others]
    return np.asarray(np.mean([first, *rescaled], axis=0))
