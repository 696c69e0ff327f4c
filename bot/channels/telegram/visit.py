"""One student in one chat, inside one transaction: the ways in which the bot can respond to them."""

from dataclasses import dataclass, replace

from bot.answering.cascade import Cascade
from bot.answering.live_base import Student, log_paused, log_reply
from bot.answering.reply import Outcome, Reply
from bot.channels.telegram.chat import Button, Chat, Keyboard
from bot.channels.telegram.replies import keyboard_of, spans_of
from bot.channels.telegram.taps import Tap, Verb
from bot.office.pause import current_pause
from bot.office.texts import Texts
from bot.tickets.asking import Asker, Words, ask_staff, ticket_link
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.markup import parse
from knowledge_base.storage.database import Transaction


@dataclass(frozen=True)
class Visit:
    chat: Chat
    cascade: Cascade
    student: Student
    name: str
    bot: str  # its username
    quoting: int | None  # the student's message, where replies should quote it

    @property
    def transaction(self) -> Transaction:
        return self.chat.transaction

    @property
    def texts(self) -> Texts:
        return self.cascade.wording.texts

    @property
    def private(self) -> bool:
        return self.chat.id > 0

    def say(self, markup: str, keyboard: Keyboard = ()) -> None:
        self.chat.say(parse(markup), keyboard, quoting=self.quoting)

    def tell_of_help(self) -> None:
        """Under no pseudonym, so that /hapus does not take it out of the outbox."""
        replace(self.chat, student=None).say(parse(self.texts.urgent), quoting=self.quoting)

    def answer(self, reply: Reply, *, preface: str = "", offer_staff: bool = False, skip_unknown: bool = False) -> None:
        """Logs each part of the reply, and sends it with its own buttons."""
        opening = parse(f"{preface}\n\n") if preface else ()
        for part, exchange in zip(reply.parts, log_reply(self.transaction, self.student, reply), strict=True):
            if skip_unknown and part.outcome is Outcome.UNKNOWN and not part.urgent:
                continue
            keyboard = keyboard_of(part, self.texts, exchange, self.staff_button(exchange), offer_staff=offer_staff)
            self.chat.say([*opening, *spans_of(part)], keyboard, quoting=self.quoting)
            if part.attachment:
                self.chat.attach(part.attachment)
            opening = ()

    def held_by_pause(self, question: str = "") -> bool:
        """While answers are paused, sends staff's notice in their place."""
        if not (pause := current_pause(self.transaction)):
            return False
        exchange = 0
        if question:
            notice, revision = pause.notice or self.texts.paused, self.cascade.revision
            exchange = log_paused(self.transaction, self.student, question, notice=notice, revision=revision)
        self.chat.say(pause.spans(self.texts), [[self.staff_button(exchange)]], quoting=self.quoting)
        return True

    def ask_staff(self, words: Words, exchange: Exchange | None = None) -> None:
        """A ticket is private, so a student in a group is sent to the bot's own chat."""
        if self.private:
            ask_staff(self.transaction, Asker(self.student.pseudonym, str(self.chat.id), self.name), words, exchange)
        else:
            self.say(self.texts.ticket_in_private, [[self.staff_button()]])

    def staff_button(self, exchange: int = 0) -> Button:
        if self.private:
            return Tap(Verb.ASK_STAFF, exchange).button(self.texts.button_staff)
        return Button(self.texts.button_staff, url=ticket_link(self.bot))
