"""Writing a conversation's exchanges to the log, and reading back those that a new message may lean on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from bot.answering.reply import Reason, Reply
from bot.conversation.events import Conversation
from bot.office.clock import now
from knowledge_base.chats.chat_log import CONVERSATION_GAP, Exchange, log_exchange, pseudonym, recent_exchanges
from knowledge_base.chats.counts import ANNOUNCED
from knowledge_base.storage.database import Transaction

_RECALLED = 10  # enough for a subject to outlast a run of details, thanks and questions in another chat


@dataclass(frozen=True)
class Student:
    """A conversation as the log knows it: by pseudonyms."""

    channel: str
    pseudonym: str
    group_chat: str = ""
    name: str = field(default="", repr=False)  # only so that it can be masked

    @classmethod
    def of(cls, conversation: Conversation, secret: bytes) -> Self:
        address, channel = conversation.address, conversation.address.channel
        group_chat = "" if conversation.is_private else pseudonym(secret, channel, f"{address.chat}/{address.topic}")
        return cls(channel, pseudonym(secret, channel, conversation.user), group_chat, conversation.name)


def recall(transaction: Transaction, student: Student, *, in_any_chat: bool = False) -> list[Exchange]:
    """Lists the student's exchanges in this chat since the last long silence, the newest first."""
    recent: list[Exchange] = []
    for exchange in recent_exchanges(transaction, student=student.pseudonym, limit=_RECALLED):
        is_recent = (recent[-1].at if recent else now()) - exchange.at < CONVERSATION_GAP
        if is_recent and (in_any_chat or exchange.group_chat == student.group_chat):
            recent.append(exchange)
    return recent


def label_shown(exchanges: Iterable[Exchange], id: str) -> str:
    """Finds the label under which the first of these exchanges to offer a choice showed it.

    A logged reply ends with its choices, one a line. The label is empty if none offered it, or its words have expired.
    """
    for exchange in exchanges:
        if id in exchange.choices:
            lines = exchange.reply.split("\n")[-len(exchange.choices) :]
            number = f"{exchange.choices.index(id) + 1}. "
            return next((line.removeprefix(number) for line in lines if line.startswith(number)), "")
    return ""


def log_reply(
    transaction: Transaction, student: Student, reply: Reply, *, outcome: str = "", **marks: bool | int
) -> list[int]:
    """Logs one exchange for each question in a message, and returns their ids.

    `outcome` overrides the reply's. Those `marks` that are set, such as `confidential`, join its evidence.
    """
    exchanges = (
        Exchange(
            channel=student.channel,
            student=student.pseudonym,
            group_chat=student.group_chat,
            question=part.question,
            reply=part.own_text,
            outcome=outcome or (ANNOUNCED if part.reason is Reason.ANNOUNCED else part.outcome),
            entry=part.id,
            category=part.category,
            confidence=part.confidence,
            choices=tuple(choice.id for choice in part.choices),
            articles=part.articles,
            evidence=part.evidence() | {name: mark for name, mark in marks.items() if mark},
            revision=reply.revision,
            ms=reply.ms,
        )
        for part in reply.parts
    )
    return [log_exchange(transaction, exchange, name=student.name) for exchange in exchanges]
