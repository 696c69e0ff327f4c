"""Keeps an emergency or a report of violence from staff, unless the student chooses to send it to them.

Such a message makes the rest of its conversation confidential, since names and places tend to come afterwards. The log
gets none of those words. Staff get them only by a deliberate act: the button that says so, /petugas with a text, or a
reply to a ticket's message.
"""

from datetime import timedelta
from functools import lru_cache

from bot.answering.reply import Outcome
from bot.conversation.exchanges import Student, recall
from bot.office.clock import now
from knowledge_base.chats.chat_log import find_exchange, withhold
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.threads import Ticket
from nlu.care.needs import harms_in
from nlu.care.sequels import asks_something
from nlu.dialogue.utterance import Utterance

_LEAD_UP = timedelta(minutes=3)


@lru_cache(maxsize=4096)  # the review queue asks about the same questions at every visit
def tells_of_harm(text: str) -> bool:
    """Judges a stored text by its words: a ticket's, or a question that an earlier release logged as ordinary."""
    return bool(harms_in(Utterance.read(text)))


def withhold_lead_up(transaction: Transaction, student: Student) -> None:
    """Takes out of the log what led up to a report, such as "ini soal Pak Budi". Questions and answers stay."""
    recent = (one for one in recall(transaction, student) if now() - one.at < _LEAD_UP)
    for exchange in recent:
        if exchange.outcome in (Outcome.ANSWER, Outcome.ARTICLE) or exchange.is_confidential:
            break
        if not asks_something(Utterance.read(exchange.question)):
            withhold(transaction, exchange)


def is_about_harm(transaction: Transaction, ticket: Ticket) -> bool:
    """Whether the student opened this ticket with a report, and so has chosen to talk to staff about it."""
    opening = find_exchange(transaction, ticket.exchange) if ticket.exchange else None
    return bool(opening and (opening.evidence.get("urgent") or opening.evidence.get("referral")))
