"""Decides what an update calls for."""

from collections.abc import Callable
from dataclasses import dataclass

from telegram import Update

from bot.desk import Desk, log_reply
from bot.telegram.api import Identity
from bot.telegram.chat import Chat
from knowledge_base.database import Transaction
from knowledge_base.delivery.inbox import Received
from knowledge_base.markup import Span, parse

Action = Callable[[Transaction], None]


@dataclass(frozen=True)
class Router:
    desk: Desk
    me: Identity

    def plan(self, received: Received) -> Action:
        """Does the slow thinking, and writes nothing. The action that it returns is quick."""
        message = Update.de_json(received.content).message
        if not (message and message.from_user and message.chat.type == "private"):
            return lambda _transaction: None
        student = self.desk.student("telegram", str(message.from_user.id))
        reply = self.desk.reply_to(student, message.text or message.caption or "")

        def act(transaction: Transaction) -> None:
            log_reply(transaction, student, reply)
            Chat(transaction, message.chat_id, student=student.pseudonym).say([Span(reply.text)])

        return act

    def apology(self, received: Received) -> Action:
        failure = parse(self.desk.cascade.wording.texts.failure)
        return lambda transaction: Chat(transaction, int(received.lane)).say(failure)
