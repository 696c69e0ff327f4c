"""Stores what staff judged the right answer to a sampled question to be, and the regression set that comes of it.

A grade copies the little that accuracy needs from its exchange, so that it outlasts the exchange.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, exists, select

from knowledge_base.chats.chat_log import IS_CONFIDENTIAL
from knowledge_base.chats.counts import Slots
from knowledge_base.content.record_stores import ENTRIES, OUT_OF_SCOPE
from knowledge_base.formats.labelled import Labelled
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import change_items, exchanges, grades
from knowledge_base.storage.upsert import upsert


class Verdict(StrEnum):
    """Where a grader says that a question's answer is."""

    ENTRY = "entry"  # an entry answers it, whether or not the bot found it
    EXCERPT = "excerpt"  # the excerpt that the bot sent answers it
    ARTICLE = "article"  # an article answers it, and the bot did not send that passage
    NO_ANSWER = "no_answer"
    SKIPPED = "skipped"


@dataclass(frozen=True, kw_only=True)
class Grade:
    """One grader's judgement of one sampled exchange."""

    exchange: int
    at: datetime
    grader: str
    verdict: Verdict
    entry: str | None = None  # the right one
    category: str | None = None  # the right entry's
    question: str = ""  # as the grader saw it and kept it for a test; otherwise empty
    slot: int
    lot: float
    outcome: str
    predicted_entry: str | None = None  # the bot's best, sent or not
    predicted_category: str | None = None  # the RVM's
    # What it was drawn from: these slots, as far as the log then went.
    frame_first: int
    frame_end: int
    frame_last_exchange: int


def put_grade(transaction: Transaction, grade: Grade) -> None:
    """Stores a grade, in place of any earlier one of the same exchange."""
    upsert(transaction, grades, vars(grade))


def find_grade(transaction: Transaction, exchange: int) -> Grade | None:
    """Finds an exchange's grade, unless the exchange is confidential."""
    return next(iter(_load(transaction, grades.c.exchange == exchange)), None)


def grades_in(transaction: Transaction, slots: Slots) -> list[Grade]:
    """Lists the grades of a period's questions, in the order in which they were given."""
    return _load(transaction, slots.hold(grades.c.slot))


def graded_as_answerable(transaction: Transaction, exchanges: Collection[int]) -> list[Grade]:
    """Lists those exchanges' grades which say that an entry or an article answers the question."""
    is_answerable = grades.c.verdict.not_in([Verdict.NO_ANSWER, Verdict.SKIPPED])
    return _load(transaction, grades.c.exchange.in_(exchanges) & is_answerable)


def drop_test(transaction: Transaction, exchange: int) -> None:
    """Forgets the question's words, and keeps the grade."""
    transaction.execute(grades.update().where(grades.c.exchange == exchange).values(question=""))


def category_at(transaction: Transaction, entry: str, revision: int) -> str | None:
    """Gives the entry's category at that revision, so that renaming a category makes no old prediction wrong."""
    item = change_items.c
    query = select(item.after).where(item.kind == "entries", item.key == entry, item.revision <= revision)
    if then := transaction.scalar(query.order_by(item.revision.desc()).limit(1)):
        return str(then["category"]) if then["category"] else None
    today = ENTRIES.get(transaction, entry)
    return today.category if today else None


def regression_set(transaction: Transaction, day: date) -> list[Labelled]:
    """Lists each graded question once, with its latest grade.

    Left out are questions that the base now holds word for word, which would test nothing, and those whose entry
    cannot be sent on `day`.
    """
    entries = ENTRIES.all(transaction)
    labels = {None, *(entry.id for entry in entries if entry.is_current(day) and entry.answer_on(day))}
    stored = {wording_key(text) for entry in entries for text in entry.phrasings}
    stored |= {wording_key(text) for mark in OUT_OF_SCOPE.all(transaction) for text in mark.questions}
    tests = (grades.c.question != "") & grades.c.verdict.in_([Verdict.ENTRY, Verdict.NO_ANSWER])
    latest = {wording_key(grade.question): grade for grade in _load(transaction, tests)}
    return [
        Labelled(grade.question, grade.entry)
        for key, grade in latest.items()
        if key not in stored and grade.entry in labels
    ]


def wording_key(text: str) -> str:
    """Makes a key that is the same for texts which differ only in letter case, punctuation and spacing."""
    return " ".join(re.findall(r"\w+", text.casefold()))


def _load(transaction: Transaction, condition: ColumnElement[bool]) -> list[Grade]:
    """Loads grades, but for those that the first release let staff give to an emergency."""
    query = select(grades).where(condition, ~exists().where(exchanges.c.id == grades.c.exchange, IS_CONFIDENTIAL))
    rows = transaction.execute(query.order_by(grades.c.at, grades.c.exchange)).mappings()
    return [Grade(**{**row, "verdict": Verdict(row["verdict"])}) for row in rows]
