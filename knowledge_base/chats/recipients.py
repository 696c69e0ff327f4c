"""Who was sent an entry's answer before it was corrected."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, select

from knowledge_base.chats.chat_log import Exchange, as_exchange
from knowledge_base.records import Status
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import change_items, changes, exchanges

_log = exchanges.c


def last_correction(transaction: Transaction, entry: str) -> int | None:
    """The revision that last changed what the entry says, or withdrew it."""
    item = change_items.c
    query = select(item.revision, changes.c.at, item.before, item.after).join_from(change_items, changes)
    own = query.where(item.kind == "entries", item.key == entry).order_by(item.revision.desc())
    for revision, at, before, after in transaction.execute(own).all():
        if (old := _said(before, at)) and old != _said(after, at):
            return int(revision)
    return None


def _said(entry: dict[str, Any] | None, at: datetime) -> tuple[str, str | None] | None:
    """Scheduling next term's answer, or tidying it away once it has begun, corrects nothing."""
    if not entry or entry["status"] != Status.LIVE:
        return None
    has_begun = entry["next_answer_from"] and entry["next_answer_from"] <= at.date().isoformat()
    return entry["next_answer" if has_begun else "answer"], entry["attachment"]


def count_recipients(transaction: Transaction, entry: str, *, before: int) -> tuple[int, int]:
    """The number of answers sent, and of students who got them."""
    query = select(func.count(), func.count(_log.student.distinct())).where(_sent(entry, before))
    answers, students = transaction.execute(query).one()
    return answers, students


def answers_sent(transaction: Transaction, entry: str, *, before: int, offset: int, limit: int) -> list[Exchange]:
    """The newest first."""
    ids = select(_log.id).where(_sent(entry, before)).order_by(_log.id.desc()).offset(offset).limit(limit)
    query = select(exchanges).where(_log.id.in_(ids)).order_by(_log.id.desc())
    return [as_exchange(row) for row in transaction.execute(query).mappings()]


def _sent(entry: str, before: int) -> ColumnElement[bool]:
    """An exchange carries the revision that answered it, so one sent while the edit was going live counts too."""
    return (_log.entry == entry) & (_log.outcome == "answer") & (_log.revision < before)
