"""How much each sender has written lately."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select

from knowledge_base.delivery.tables import floods
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.upsert import upsert

WINDOW = timedelta(minutes=1)


@dataclass(frozen=True)
class Flow:
    student: str
    since: datetime
    messages: int
    warned: bool = False  # stays set for as long as one flood lasts
    # What is done even past the limit, once in each window.
    told_of_help: bool = False
    erased: bool = False


def with_one_more(transaction: Transaction, student: str, at: datetime, *, limit: int) -> Flow:
    """The sender's flow, counting a message written at that time. Nothing is stored before `keep`."""
    row = transaction.execute(select(floods).where(floods.c.student == student)).mappings().first()
    last = Flow(**row) if row else Flow(student, at, 0)
    if at < last.since + WINDOW:
        return replace(last, messages=last.messages + 1)
    is_same_flood = last.messages > limit and at < last.since + 2 * WINDOW
    return Flow(student, at, 1, warned=last.warned and is_same_flood)


def keep(transaction: Transaction, flow: Flow) -> None:
    upsert(transaction, floods, vars(flow))
