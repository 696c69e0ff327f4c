"""The articles as every retriever sees them: their analyses, read in the light of the synonyms and of each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nlu.models.protocols import Vector
from nlu.text.analyser import Analyser, Words
from nlu.text.phrases import Phrases
from nlu.text.stemming import stem
from retrieval.analysis.articles import Analysis, glossary_of, read_section, words_of_sections
from retrieval.analysis.string_lists import Addition, StringLists
from retrieval.glossary import Glossary, Mention, names_by_initials, usual_names
from retrieval.structure.sections import Document, Section
from retrieval.terms import NO_TOPIC

Rows = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Passage:
    """A section in its place in the corpus. Its part is the run of sections under one heading, such as a Pasal.

    Its text and terms are unpacked at their first use, which for most sections of a large base never comes.
    """

    row: int
    document: Document
    part: int
    fingerprint: str  # changes with the section's words and with those above it, and not with its place
    _written: str = field(repr=False)
    _all_terms: StringLists = field(repr=False)

    @cached_property
    def section(self) -> Section:
        return read_section(self._written)

    @cached_property
    def terms(self) -> list[str]:
        """The stems of the section in its context, and the glossary's meanings that it names."""
        return self._all_terms[self.row]


@dataclass(frozen=True)
class Corpus:
    """Every section of every article, in order."""

    passages: list[Passage]
    parts: list[list[Passage]]
    terms: StringLists  # of each section
    stems: dict[str, str]
    bounds: Rows  # the row at which each article's sections start, and the row after the last
    glossary: Glossary
    usual_names: dict[str, Words]  # of the glossary's meanings
    spellings: dict[str, str]  # each word with the capitals that it most often has, the commonest first
    initials: dict[str, Words]  # of long names

    @classmethod
    def from_analysis(cls, documents: Sequence[Document], analysis: Analysis, analyser: Analyser) -> "Corpus":
        """Applies the synonyms and the glossary to the articles' analyses."""
        words, stems = words_of_sections(analysis)
        if analyser.replacements:
            words = words.rewritten(Phrases(analyser.replacements))
            stems = {word: stems.get(word) or stem(word) for word in words.vocabulary}
        glossary = glossary_of(analysis)
        mentions = [Mention(*found) for found in words.find(glossary.in_articles)]
        terms = _terms(words, stems, mentions)
        passages, parts = _passages(documents, analysis, terms)
        names = usual_names((tuple(words.between(start, end)), meanings) for start, end, meanings in mentions)
        spellings: dict[str, str] = {}
        for word, _ in analysis.written.counts().most_common():
            spellings.setdefault(word.lower(), word)
        initials = names_by_initials(analysis.long_names.counts())
        return cls(
            passages, parts, terms, stems, np.unique(analysis.sections.bounds), glossary, names, spellings, initials
        )

    @cached_property
    def by_fingerprint(self) -> dict[str, Passage]:
        return {passage.fingerprint: passage for passage in reversed(self.passages)}

    def articles_of(self, rows: Rows) -> Rows:
        """Gives the position of the article that each row belongs to."""
        return np.searchsorted(self.bounds, rows, side="right") - 1

    def best_of_articles(self, scores: Vector, count: int) -> Rows:
        """Finds the best section of each of the best articles, in no order."""
        articles = best_rows(np.maximum.reduceat(scores, self.bounds[:-1]), count)
        spans = zip(self.bounds[articles], self.bounds[articles + 1], strict=True)
        return np.array([start + scores[start:end].argmax() for start, end in spans], dtype=np.int64)


def _terms(words: StringLists, stems: dict[str, str], mentions: Sequence[Mention]) -> StringLists:
    """Lists, for each section, the stems of the words that carry a topic, and then the meanings that it mentions."""
    rows, ends = words.rows_at([mention.start for mention in mentions]), words.bounds[1:].tolist()
    meanings = [
        Addition(row, ends[row], meaning)
        for row, mention in zip(rows, mentions, strict=True)
        for meaning in sorted(mention.meanings)
    ]
    return words.mapped(stems.__getitem__).edited(words.where(NO_TOPIC.__contains__), meanings)


def _passages(
    documents: Sequence[Document], analysis: Analysis, terms: StringLists
) -> tuple[list[Passage], list[list[Passage]]]:
    """Gives the sections in their places, and the same in parts."""
    headings = analysis.headings
    bounds = np.union1d(headings.bounds, np.flatnonzero(np.diff(headings.ids)) + 1)
    article_of, part_of = (np.repeat(np.arange(len(one) - 1), np.diff(one)) for one in (headings.bounds, bounds))
    columns = (article_of.tolist(), part_of.tolist(), analysis.fingerprints.strings(), analysis.sections.strings())
    passages = [
        Passage(row, documents[article], part, fingerprint, written, terms)
        for row, (article, part, fingerprint, written) in enumerate(zip(*columns, strict=True))
    ]
    return passages, [passages[start:end] for start, end in pairwise(bounds.tolist())]


def best_rows(scores: Vector, count: int) -> Rows:
    """Finds the rows with the highest scores, in no order, and none that scores 0."""
    rows = np.flatnonzero(scores)
    return rows if len(rows) <= count else rows[np.argpartition(-scores[rows], count)[:count]]
