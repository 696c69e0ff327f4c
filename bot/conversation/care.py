"""Adds to a reply what a student who needs a person must be told. Nothing here touches the database."""

from dataclasses import replace

from bot.answering.cascade import Cascade
from bot.answering.reply import Outcome, Reply
from knowledge_base.chats.chat_log import Exchange
from nlu.dialogue.emergency import is_emergency, may_be_a_plea
from nlu.dialogue.utterance import Utterance


def with_care(cascade: Cascade, message: Utterance, reply: Reply, previous: Exchange | None) -> Reply:
    """Opens the reply with where to get help, if the message calls for that. `previous` is the exchange before it."""
    follows_danger = previous is not None and previous.evidence.get("urgent")
    is_unanswered = reply.outcome in (Outcome.UNKNOWN, Outcome.CHOICES)
    if not (is_emergency(message) or (follows_danger and is_unanswered and may_be_a_plea(message))):
        return reply
    # Of the reply's parts only real answers stay, never a menu or "I don't know".
    first, *rest = [part for part in reply.parts if part.is_answer] or [replace(reply, question="")]
    return replace(cascade.wording.urgent(first), also=tuple(rest))
