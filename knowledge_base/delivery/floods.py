"""Counts how much each sender has written lately."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import floods
from knowledge_base.storage.upsert import upsert

WINDOW = timedelta(minutes=1)

# Every message needs it, and making a statement takes longer than running it.
_OF_STUDENT = select(floods).where(floods.c.student == bindparam("student"))


@dataclass(frozen=True)
class Flow:
    """One sender's messages in the current window."""

    student: str
    since: datetime
    messages: int
    warned: bool = False  # stays set for as long as one flood lasts
    let_through: Sequence[str] = ()  # the kinds of event that were acted on past the limit, each once in a window


def with_one_more(transaction: Transaction, student: str, at: datetime, *, limit: int) -> Flow:
    """Gives the sender's flow, counting a message written at that time. Nothing is stored before `keep`."""
    row = transaction.execute(_OF_STUDENT, {"student": student}).mappings().first()
    last = Flow(**row) if row else Flow(student, at, 0)
    if at < last.since + WINDOW:
        return replace(last, messages=last.messages + 1)
    is_same_flood = last.messages > limit and at < last.since + 2 * WINDOW
    return Flow(student, at, 1, warned=last.warned and is_same_flood)


def keep(transaction: Transaction, flow: Flow) -> None:
    """Stores a sender's count."""
    upsert(transaction, floods, vars(flow))
