"""Lists the questions that wait for an editor: unanswered, doubtful or thumbed down, and not yet dealt with."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, select

from knowledge_base.chats.chat_log import IS_READABLE, Exchange, as_exchange
from knowledge_base.chats.counts import QUESTIONS, UNINDEXED_KIND, UNINDEXED_SLOT, slot_of
from knowledge_base.content.record_stores import ENTRIES, OUT_OF_SCOPE
from knowledge_base.records import Status
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import change_items, changes, counts, exchanges, feedback

SUMMARY = "Tinjauan: "  # opens the history's line for each edit that deals with questions


@dataclass(frozen=True)
class BestMatch:
    """What the bot made of a question. It holds none of the student's words."""

    outcome: str
    entry: str | None  # the bot's best, sent or not
    category: str | None  # that entry's


@dataclass(frozen=True)
class WaitingQuestion(BestMatch):
    """An exchange in the review queue."""

    exchange: int
    at: datetime
    student: str
    question: str
    helpful: bool | None
    chosen: str | None  # the choice that the student tapped
    simulated: bool


def waiting_questions(transaction: Transaction, *, since: datetime, limit: int) -> list[WaitingQuestion]:
    """Lists the queue, the newest first. Give as `since` the moment before which text has expired."""
    unreviewed = _unreviewed(transaction, since) & (slot_of(since) <= UNINDEXED_SLOT)
    missed = select(counts.c.exchange).where(counts.c.missed, unreviewed).order_by(counts.c.exchange.desc())
    disliked = (
        select(feedback.c.exchange)
        .join(counts, counts.c.exchange == feedback.c.exchange)
        .where(~feedback.c.helpful, UNINDEXED_KIND.in_(QUESTIONS), unreviewed)
        .order_by(feedback.c.exchange.desc())
    )
    found = {
        one.exchange: one
        for ids in (missed, disliked)
        for one in _load(transaction, exchanges.c.id.in_(ids.where(_readable()).limit(limit).correlate(None)))
    }
    return [found[id] for id in sorted(found, reverse=True)[:limit]]


def mark_reviewed(transaction: Transaction, ids: Collection[int], revision: int | None = 0) -> None:
    """Takes exchanges out of the queue, by the edit of that revision or, with 0, by no edit. None puts them back."""
    transaction.execute(counts.update().where(counts.c.exchange.in_(ids)).values(review=revision))


def are_waiting(transaction: Transaction, ids: Collection[int], *, since: datetime) -> bool:
    """Tells whether any of the exchanges is still in the queue, and neither dealt with nor erased."""
    query = select(counts.c.exchange).where(counts.c.exchange.in_(ids), _unreviewed(transaction, since), _readable())
    return transaction.execute(query.limit(1)).first() is not None


def asked_before(transaction: Transaction, exchange: Exchange, *, within: timedelta) -> Exchange | None:
    """Finds the same student's previous exchange, which staff need in order to read a follow-up."""
    log = exchanges.c
    query = select(exchanges).where(
        log.student == exchange.student, log.group_chat == exchange.group_chat, log.id < exchange.id
    )
    row = transaction.execute(query.order_by(log.id.desc()).limit(1)).mappings().first()
    return as_exchange(row) if row and exchange.at - row["at"] < within else None


def _unreviewed(transaction: Transaction, since: datetime) -> ColumnElement[bool]:
    """Makes the SQL condition for waiting. Undoing a review, or removing its wordings, brings its questions back."""
    item = change_items.c
    query = select(item.revision, item.kind, item.key, item.before, item.after).join(changes)
    items = transaction.execute(query.where(changes.c.at >= since, changes.c.summary.startswith(SUMMARY))).all()
    keys = {one.key for one in items}
    entries = (entry for entry in ENTRIES.find(transaction, keys).values() if entry.status is not Status.RETIRED)
    today = {("entries", entry.id): entry.phrasings for entry in entries}
    today |= {("out_of_scope", id): mark.questions for id, mark in OUT_OF_SCOPE.find(transaction, keys).items()}
    undone = [
        revision
        for revision, kind, key, before, after in items
        if (_wordings(after) - _wordings(before)).isdisjoint(today.get((kind, key), ()))
    ]
    return counts.c.review.is_(None) | counts.c.review.in_(undone)


def _wordings(record: dict[str, Any] | None) -> set[str]:
    return set(record.get("phrasings") or record.get("questions", ())) if record else set()


def _readable() -> ColumnElement[bool]:
    return select(exchanges.c.id).where(exchanges.c.id == counts.c.exchange, IS_READABLE).correlate(counts).exists()


def _load(transaction: Transaction, condition: ColumnElement[bool]) -> list[WaitingQuestion]:
    log = exchanges.c
    columns = (log.outcome, log.entry, log.category, counts.c.exchange, log.at, log.student, log.question)
    joined = exchanges.join(counts, counts.c.exchange == log.id).outerjoin(feedback)
    query = (
        select(*columns, feedback.c.helpful, feedback.c.chosen, counts.c.simulated).select_from(joined).where(condition)
    )
    return [WaitingQuestion(**row) for row in transaction.execute(query).mappings()]
