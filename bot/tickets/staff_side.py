"""Staff's side of a ticket. What is closed or erased meanwhile is left alone, and missing from the result."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.moving import move
from bot.tickets.notices import Notices
from bot.tickets.picking import settle
from bot.tickets.student_side import Content
from knowledge_base.content.units import Unit
from knowledge_base.delivery.messages import Message
from knowledge_base.errors import LoketError
from knowledge_base.markup import Span
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Note, Routing, Ticket

CLOSE_AFTER_SILENCE = timedelta(days=3)
MAX_ANSWER = 20_000  # characters


@dataclass(frozen=True)
class Staff:
    """Somebody who works on tickets."""

    key: str  # such as "account:7"; `threads.free_tickets` takes it
    name: str  # seen by colleagues, never by students


def still_open(transaction: Transaction, id: int) -> Ticket | None:
    """Finds a ticket, unless it has been closed."""
    ticket = threads.find_ticket(transaction, id)
    return ticket if ticket and not ticket.closed else None


def unread(transaction: Transaction, id: int, *, seen: int) -> list[Note]:
    """Lists what was written in a ticket after the note `seen`, and locks the ticket so that nothing more is."""
    notes = threads.notes_of(transaction, id) if still_open(transaction, id) else []
    return [note for note in notes if note.id > seen]


def claim(transaction: Transaction, id: int, staff: Staff) -> Ticket | None:
    """Takes the ticket unless someone has it. The result says who does. A claim stops nobody from answering."""
    ticket = still_open(transaction, id)
    if ticket and ticket.owner is None:
        ticket = settle(transaction, ticket)
        ticket = threads.save_ticket(transaction, replace(ticket, owner=staff.key, owner_name=staff.name))
        Notices.within(transaction).tell_staff(staff_texts.CLAIMED.format(name=staff.name), ticket)
    return ticket


def release(transaction: Transaction, id: int) -> Ticket | None:
    """Lets go of a ticket, so that anyone may take it."""
    if ticket := still_open(transaction, id):
        ticket = threads.save_ticket(transaction, replace(ticket, owner=None, owner_name=None))
        Notices.within(transaction).tell_staff(staff_texts.RELEASED, ticket)
    return ticket


def transfer(transaction: Transaction, id: int, unit: Unit, staff: Staff) -> Ticket | None:
    """Hands a ticket to another unit, which then owes a reply, and tells its student.

    One that the unit has already is left as it is.
    """
    ticket = still_open(transaction, id)
    if ticket and (ticket.unit != unit.id or ticket.routing == Routing.ASKING):
        ticket = move(transaction, replace(ticket, due=now()), unit, Routing.STAFF, by=staff.name)
        Notices.within(transaction).tell_whereabouts(ticket)
    return ticket


def answer(
    transaction: Transaction,
    ids: Iterable[int],
    staff: Staff,
    content: Content,
    *,
    close: bool = False,
    in_group: bool = False,
) -> list[Note]:
    """Sends one reply to each ticket's student. Its staff group hears of it, unless it was written there."""
    content = replace(content, text=content.text.strip())
    if not content or len(content.text) > MAX_ANSWER:
        raise LoketError(f"A reply needs between 1 and {MAX_ANSWER:,} characters.")
    notices, notes = Notices.within(transaction), []
    numbers = defaultdict(list)  # by the group that the tickets are in
    for ticket in filter(None, [still_open(transaction, id) for id in sorted(set(ids))]):
        ticket = settle(transaction, ticket)
        numbers[notices.groups.link_for(ticket.unit).unit].append(f"#{ticket.id}")
        if ticket.owner is None:
            ticket = replace(ticket, owner=staff.key, owner_name=staff.name)
        ticket = replace(ticket, due=None, remind=now() + CLOSE_AFTER_SILENCE, answered=ticket.answered or now())
        threads.save_ticket(transaction, ticket)
        note = Note(ticket=ticket.id, at=now(), from_staff=True, author=staff.name, **vars(content))
        notes.append(threads.add_note(transaction, note))
        notices.pass_on_answer(ticket, note, closing=close)
        if close:
            threads.seal_ticket(transaction, ticket, now())
    for unit, own in numbers.items() if not in_group else ():
        news = staff_texts.ANSWERED_ELSEWHERE.format(name=staff.name, numbers=", ".join(own), text=content.text)
        notices.post(Message((Span(news),)), [unit])
    return notes


def close(transaction: Transaction, id: int, staff: Staff) -> Ticket | None:
    """Closes a ticket, and tells its student and the staff group."""
    if ticket := still_open(transaction, id):
        notices = Notices.within(transaction)
        notices.tell_student(ticket, notices.texts.ticket_closed)
        notices.tell_staff(staff_texts.CLOSED.format(name=staff.name), ticket)
        threads.seal_ticket(transaction, ticket, now())
    return ticket
