"""The way from the web chat to staff. Tickets live on Telegram, so it is a link to the bot."""

import re
from dataclasses import replace

from bot.answering.reply import Outcome, Reason, Reply
from bot.answering.wording import Wording
from bot.conversation.responding import MAX_MESSAGE
from bot.office.texts import Texts
from bot.tickets.asking import question_for_staff, ticket_link
from knowledge_base.markup import Span, parse

_COMMAND = re.compile(r"(?i)\s*/(?:start\s+)?petugas\b")


def asks_for_staff(message: str) -> bool:
    return bool(_COMMAND.match(message)) or question_for_staff(message[:MAX_MESSAGE]) is not None


def needs_staff(part: Reply) -> bool:
    return part.urgent or part.is_for_staff


def referral(wording: Wording, reply: Reply, bot: str | None) -> Reply:
    """For a request for a person. With no bot, the office's own entry or "I don't know" text must say whom to ask."""
    if reply.urgent or (reply.is_answer and not bot):
        return reply
    body = parse(wording.texts.chat_staff if bot else wording.texts.unknown)
    unknown = Reply(outcome=Outcome.UNKNOWN, reason=Reason.NO_MATCH, body=body)
    return replace(unknown, question=reply.question, revision=reply.revision, ms=reply.ms)


def with_link(reply: Reply, texts: Texts, bot: str) -> Reply:
    link = (Span("\n\n"), Span(texts.chat_staff_link, url=ticket_link(bot)))
    first, *rest = (replace(part, body=(*part.body, *link)) if needs_staff(part) else part for part in reply.parts)
    return replace(first, also=tuple(rest))
