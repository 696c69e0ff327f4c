"""Many tickets with their notes at once, for the admin site's lists."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, exists, func, select, true

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import exchanges, notes, tickets
from knowledge_base.tickets.threads import Note, Routing, Ticket


@dataclass(frozen=True)
class Thread:
    """A ticket with its notes, the oldest first."""

    ticket: Ticket
    notes: list[Note]

    @property
    def question(self) -> str:
        """What the student has written since staff last replied, or else what they first asked."""
        start = max((place + 1 for place, note in enumerate(self.notes) if note.from_staff), default=0)
        latest = self.notes[start:] if self.ticket.due else []
        return "\n".join(note.text for note in latest or self.notes[:1] if note.text and not note.from_staff)

    @property
    def last_note(self) -> int:
        return self.notes[-1].id if self.notes else 0

    @property
    def is_undelivered(self) -> bool:
        """Whether the channel refused staff's latest reply."""
        return next((bool(note.undelivered) for note in reversed(self.notes) if note.from_staff), False)


@dataclass(frozen=True)
class Reach:
    """The tickets that someone may see: all, or those of some units.

    A ticket with no unit is everyone's, as it was before there were units. One whose student is picking is no unit's.
    """

    units: frozenset[str] | None = None  # their ids; None for all
    only: str | None = None  # the one unit among them that a list is narrowed to

    def covers(self, ticket: Ticket) -> bool:
        if self.only and ticket.unit != self.only:
            return False
        if self.units is None or ticket.unit is None:
            return True
        return ticket.unit in self.units and ticket.routing != Routing.ASKING

    @property
    def condition(self) -> ColumnElement[bool]:
        """The same as `covers`, in SQL."""
        narrowed = tickets.c.unit == self.only if self.only else true()
        if self.units is None:
            return narrowed
        own = tickets.c.unit.in_(self.units) & (tickets.c.routing != Routing.ASKING)
        return narrowed & (tickets.c.unit.is_(None) | own)


def open_threads(transaction: Transaction, reach: Reach) -> list[Thread]:
    """The oldest first."""
    query = select(tickets).where(tickets.c.closed.is_(None), reach.condition)
    return _threads(transaction, query.order_by(tickets.c.id))


def closed_threads(transaction: Transaction, reach: Reach, offset: int, limit: int) -> list[Thread]:
    """The latest closed first."""
    query = select(tickets).where(tickets.c.closed.is_not(None), reach.condition)
    query = query.order_by(tickets.c.closed.desc(), tickets.c.id.desc())
    return _threads(transaction, query.offset(offset).limit(limit))


def closed_count(transaction: Transaction, reach: Reach) -> int:
    return transaction.scalar(select(func.count(tickets.c.closed)).where(reach.condition)) or 0


def ids_within(transaction: Transaction, reach: Reach, ids: Collection[int]) -> set[int]:
    """Keeps those of these numbers whose tickets exist and are within reach."""
    return set(transaction.scalars(select(tickets.c.id).where(tickets.c.id.in_(ids), reach.condition)))


def exchanges_beyond(transaction: Transaction, reach: Reach, ids: Collection[int]) -> set[int]:
    """Finds those of these exchanges that hold the words of a ticket which is out of reach.

    They are the one that led to it, and all that its student wrote while it was open, since the bot passes that on.
    """
    if reach.units is None:
        return set()
    log, ticket = exchanges.c, tickets.c
    meanwhile = (ticket.student == log.student) & log.at.between(ticket.opened, func.coalesce(ticket.closed, log.at))
    led_to, joined = (exists().where(link, ~reach.condition) for link in (ticket.exchange == log.id, meanwhile))
    return set(transaction.scalars(select(log.id).where(log.id.in_(ids), led_to | joined)))


def _threads(transaction: Transaction, query: Select[Any]) -> list[Thread]:
    written = defaultdict(list)
    theirs = select(notes).where(notes.c.ticket.in_(query.with_only_columns(tickets.c.id))).order_by(notes.c.id)
    for row in transaction.execute(theirs).mappings():
        written[row["ticket"]].append(Note(**row))
    return [Thread(Ticket(**row), written[row["id"]]) for row in transaction.execute(query).mappings()]
