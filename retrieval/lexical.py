"""Scores passages and their sections for a question's terms, by any formula, with or without expansion."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from nlu.models.protocols import Vector
from retrieval.corpus import Corpus, Rows, best_rows
from retrieval.expansion import FEEDBACK_PASSAGES, with_feedback, with_synonyms
from retrieval.formulas import FORMULAS, Scorer
from retrieval.keywords import KeywordIndex, Terms
from retrieval.queries import Query
from retrieval.recipe import ArticleRecipe, Expansion, Formula


@dataclass(frozen=True)
class KeywordScores:
    """Both have a value for each passage, as a share of the best one."""

    passage: Vector
    section: Vector

    @property
    def mean(self) -> Vector:
        return (self.passage + self.section) / 2


@dataclass(frozen=True)
class Lexical:
    corpus: Corpus
    passages: KeywordIndex
    sections: KeywordIndex
    _section_of: Rows
    _scorers: Callable[[Formula], tuple[Scorer, Scorer]]  # each formula is fitted at its first use

    @classmethod
    def build(cls, corpus: Corpus) -> "Lexical":
        passages = KeywordIndex.build([unit.terms for unit in corpus.units])
        section_of = np.array([unit.section for unit in corpus.units])
        sections = passages.joined(section_of)
        scorers = cache(lambda formula: (FORMULAS[formula](passages), FORMULAS[formula](sections)))
        return cls(corpus, passages, sections, section_of, scorers)

    def scores(self, query: Query, recipe: ArticleRecipe) -> KeywordScores:
        terms: Terms = dict.fromkeys(query.terms, 1.0)
        if recipe.expansion in (Expansion.SYNONYMS, Expansion.BOTH):
            terms = with_synonyms(terms, query.words)
        if recipe.expansion in (Expansion.FEEDBACK, Expansion.BOTH):
            first = self._scores(terms, recipe.keywords).mean
            best = ((self.corpus.units[row].terms, float(first[row])) for row in best_rows(first, FEEDBACK_PASSAGES))
            terms = with_feedback(terms, best, self.passages.rarity)
        return self._scores(terms, recipe.keywords)

    def _scores(self, terms: Terms, formula: Formula) -> KeywordScores:
        by_passage, by_section = (scorer(terms) for scorer in self._scorers(formula))
        return KeywordScores(_as_shares(by_passage), _as_shares(by_section)[self._section_of])


def _as_shares(scores: Vector) -> Vector:
    return scores / np.float32(scores.max() or 1)
