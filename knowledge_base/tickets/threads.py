"""Tickets and their notes. An open ticket keeps what staff need; a closed one keeps no more than the chat log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, bindparam, select

from knowledge_base.chats.masking import mask, mask_reply
from knowledge_base.delivery.messages import Address
from knowledge_base.storage.database import Transaction, is_writing
from knowledge_base.storage.tables import notes, tickets

_LARGEST_ID = 2**31 - 1
# Every message needs it, and making a statement takes longer than running it.
_OPEN = select(tickets).where(tickets.c.closed.is_(None)).order_by(tickets.c.id)
_OPEN_OF = _OPEN.where(tickets.c.student == bindparam("student"))
_OPEN_OF_LOCKED = _OPEN_OF.with_for_update()


class Routing(StrEnum):
    """How a ticket came to its unit."""

    CATEGORY = "category"  # by its question
    ASKING = "asking"  # it has yet to: the student is picking, and its unit is only the likeliest
    STUDENT = "student"
    GUESS = "guess"  # the student did not pick
    REPORT = "report"  # it tells of violence or an emergency
    STAFF = "staff"  # by a transfer


@dataclass(frozen=True, kw_only=True)
class Ticket:
    """A student's question for staff, and where it stands."""

    id: int = 0
    student: str  # a pseudonym
    channel: str
    address: str  # the chat that replies go to; empty once closed
    name: str  # as the channel shows it; empty once closed
    exchange: int | None = None  # the one that led to it
    opened: datetime
    due: datetime | None = None  # set for as long as the student is waiting for staff
    remind: datetime | None = None  # when to raise it again or, if nobody is waiting, to close it
    answered: datetime | None = None  # when the first reply was written that was not refused
    closed: datetime | None = None
    owner: str | None = None
    owner_name: str | None = None
    unit: str | None = None  # its id; None for a ticket that was opened while there were no units
    routing: str = ""  # a `Routing`, unless there was only one unit or none


@dataclass(frozen=True, kw_only=True)
class Note:
    """One message in a ticket."""

    id: int = 0
    ticket: int
    at: datetime
    from_staff: bool = False
    author: str = ""  # staff only
    text: str
    file_kind: str | None = None
    file_id: str | None = None  # the channel's; the file itself is never stored
    undelivered: str | None = None  # why the channel refused this reply


def add_ticket(transaction: Transaction, ticket: Ticket) -> int:
    row = {name: value for name, value in vars(ticket).items() if name != "id"}
    return int(transaction.execute(tickets.insert().returning(tickets.c.id), row).scalar_one())


def save_ticket(transaction: Transaction, ticket: Ticket) -> Ticket:
    transaction.execute(tickets.update().where(tickets.c.id == ticket.id).values(vars(ticket)))
    return ticket


def find_ticket(transaction: Transaction, id: int) -> Ticket | None:
    """Finds a ticket, and locks it until the transaction ends so that two people cannot both claim or close it."""
    return next(iter(_locked(transaction, tickets.c.id == id)), None) if 0 < id <= _LARGEST_ID else None


def open_ticket_of(transaction: Transaction, student: str) -> Ticket | None:
    """Finds and locks a student's open ticket."""
    query = _OPEN_OF_LOCKED if is_writing(transaction) else _OPEN_OF
    row = transaction.execute(query, {"student": student}).mappings().first()
    return Ticket(**row) if row else None


def open_ticket_at(transaction: Transaction, address: Address) -> int | None:
    """Finds the number of the open ticket whose replies go to a chat."""
    there = (tickets.c.channel == address.channel) & (tickets.c.address == address.chat)
    return next((ticket.id for ticket in _locked(transaction, there & tickets.c.closed.is_(None))), None)


def tickets_to_review(transaction: Transaction, now: datetime, *, opened_before: datetime) -> list[Ticket]:
    """Finds and locks the open tickets whose reminder is due, or that are older than a moment."""
    ripe = (tickets.c.remind <= now) | (tickets.c.opened < opened_before)
    return _locked(transaction, tickets.c.closed.is_(None) & ripe)


def unpicked_tickets(transaction: Transaction, *, opened_before: datetime) -> list[Ticket]:
    """Finds and locks the tickets from before a moment whose students have yet to pick a unit."""
    asking = (tickets.c.routing == Routing.ASKING) & (tickets.c.opened < opened_before)
    return _locked(transaction, tickets.c.closed.is_(None) & asking)


def open_tickets(transaction: Transaction) -> list[Ticket]:
    """Lists the open tickets, the oldest first."""
    rows = transaction.execute(select(tickets).where(tickets.c.closed.is_(None)).order_by(tickets.c.id)).mappings()
    return [Ticket(**row) for row in rows]


def free_tickets(transaction: Transaction, owner: str) -> None:
    """Releases an owner's open tickets."""
    held = tickets.update().where(tickets.c.owner == owner, tickets.c.closed.is_(None))
    transaction.execute(held.values(owner=None, owner_name=None))


def leave_unit(transaction: Transaction, unit: str) -> None:
    """Leaves a unit's open tickets with none, so that they are everyone's."""
    transaction.execute(tickets.update().where(tickets.c.unit == unit, tickets.c.closed.is_(None)).values(unit=None))


def seal_ticket(transaction: Transaction, ticket: Ticket, now: datetime) -> None:
    """Closes a ticket, drops who asked, and masks the student's details. The office's own stay in its replies."""
    sealed = {"closed": now, "address": "", "name": "", "due": None, "remind": None}
    transaction.execute(tickets.update().where(tickets.c.id == ticket.id).values(sealed))
    written = notes_of(transaction, ticket.id)
    for note in written:
        save_note(transaction, replace(note, text=masked(note, ticket, written), file_id=None))


def masked(note: Note, ticket: Ticket, thread: Sequence[Note]) -> str:
    """Gives a note's text without the student's details. `thread` is all of its ticket's notes."""
    if not note.from_staff:
        return mask(note.text, name=ticket.name)
    student_wrote = "\n".join(one.text for one in thread if not one.from_staff)
    return mask_reply(note.text, student_wrote=student_wrote, name=ticket.name)


def save_note(transaction: Transaction, note: Note) -> None:
    transaction.execute(notes.update().where(notes.c.id == note.id).values(vars(note)))


def add_note(transaction: Transaction, note: Note) -> Note:
    row = {name: value for name, value in vars(note).items() if name != "id"}
    return replace(note, id=transaction.execute(notes.insert().returning(notes.c.id), row).scalar_one())


def notes_of(transaction: Transaction, ticket: int) -> list[Note]:
    """Lists a ticket's notes, the oldest first."""
    rows = transaction.execute(select(notes).where(notes.c.ticket == ticket).order_by(notes.c.id)).mappings()
    return [Note(**row) for row in rows]


def question_of(transaction: Transaction, ticket: int) -> str:
    """Gives the student's first words in a ticket."""
    return next((note.text for note in notes_of(transaction, ticket) if note.text and not note.from_staff), "")


def _locked(transaction: Transaction, condition: ColumnElement[bool]) -> list[Ticket]:
    query = select(tickets).where(condition).order_by(tickets.c.id)
    rows = transaction.execute(query.with_for_update() if is_writing(transaction) else query).mappings()
    return [Ticket(**row) for row in rows]
