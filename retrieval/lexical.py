"""Scores sections and their parts for a question's terms, by any formula, with or without expansion."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from nlu.models.protocols import Vector
from retrieval.corpus import Corpus, Rows, best_rows
from retrieval.expansion import FEEDBACK_SECTIONS, with_feedback, with_synonyms
from retrieval.formulas import FORMULAS, Scorer
from retrieval.keywords import KeywordIndex, Terms
from retrieval.queries import Keyword, Query
from retrieval.recipe import ArticleRecipe, Expansion, Formula


@dataclass(frozen=True)
class KeywordScores:
    """Each section's own score and its part's, each as a share of the best one."""

    section: Vector
    part: Vector

    @property
    def mean(self) -> Vector:
        return (self.section + self.part) / 2


@dataclass(frozen=True)
class Lexical:
    """The keyword indexes of the sections, and of the parts that they make up."""

    corpus: Corpus
    sections: KeywordIndex
    parts: KeywordIndex
    _part_of: Rows
    _scorers: Callable[[Formula], tuple[Scorer, Scorer]]  # each formula is fitted at its first use

    @classmethod
    def build(cls, corpus: Corpus) -> "Lexical":
        sections = KeywordIndex.build(corpus.terms)
        part_of = np.array([passage.part for passage in corpus.passages])
        parts = sections.joined(part_of)
        scorers = cache(lambda formula: (FORMULAS[formula](sections), FORMULAS[formula](parts)))
        return cls(corpus, sections, parts, part_of, scorers)

    def scores(self, query: Query, recipe: ArticleRecipe) -> KeywordScores:
        """Scores every section and part by the recipe's formula, with the terms that its expansion adds."""
        terms: Terms = query.terms
        if recipe.expansion in (Expansion.SYNONYMS, Expansion.BOTH):
            terms = with_synonyms(terms, query.words)
        if recipe.expansion in (Expansion.FEEDBACK, Expansion.BOTH):
            first = self._scores(terms, recipe.keywords).mean
            best = ((self.corpus.passages[row].terms, float(first[row])) for row in best_rows(first, FEEDBACK_SECTIONS))
            terms = with_feedback(terms, best, self.sections.rarity)
        return self._scores(terms, recipe.keywords)

    def rarity(self, keyword: Keyword) -> float:
        """Gives the rarity of a keyword under the commonest of its names."""
        return self.sections.rarity(*keyword.names)

    def _scores(self, terms: Terms, formula: Formula) -> KeywordScores:
        by_section, by_part = (scorer(terms) for scorer in self._scorers(formula))
        return KeywordScores(_as_shares(by_section), _as_shares(by_part)[self._part_of])


def _as_shares(scores: Vector) -> Vector:
    return scores / np.float32(scores.max() or 1)
