"""Keeps an emergency or a report of violence from staff, unless the student chooses to send it to them.

Such a message makes the rest of its conversation confidential, since names and places tend to come afterwards, and also
what led up to it. The log gets none of those words. Staff get a report only by a deliberate act: the button that says
so, or /petugas with a text. After that, more about the same harm goes to the ticket like any follow-up.
"""

from collections.abc import Sequence, Set
from datetime import timedelta
from itertools import takewhile

from bot.answering.harms import harms_of
from bot.answering.reply import Outcome, Reply
from bot.conversation.exchanges import Student, recall
from bot.office.clock import now
from knowledge_base.chats import originals
from knowledge_base.chats.chat_log import Exchange, withhold
from knowledge_base.storage.database import Transaction
from nlu.care.continuations import asks_something
from nlu.care.needs import Need
from nlu.dialogue.utterance import Utterance

_LEAD_UP = timedelta(minutes=3)


def lead_up(history: Sequence[Exchange]) -> list[Exchange]:
    """Lists what may be the start of the next message, such as "ini soal Pak Budi", the newest first.

    That is all of the last few minutes, back to a question that was answered.
    """
    return list(takewhile(lambda one: now() - one.at < _LEAD_UP and not _is_settled(one), history))


def withhold_lead_up(transaction: Transaction, student: Student, key: bytes) -> None:
    """Takes the lead-up out of the log. Each message is kept encrypted for a while, so that its button still works."""
    for exchange in lead_up(recall(transaction, student)):
        if originals.original_of(transaction, exchange.id, key) is None:
            originals.keep_original(transaction, exchange.id, exchange.question, key)
        withhold(transaction, exchange)


def is_held_back(reply: Reply, reported: Set[Need], *, is_addressed_to_staff: bool) -> bool:
    """Whether a message of a confidential conversation waits for the button. Its ticket has `reported` some harms.

    A reply to a ticket about a lost card is no decision to tell the whole office of an assault.
    """
    if reply.tells_of_help:
        return not harms_of(reply.evidence()) <= reported
    return not (reported or is_addressed_to_staff)


def _is_settled(exchange: Exchange) -> bool:
    is_answered = exchange.outcome in (Outcome.ANSWER, Outcome.ARTICLE)
    return exchange.is_confidential or (is_answered and asks_something(Utterance.read(exchange.question)))
