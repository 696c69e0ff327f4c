"""The articles as every retriever sees them: cut into passages and analysed, once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlu.models.protocols import Vector
from nlu.text.analyser import Analyser
from retrieval.passages import Document, Passage, split_passages
from retrieval.terms import stem_vocabulary, topic_words

Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Unit:
    """A passage in its place. Its section is the run of passages that share its article, heading and page."""

    document: Document
    passage: Passage
    section: int
    terms: list[str]


@dataclass(frozen=True)
class Corpus:
    units: list[Unit]
    sections: list[list[Unit]]
    stems: dict[str, str]
    bounds: Rows  # the row at which each article's passages start, and the row after the last

    @classmethod
    def from_documents(cls, documents: Sequence[Document], analyser: Analyser, cache: Path) -> "Corpus":
        sections = [
            (document, [(passage, topic_words(analyser.words(passage.in_context()))) for passage in passages])
            for document in documents
            for _, passages in groupby(split_passages(document), key=lambda passage: (passage.heading, passage.page))
        ]
        stems = stem_vocabulary({word for _, section in sections for _, words in section for word in words}, cache)
        units = [
            [Unit(document, passage, number, [stems[word] for word in words]) for passage, words in section]
            for number, (document, section) in enumerate(sections)
        ]
        flat = list(chain.from_iterable(units))
        sizes = (len(list(own)) for _, own in groupby(flat, lambda unit: unit.document.id))
        return cls(flat, units, stems, np.cumsum([0, *sizes]))

    def articles_of(self, rows: Rows) -> Rows:
        return np.searchsorted(self.bounds, rows, side="right") - 1

    def best_of_articles(self, scores: Vector, count: int) -> Rows:
        """The best passage of each of the best articles, in no order."""
        articles = best_rows(np.maximum.reduceat(scores, self.bounds[:-1]), count)
        spans = zip(self.bounds[articles], self.bounds[articles + 1], strict=True)
        return np.array([start + scores[start:end].argmax() for start, end in spans], dtype=np.int64)


def best_rows(scores: Vector, count: int) -> Rows:
    """In no order, and none that scores 0."""
    rows = np.flatnonzero(scores)
    return rows if len(rows) <= count else rows[np.argpartition(-scores[rows], count)[:count]]
