"""The first stage: the passages that keywords and each dense index put forward, merged into one order."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nlu.models.protocols import Vector
from retrieval.corpus import Rows, Unit, best_rows
from retrieval.dense import DenseIndex
from retrieval.lexical import Lexical
from retrieval.queries import Query
from retrieval.recipe import ArticleRecipe
from retrieval.weights import Weights, weigh

# Past this many passages, a section's length counts no further against it.
LONG_SECTION = 16


class Signals(NamedTuple):
    # By BM25, unless the recipe names another formula.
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
    lexical: Lexical
    dense: tuple[DenseIndex, ...]  # the weights were fitted for the first

    def candidates(self, query: Query, recipe: ArticleRecipe, *, widening: float = 1) -> list[Candidate]:
        corpus, passages = self.lexical.corpus, self.lexical.passages
        keywords = self.lexical.scores(query, recipe)
        asked = [(index, index.encoder.encode_query(query.text)) for index in self.dense]
        quotas = (round(quota * widening) for quota in recipe.dense_quotas)
        nearest = [index.nearest(vector, quota) for (index, vector), quota in zip(asked, quotas, strict=True)]
        by_keywords = self._keyword_rows(keywords.mean, round(recipe.keyword_quota * widening))
        rows = np.unique(np.concatenate([by_keywords, *nearest]))
        if not len(rows):
            return []
        cosines = _merged([index.cosines(vector, rows) for index, vector in asked])
        rarities = {term: passages.rarity(term) for term in query.terms}
        in_passages, in_sections = passages.coverage(rarities), self.lexical.sections.coverage(rarities)
        candidates = []
        for row, cosine in zip(rows.tolist(), cosines.tolist(), strict=True):
            unit = corpus.units[row]
            signals = Signals(
                passage_bm25=float(keywords.passage[row]),
                section_bm25=float(keywords.section[row]),
                cosine=cosine,
                passage_coverage=float(in_passages[row]),
                section_coverage=float(in_sections[unit.section]),
                shared_rarity=math.log1p(in_passages[row] * sum(rarities.values())),
                section_length=math.log(min(len(corpus.sections[unit.section]), LONG_SECTION)),
            )
            candidates.append(Candidate(unit, signals))
        return candidates

    def _keyword_rows(self, scores: Vector, quota: int) -> Rows:
        """The best passages, and the best of each of the best articles, lest one long article fill the quota."""
        return np.union1d(best_rows(scores, quota), self.lexical.corpus.best_of_articles(scores, quota))


def fuse(candidates: Iterable[Candidate], fusion: Weights) -> list[Candidate]:
    """The most promising first."""
    return sorted(candidates, key=lambda candidate: -weigh(fusion, candidate.signals._asdict()))


def _merged(cosines: Sequence[Vector]) -> Vector:
    """Their mean, once each has the mean and the spread of the first: encoders use different parts of the scale."""
    first, *others = cosines
    rescaled = [first.mean() + (other - other.mean()) * first.std() / (other.std() or 1) for other in others]
    return np.asarray(np.mean([first, *rescaled], axis=0))
