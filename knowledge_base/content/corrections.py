"""Works out what an edit took back from an entry or article, and whether a reply that was sent had said it."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from functools import cached_property

from sqlalchemy import select

from knowledge_base.content.figures import FIGURE, digits_of
from knowledge_base.content.history import stored_record
from knowledge_base.markup import parse, plain_text
from knowledge_base.records import Article, Entry, Status
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import change_items, changes

_WORD = re.compile(rf"{FIGURE} | \w+", re.VERBOSE)
_SENTENCE_END = re.compile(r"(?<!rp)[.!?]\s|[\n\f]")
_YEAR = re.compile(r"(?:19|20)\d\d")

Sentence = tuple[str, ...]  # its words in lower case, with each figure as plain digits


@dataclass(frozen=True, eq=False)
class Correction:
    """One edit of an entry or article. Scheduling an answer, or tidying one that has begun, takes nothing back."""

    kind: str  # "entries" or "articles"
    id: str
    revision: int
    at: datetime
    zone: tzinfo  # the office's, by whose days a scheduled answer begins
    old: Entry | Article | None
    new: Entry | Article | None

    def old_text(self, moment: datetime) -> str:
        """Gives what the record said at that moment, as it stood before this edit."""
        return _text_of(self.old, moment.astimezone(self.zone).date())

    @property
    def old_attachment(self) -> str | None:
        return self.old.attachment if isinstance(self.old, Entry) else None

    @property
    def attachment(self) -> str | None:
        """The attachment that was replaced or removed."""
        return (
            None if isinstance(self.new, Entry) and self.new.attachment == self.old_attachment else self.old_attachment
        )

    @property
    def takes_anything_back(self) -> bool:
        return bool(self.attachment or self._sentences)

    @cached_property
    def figures(self) -> set[str]:
        """The figures that the new text states less often. Withdrawing the whole text changes no figure."""
        old, new = (Counter(word for one in text for word in one if word.isdecimal()) for text in self._texts)
        return set(old - new) if self._texts[1] else set()

    @cached_property
    def amounts(self) -> set[str]:
        """The figures that are gone altogether, and are long enough to be the same fee wherever else they stand."""
        return {figure for figure in self._words & self.figures if len(figure) > 3 and not _YEAR.fullmatch(figure)}

    def takes_back(self, sent: str) -> bool:
        """Tells whether a reply held a sentence or a word that is gone.

        Where a figure changed, only that counts, so that rewording it too lists nobody who got the right figure.
        """
        return any(one in self._sentences or not self._words.isdisjoint(one) for one in _sentences_of(sent))

    def has_old_amount(self, sent: str) -> bool:
        """Tells whether a reply from another source stated one of the amounts that are gone."""
        return any(not self.amounts.isdisjoint(one) for one in _sentences_of(sent))

    @cached_property
    def _texts(self) -> list[list[Sentence]]:
        """The sentences before and after the edit, or none if it left the text alone."""
        old, new = (_text_of(record, self.at.astimezone(self.zone).date()) for record in (self.old, self.new))
        return [_sentences_of(old), _sentences_of(new)] if old and old != new else [[], []]

    @cached_property
    def _sentences(self) -> set[Sentence]:
        old, new = map(set, self._texts)
        return {one for one in old - new if not self.figures or not self.figures.isdisjoint(one)}

    @cached_property
    def _words(self) -> set[str]:
        old, new = ({word for one in text for word in one} for text in self._texts)
        return (self.figures or old) - new


def edits_of(transaction: Transaction, kind: str, id: str, zone: tzinfo) -> list[Correction]:
    """Lists every edit of one of the "entries" or "articles", the newest first."""
    item = change_items.c
    query = select(item.revision, changes.c.at, item.before, item.after).join_from(change_items, changes)
    rows = transaction.execute(query.where(item.kind == kind, item.key == id).order_by(item.revision.desc()))
    return [
        Correction(kind, id, revision, at, zone, stored_record(kind, before), stored_record(kind, after))
        for revision, at, before, after in rows
    ]


def _text_of(record: Entry | Article | None, day: date) -> str:
    if not record or record.status is not Status.LIVE:
        return ""
    return plain_text(parse(record.answer_on(day))) if isinstance(record, Entry) else record.text


def _sentences_of(text: str) -> list[Sentence]:
    parts = (_WORD.finditer(part) for part in _SENTENCE_END.split(text.lower()))
    return [words for part in parts if (words := tuple(digits_of(word) or word[0] for word in part))]
