"""Many tickets with their notes at once, for the admin site's lists."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, func, select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import notes, tickets
from knowledge_base.tickets.threads import Note, Ticket
from knowledge_base.tickets.visibility import Visibility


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


def open_threads(transaction: Transaction, visibility: Visibility) -> list[Thread]:
    """The oldest first."""
    query = select(tickets).where(tickets.c.closed.is_(None), visibility.condition)
    return _threads(transaction, query.order_by(tickets.c.id))


def closed_threads(transaction: Transaction, visibility: Visibility, offset: int, limit: int) -> list[Thread]:
    """The latest closed first."""
    query = select(tickets).where(tickets.c.closed.is_not(None), visibility.condition)
    query = query.order_by(tickets.c.closed.desc(), tickets.c.id.desc())
    return _threads(transaction, query.offset(offset).limit(limit))


def closed_count(transaction: Transaction, visibility: Visibility) -> int:
    return transaction.scalar(select(func.count(tickets.c.closed)).where(visibility.condition)) or 0


def _threads(transaction: Transaction, query: Select[Any]) -> list[Thread]:
    written = defaultdict(list)
    theirs = select(notes).where(notes.c.ticket.in_(query.with_only_columns(tickets.c.id))).order_by(notes.c.id)
    for row in transaction.execute(theirs).mappings():
        written[row["ticket"]].append(Note(**row))
    return [Thread(Ticket(**row), written[row["id"]]) for row in transaction.execute(query).mappings()]
