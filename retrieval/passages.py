"""Cuts articles into passages: runs of whole sentences, under one heading and on one page, that fit the encoder."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from retrieval.sentences import split_sentences

# Indonesian runs at about 4.5 characters a token, and the default encoder reads 128 tokens.
PASSAGE_CHARACTERS = 560
LONGEST_HEADING = 150

_HEADING = re.compile(r"^ {0,3}(#{1,6})[ \t]+(\S.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    """An article. Its text may have `#` heading lines, and a form feed between pages."""

    id: str
    title: str
    text: str


@dataclass(frozen=True)
class Passage:
    title: str
    heading: str
    page: int | None
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return "".join(self.sentences).strip()

    def in_context(self, text: str | None = None) -> str:
        """The passage, or a part of it, as the models read it: after the title and heading that give its topic."""
        labels = [label for label in dict.fromkeys((self.title, self.heading)) if label]
        return ". ".join([*labels, self.text if text is None else text])


def split_passages(document: Document) -> list[Passage]:
    """An article's passages in order. One with headings or a title alone is still found by them."""
    title = " ".join(document.title.split())[:LONGEST_HEADING]
    passages = [
        Passage(title, heading, page, sentences)
        for heading, page, text in _sections(document.text)
        for sentences in _pack(split_sentences(text, longest=PASSAGE_CHARACTERS))
    ]
    return passages or ([Passage(title, "", None, (title,))] if title else [])


def _sections(text: str) -> Iterator[tuple[str, int | None, str]]:
    """Each stretch of text with its page and its headings, outermost first: "BAB II > Pasal 5"."""
    pages = text.split("\f")
    headings: dict[int, str] = {}
    for number, page_text in enumerate(pages, start=1):
        page = number if len(pages) > 1 else None
        before, *parts = _HEADING.split(page_text)
        yield _trail(headings), page, before
        levels = [len(marks) for marks in parts[::3]]
        for (level, next_level), heading, body in zip(pairwise([*levels, 0]), parts[1::3], parts[2::3], strict=True):
            headings = {above: outer for above, outer in headings.items() if above < level}
            headings[level] = " ".join(heading.split()).rstrip("# ")
            # A heading with nothing under it is the only text there is, unless the next page may hold the rest.
            is_bare = not body.strip() and next_level <= level and (next_level > 0 or number == len(pages))
            yield _trail(headings), page, heading if is_bare else body


def _trail(headings: dict[int, str]) -> str:
    return " > ".join(heading[:LONGEST_HEADING] for heading in headings.values())[-LONGEST_HEADING:]


def _pack(sentences: list[str]) -> Iterator[tuple[str, ...]]:
    """Passages of about equal length, so that a section does not end in a scrap with no context."""
    remaining = sum(map(len, sentences))
    start = length = 0
    for end, sentence in enumerate(sentences):
        even_share = remaining / math.ceil(remaining / PASSAGE_CHARACTERS)
        is_full = length + len(sentence) - 1 > PASSAGE_CHARACTERS
        if length and (is_full or length + len(sentence) / 2 > even_share):
            yield tuple(sentences[start:end])
            remaining -= length
            start, length = end, 0
        length += len(sentence)
    if length:
        yield tuple(sentences[start:])
