"""Recognises a ticket in which a student has chosen to tell staff of an emergency or of violence."""

from bot.answering.harms import harms_of, harms_told
from knowledge_base.chats.chat_log import find_exchange
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Routing, Ticket
from nlu.care.needs import Need

_READ = 1000  # characters of each message


def harms_reported(transaction: Transaction, ticket: Ticket) -> frozenset[Need]:
    """Gives the harms that the student opened a ticket with, or has added to it since."""
    opening = find_exchange(transaction, ticket.exchange) if ticket.exchange else None
    added = (harms_told(note.text[:_READ]) for note in threads.notes_of(transaction, ticket.id) if not note.from_staff)
    return harms_of(opening.evidence if opening else {}).union(*added)


def holds_report(transaction: Transaction, ticket: Ticket) -> bool:
    """Whether a ticket tells of harm, or went to its unit because it may."""
    return ticket.routing == Routing.REPORT or bool(harms_reported(transaction, ticket))
