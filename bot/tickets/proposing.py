"""Drafting an entry, or a phrasing of one, from a ticket. An editor publishes it later."""

from collections.abc import Sequence

from bot.office.clock import now
from bot.tickets.harm_reports import harms_reported
from bot.tickets.staff_side import Staff
from bot.tickets.wordings import bare_wording
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.proposals import Proposal, add_proposal
from knowledge_base.tickets.threads import Note


def propose(transaction: Transaction, id: int, note: int | None, staff: Staff, *, entry: str | None = None) -> bool:
    """Drafts an entry from a reply (with None, the latest) and the question that it answers.

    Given an entry, it drafts that question as a phrasing of it. The office's contacts stay in the draft, and the
    student's do not. Returns False if there is no question or no reply, or if the ticket tells of harm.
    """
    ticket, thread = threads.find_ticket(transaction, id), threads.notes_of(transaction, id)
    reply = next((one for one in reversed(thread) if one.from_staff and note in (None, one.id)), None)
    asked = reply and question_before(thread[: thread.index(reply)])
    if not (ticket and reply and asked and (entry or reply.text)) or harms_reported(transaction, ticket):
        return False
    question = bare_wording(threads.masked(asked, ticket, thread))
    answer = "" if entry else threads.masked(reply, ticket, thread)
    proposal = Proposal(ticket=id, at=now(), author=staff.name, question=question, answer=answer, entry=entry)
    add_proposal(transaction, proposal)
    return True


def question_before(notes: Sequence[Note]) -> Note | None:
    """Finds what a reply that follows these notes answers: the first of the student's latest run of questions."""
    found = None
    for note in reversed(notes):
        if note.from_staff and found:
            break
        if not note.from_staff and bare_wording(note.text):
            found = note
    return found
