"""Counts the tickets that came from one source, such as a network address, on channels where anyone can be anyone.

Each is a key in `seen`: the source's pseudonym, and then the ticket's number. So it is forgotten after a few days, and
erasing a ticket does not hide that it was opened.
"""

from datetime import datetime

from sqlalchemy import func, select

from knowledge_base.delivery.inbox import first_sight
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import seen, tickets

_DIGITS = 10


def note_source(transaction: Transaction, source: str, ticket: int, now: datetime) -> None:
    """Records that a ticket came from a source."""
    first_sight(transaction, f"{source}{ticket:0{_DIGITS}}", now)


def unanswered_from(transaction: Transaction, source: str, since: datetime) -> int:
    """Counts a source's tickets since a moment that staff have not answered, closed and erased ones included."""
    own = seen.c.key.between(source + "0" * _DIGITS, source + "9" * _DIGITS)
    ids = [int(key[-_DIGITS:]) for key in transaction.scalars(select(seen.c.key).where(own, seen.c.at > since))]
    is_answered = tickets.c.answered.is_not(None)
    return len(ids) - transaction.execute(select(func.count()).where(tickets.c.id.in_(ids), is_answered)).scalar_one()
