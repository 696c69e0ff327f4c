"""The articles as every retriever sees them: cut into sections and analysed, once."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlu.models.protocols import Vector
from nlu.text.analyser import Analyser, Words
from retrieval.glossary import Glossary, usual_names
from retrieval.structure.sections import Document, Section, split_sections
from retrieval.terms import NO_TOPIC, stem_vocabulary

Rows = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Unit:
    """A section in its place. Its part is the run of sections under the same heading, such as one Pasal."""

    row: int
    document: Document
    section: Section
    part: int
    terms: list[str]  # the stems of the section in its context, and the glossary's meanings that it names

    @property
    def fingerprint(self) -> str:
        """Changes with the section's words and with those above it, and not with its place."""
        content = repr((self.document.id, self.section.headings, self.section.leads, self.section.text))
        return hashlib.blake2b(content.encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Corpus:
    """Every section of every article, in order."""

    units: list[Unit]
    parts: list[list[Unit]]
    stems: dict[str, str]
    bounds: Rows  # the row at which each article's sections start, and the row after the last
    glossary: Glossary
    usual_names: dict[str, Words]  # of the glossary's meanings

    @classmethod
    def from_documents(cls, documents: Sequence[Document], analyser: Analyser, cache: Path) -> "Corpus":
        runs = [
            (document, list(sections))
            for document in documents
            for _, sections in groupby(split_sections(document), key=lambda section: section.headings)
        ]
        placed = [(document, section, part) for part, (document, run) in enumerate(runs) for section in run]
        texts = [analyser.words(section.in_context()) for _, section, _ in placed]
        stems = stem_vocabulary({word for words in texts for word in words}, cache)
        glossary = Glossary.from_texts([document.text for document in documents])
        mentions = list(map(glossary.in_article, texts))
        units = []
        for row, (words, found) in enumerate(zip(texts, mentions, strict=True)):
            meanings = [meaning for mention in found for meaning in sorted(mention.meanings)]
            units.append(Unit(row, *placed[row], [stems[word] for word in words if word not in NO_TOPIC] + meanings))
        parts = [list(own) for _, own in groupby(units, lambda unit: unit.part)]
        sizes = (len(list(own)) for _, own in groupby(units, lambda unit: unit.document.id))
        names = usual_names((words, one) for words, found in zip(texts, mentions, strict=True) for one in found)
        return cls(units, parts, stems, np.cumsum([0, *sizes]), glossary, names)

    @cached_property
    def by_fingerprint(self) -> dict[str, Unit]:
        return {unit.fingerprint: unit for unit in reversed(self.units)}

    def articles_of(self, rows: Rows) -> Rows:
        return np.searchsorted(self.bounds, rows, side="right") - 1

    def best_of_articles(self, scores: Vector, count: int) -> Rows:
        """The best section of each of the best articles, in no order."""
        articles = best_rows(np.maximum.reduceat(scores, self.bounds[:-1]), count)
        spans = zip(self.bounds[articles], self.bounds[articles + 1], strict=True)
        return np.array([start + scores[start:end].argmax() for start, end in spans], dtype=np.int64)


def best_rows(scores: Vector, count: int) -> Rows:
    """In no order, and none that scores 0."""
    rows = np.flatnonzero(scores)
    return rows if len(rows) <= count else rows[np.argpartition(-scores[rows], count)[:count]]
