"""Ties an entry to the passage of an article that it was drafted from, and notices when that passage changes.

A passage is all that stands under one heading, so an item added to a list or a table counts as a change. Only its
words count, so a new layout or page break does not.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import pairwise

from knowledge_base.content.editions import edition_pairs
from knowledge_base.content.history import fingerprint
from knowledge_base.records import Article, Entry, Status

_HEADING = re.compile(r"(?m)^\f?#+ .*$")


@dataclass(frozen=True)
class Source:
    """Where an entry's passage stands today."""

    entry: Entry
    article: Article | None  # the edition in force, if there is one

    @property
    def is_changed(self) -> bool:
        return self.article is None or self.entry.source_fingerprint not in _passages(self.article.text)

    @property
    def passage(self) -> str:
        """The entry's own passage, or else the one that is most like its answer."""
        passages = _passages(self.article.text) if self.article else {}
        return passages.get(self.entry.source_fingerprint) or passages.get(_closest(passages, self.entry.answer), "")


def tied_to(entry: Entry, article: Article | None) -> Entry:
    """Ties an entry to the passage of an article that is most like its answer, or with None unties it."""
    closest = _closest(_passages(article.text), entry.answer) if article else ""
    return replace(entry, source_article=article.id if article else "", source_fingerprint=closest)


def sources_of(entries: Sequence[Entry], articles: Sequence[Article], day: date) -> list[Source]:
    """Finds the source of each entry that has one and is not retired."""
    tied = [entry for entry in entries if entry.source_article and entry.status is not Status.RETIRED]
    pairs = edition_pairs(articles, day) if tied else []
    replaced_by = {pair.other.id: pair.quoted.id for pair in pairs if pair.is_settled}
    in_force = {article.id: article for article in articles if article.is_current(day)}
    found = []
    for entry in tied:
        id = entry.source_article
        for _ in replaced_by:  # an edition's successor may have one too
            id = replaced_by.get(id, id)
        found.append(Source(entry, in_force.get(id)))
    return found


@lru_cache(maxsize=32)
def _passages(text: str) -> dict[str, str]:
    """Cuts an article's text at its headings, and keys each passage by the fingerprint of its words."""
    return {fingerprint(_words(passage)): passage.strip() for passage in _HEADING.split(text) if passage.strip()}


def _closest(passages: dict[str, str], answer: str) -> str:
    """Finds the passage that shares most words and pairs of words with an answer, and of those the shortest."""
    words = _words(answer)
    wanted = {*words, *pairwise(words)}

    def likeness(key: str) -> tuple[int, int]:
        own = _words(passages[key])
        return len(wanted.intersection([*own, *pairwise(own)])), -len(own)

    return max(passages, key=likeness, default="")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
