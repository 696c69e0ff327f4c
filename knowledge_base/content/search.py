"""Searches the base for staff. It finds words as typed, and a figure however it is written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from knowledge_base.content.attachments import load_attachment
from knowledge_base.content.figures import FIGURE, digits_of, spellings
from knowledge_base.formats.articles.reading import pdf_text
from knowledge_base.formats.files import File
from knowledge_base.records import Article, Entry
from knowledge_base.storage.database import Database

MAX_LENGTH = 200

_TERM = re.compile(rf"""{FIGURE} [.,?]?(?!\S) | "(?P<phrase>[^"]+)" | \S+""", re.VERBOSE)
_AROUND = 70  # characters on each side of what was found
_MOST_SNIPPETS = 3
# Reading a PDF takes about half a second. An attachment's id follows from its content, so its text never changes.
_ATTACHMENTS_READ: dict[str, tuple[str, str]] = {}


@dataclass(frozen=True)
class Snippet:
    """What was found, with the words around it."""

    before: str
    found: str
    after: str


@dataclass(frozen=True)
class SearchTerms:
    """What staff typed. Every term must occur somewhere in a record, and with no terms everything matches."""

    terms: tuple[re.Pattern[str], ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads a search. Quotation marks keep a phrase together."""
        return cls(tuple(re.compile(_pattern(term)) for term in _TERM.finditer(_lowered(text[:MAX_LENGTH]))))

    def matches(self, record: Entry | Article) -> bool:
        return not self.terms or self.is_in(texts_of(record))

    def is_in(self, texts: Iterable[str]) -> bool:
        """Whether every term occurs in at least one of the texts."""
        text = _lowered("\n".join(texts))
        return all(term.search(text) for term in self.terms)

    def snippets(self, texts: Iterable[str]) -> list[Snippet]:
        """Cuts out the first few places where a term occurs."""
        return [snippet for text in texts for snippet in self._snippets(text)][:_MOST_SNIPPETS]

    def _snippets(self, text: str) -> Iterator[Snippet]:
        lowered, position = _lowered(text), 0
        for _ in range(_MOST_SNIPPETS):
            if not (spans := [found.span() for term in self.terms if (found := term.search(lowered, position))]):
                return
            start, end = min(spans)
            first, position = max(0, start - _AROUND), end + _AROUND
            before = "…" + text[first:start].split(" ", 1)[-1] if first else text[:start]
            after = text[end:position].rsplit(" ", 1)[0] + "…" if position < len(text) else text[end:]
            yield Snippet(before.replace("**", ""), text[start:end], after.replace("**", ""))


def read_attachment(database: Database, id: str) -> tuple[str, str]:
    """Gives an attachment's name and text. The text is empty for a picture, and for a PDF that cannot be read."""
    if id not in _ATTACHMENTS_READ:
        with database.read() as transaction:
            if not (attachment := load_attachment(transaction, id)):
                return "", ""
        is_pdf = attachment.media_type == "application/pdf"
        _ATTACHMENTS_READ[id] = attachment.name, pdf_text(File(attachment.name, attachment.content)) if is_pdf else ""
    return _ATTACHMENTS_READ[id]


def texts_of(record: Entry | Article) -> tuple[str, ...]:
    """Lists the parts of a record that are searched."""
    if isinstance(record, Entry):
        return (record.answer, record.next_answer, record.given_title, *record.phrasings, record.id)
    return (record.text, record.summary, record.title, record.source)


def _lowered(text: str) -> str:
    """Lowers the case without moving any character. This one capital would otherwise become two."""
    return text.replace("İ", "I").lower()


def _pattern(term: re.Match[str]) -> str:
    if digits := digits_of(term):
        return spellings(digits)
    return r"\s+".join(map(re.escape, (term["phrase"] or term[0]).split())) or " "
