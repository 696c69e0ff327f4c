"""The articles as every retriever sees them: cut into passages and analysed, once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

from nlu.text.analyser import Analyser
from retrieval.passages import Document, Passage, split_passages
from retrieval.terms import stem_vocabulary, topic_words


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
        return cls(list(chain.from_iterable(units)), units, stems)
