"""Staff's side of a ticket. What is closed or erased meanwhile is left alone, and missing from the result."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.asking import Words
from bot.tickets.notices import Notices
from knowledge_base.chats.masking import contacts, mask
from knowledge_base.errors import LoketError
from knowledge_base.markup import parse
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.proposals import Proposal, put_proposal
from knowledge_base.tickets.threads import Note, Ticket
from nlu.text.courtesy import split_courtesy

CLOSE_AFTER_SILENCE = timedelta(days=3)
MAX_ANSWER = 20_000  # characters
_TELLING_END = 9  # a phone number's last characters, which are the same with 0 or +62 before it


@dataclass(frozen=True)
class Staff:
    key: str  # such as "account:7"; `threads.free_tickets` takes it
    name: str  # seen by colleagues, never by students


def still_open(transaction: Transaction, id: int) -> Ticket | None:
    ticket = threads.find_ticket(transaction, id)
    return ticket if ticket and not ticket.closed else None


def claim(transaction: Transaction, id: int, staff: Staff) -> Ticket | None:
    """Takes the ticket unless someone has it. The result says who does. A claim stops nobody from answering."""
    ticket = still_open(transaction, id)
    if ticket and ticket.owner is None:
        ticket = threads.save_ticket(transaction, replace(ticket, owner=staff.key, owner_name=staff.name))
        Notices.within(transaction).tell_staff(staff_texts.CLAIMED.format(name=staff.name), ticket)
    return ticket


def release(transaction: Transaction, id: int) -> Ticket | None:
    if ticket := still_open(transaction, id):
        ticket = threads.save_ticket(transaction, replace(ticket, owner=None, owner_name=None))
        Notices.within(transaction).tell_staff(staff_texts.RELEASED, ticket)
    return ticket


def answer(
    transaction: Transaction,
    ids: Iterable[int],
    staff: Staff,
    words: Words,
    *,
    close: bool = False,
    in_group: bool = False,
) -> list[Note]:
    """Sends one reply to each ticket's student. The staff group hears of it, unless it was written there."""
    words = replace(words, text=words.text.strip())
    if not words or len(words.text) > MAX_ANSWER:
        raise LoketError(f"A reply needs between 1 and {MAX_ANSWER:,} characters.")
    notices, notes = Notices.within(transaction), []
    for ticket in filter(None, [still_open(transaction, id) for id in sorted(set(ids))]):
        if ticket.owner is None:
            ticket = replace(ticket, owner=staff.key, owner_name=staff.name)
        ticket = replace(ticket, due=None, remind=now() + CLOSE_AFTER_SILENCE, answered=ticket.answered or now())
        threads.save_ticket(transaction, ticket)
        note = Note(ticket=ticket.id, at=now(), from_staff=True, author=staff.name, **vars(words))
        notes.append(threads.add_note(transaction, note))
        notices.pass_on_answer(ticket, note, closing=close)
        if close:
            threads.seal_ticket(transaction, ticket.id, now())
    if notes and not in_group:
        numbers = ", ".join(f"#{note.ticket}" for note in notes)
        notices.tell_staff(staff_texts.ANSWERED_ELSEWHERE.format(name=staff.name, numbers=numbers))
    return notes


def close(transaction: Transaction, id: int, staff: Staff) -> Ticket | None:
    if ticket := still_open(transaction, id):
        notices = Notices.within(transaction)
        notices.tell_student(ticket, parse(notices.texts.ticket_closed))
        notices.tell_staff(staff_texts.CLOSED.format(name=staff.name), ticket)
        threads.seal_ticket(transaction, id, now())
    return ticket


def propose_entry(transaction: Transaction, id: int, note: int, staff: Staff) -> bool:
    """Drafts an entry from the question and one reply. The office's contacts stay in it; the student's do not."""
    notes = threads.notes_of(transaction, id)
    reply = next((one.text for one in notes if one.id == note and one.from_staff), "")
    written = _bare(" ".join(one.text for one in notes if not one.from_staff))
    offices = {contact for contact in contacts(reply) if _bare(contact)[-_TELLING_END:] not in written}
    return bool(reply) and _propose(transaction, id, staff, mask(reply, keep=offices), None)


def propose_phrasing(transaction: Transaction, id: int, entry: str, staff: Staff) -> bool:
    return _propose(transaction, id, staff, "", entry)


def _propose(transaction: Transaction, id: int, staff: Staff, answer: str, entry: str | None) -> bool:
    question = " ".join(mask(split_courtesy(threads.question_of(transaction, id))[0]).split())
    if question:
        proposal = Proposal(ticket=id, at=now(), author=staff.name, question=question, answer=answer, entry=entry)
        put_proposal(transaction, proposal)
    return bool(question)


def _bare(text: str) -> str:
    """So that a number is recognised however it is spaced."""
    return "".join(filter(str.isalnum, text.casefold()))
