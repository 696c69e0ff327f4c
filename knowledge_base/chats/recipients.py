"""Finds who was sent something that an edit later took back, by the text of each reply in the chat log."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import select

from knowledge_base.content.corrections import Correction
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import exchanges

_log = exchanges.c
_QUOTATION = re.compile("“(.*)”", re.DOTALL)


@dataclass(frozen=True)
class Recipients:
    """The exchanges that one correction concerns."""

    correction: Correction
    sent: dict[int, str]  # the student of each exchange that came from the corrected entry or article
    quoted: dict[int, str]  # likewise for article excerpts that stated an entry's old amount

    @property
    def students(self) -> int:
        """How many different students were sent it."""
        return len(set(self.sent.values()))

    @property
    def students_quoted_to(self) -> int:
        """How many different students got the old amount in an excerpt."""
        return len(set(self.quoted.values()))


def recipients_of(transaction: Transaction, correction: Correction, edits: Sequence[Correction]) -> Recipients:
    """Finds who was sent what `correction` took back. `edits` are all those of its record, the newest first.

    An exchange carries the revision that answered it, so one sent while the edit was going live counts too.
    """
    if correction.kind == "articles":
        takes_back = cache(lambda reply: correction.takes_back(_quotation(reply)))
        cited = _excerpts(transaction, of=correction.id, before=correction.revision)
        return Recipients(correction, {id: student for id, student, reply in cited if takes_back(reply)}, {})
    has_amount = cache(lambda reply: correction.has_old_amount(_quotation(reply)))
    excerpts = _excerpts(transaction) if correction.amounts else []
    quoted = {id: student for id, student, reply in excerpts if has_amount(reply)}
    return Recipients(correction, _answers_taken_back(transaction, correction, edits), quoted)


def latest_recipients(transaction: Transaction, edits: Sequence[Correction]) -> list[Recipients]:
    """Finds the recipients of a record's latest correction and, so that no rewording hides it, of its latest figure."""
    latest = next((one for one in edits if one.takes_anything_back), None)
    of_a_figure = next((one for one in edits if one.figures), None)
    found = (recipients_of(transaction, one, edits) for one in dict.fromkeys([of_a_figure, latest]) if one)
    return [one for one in found if one.sent or one.quoted]


def _answers_taken_back(
    transaction: Transaction, correction: Correction, edits: Sequence[Correction]
) -> dict[int, str]:
    """Finds the withdrawn answers in the entry's history, since the log keeps no attachment and no expired text."""

    @cache
    def is_taken_back(revision: int, text: str) -> bool:
        attachment = version(revision).old_attachment
        return bool(attachment and attachment == correction.attachment) or correction.takes_back(text)

    @cache
    def version(revision: int) -> Correction:
        return next(edit for edit in reversed(edits) if edit.revision > revision)

    query = select(_log.id, _log.student, _log.revision, _log.at, _log.reply)
    own = query.where(_log.entry == correction.id, _log.outcome == "answer", _log.revision < correction.revision)
    return {
        id: student
        for id, student, revision, at, reply in transaction.execute(own)
        if is_taken_back(revision, reply or version(revision).old_text(at))
    }


def _excerpts(transaction: Transaction, *, of: str = "", before: int = 2**62) -> list[tuple[int, str, str]]:
    """Lists the id, student and text of the excerpts sent from one article, or from any."""
    query = select(_log.id, _log.student, _log.reply, _log.articles)
    rows = transaction.execute(query.where(_log.outcome == "article", _log.reply != "", _log.revision < before))
    return [(id, student, reply) for id, student, reply, articles in rows if not of or of in articles]


def _quotation(reply: str) -> str:
    """Leaves out the title, date and page number around an excerpt."""
    return found[1] if (found := _QUOTATION.search(reply)) else reply
