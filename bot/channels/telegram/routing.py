"""Decides whom an update is from and what it calls for.

Planning does the slow thinking and writes nothing. The action that it returns is quick, and runs in one transaction.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from telegram import CallbackQuery, ChatMember, Message, Update, User

from bot.answering.live_base import Desk, Student
from bot.channels.telegram import staff, student_messages
from bot.channels.telegram.api import Identity
from bot.channels.telegram.chat import Chat, answer_tap
from bot.channels.telegram.incoming import Incoming, name_of, read_message, topic_of
from bot.channels.telegram.staff import LIKELY, StaffRoom
from bot.channels.telegram.student_taps import on_tap
from bot.channels.telegram.taps import STAFF_VERBS, Tap
from bot.channels.telegram.visit import Visit
from bot.office import staff_texts
from bot.tickets import linking
from bot.tickets.answering import Staff
from bot.tickets.asking import Words
from bot.tickets.group import StaffGroup, is_staff_group, spend_link_code
from knowledge_base.chats.masking import mask
from knowledge_base.delivery import floods
from knowledge_base.delivery.inbox import Received
from knowledge_base.markup import parse
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.threads import question_of

Action = Callable[[Transaction], None]

CHANNEL = "telegram"


def nothing(_transaction: Transaction) -> None:
    """The action for an update that calls for none."""


@dataclass(frozen=True)
class Router:
    desk: Desk
    me: Identity
    flood_limit: int

    def plan(self, received: Received) -> Action:
        update = Update.de_json(received.content)
        if message := update.message or update.edited_message:
            return self._message(message)
        if update.callback_query:
            return self._tap(update.callback_query, received.at)
        if (change := update.my_chat_member) and change.new_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED):
            return lambda transaction: linking.chat_lost(transaction, change.chat.id)
        return nothing

    def apology(self, received: Received) -> Action:
        """For an update whose plan failed. It may be malformed, so nothing in it is taken for granted."""
        failure = self.desk.cascade.wording.texts.failure

        def act(transaction: Transaction) -> None:
            match received.content.get("message") or received.content.get("callback_query"):
                case {"id": str(tap)}:
                    answer_tap(transaction, tap, failure)
                case {"chat": {"id": int(chat)}} if chat > 0:
                    Chat(transaction, chat).say(parse(failure))
                case {"chat": {"id": int(chat)}, "message_id": int(id)} if is_staff_group(transaction, chat):
                    Chat(transaction, chat).say(parse(failure), quoting=id)

        return act

    def _message(self, raw: Message) -> Action:
        if raw.migrate_to_chat_id or raw.migrate_from_chat_id:
            old, new = raw.migrate_from_chat_id or raw.chat_id, raw.migrate_to_chat_id or raw.chat_id
            return lambda transaction: linking.chat_moved(transaction, old, new)
        user, message = raw.from_user, read_message(raw, self.me)
        # An anonymous admin writes as a bot, on behalf of the chat.
        if user is None or (user.is_bot and not raw.sender_chat) or not (raw.text or raw.effective_attachment):
            return nothing
        if raw.chat_id > 0:
            return self._from_student(raw, user, message)
        return nothing if message.for_another_bot else self._in_group(raw, user, message)

    def _in_group(self, raw: Message, user: User, message: Incoming) -> Action:
        """The bot keeps quiet unless it is addressed."""
        if message.command == "hubungkan":
            return self._limited(raw, user, message.at, lambda: partial(_link, raw, message))
        with self.desk.database.read() as transaction:
            linked = is_staff_group(transaction, raw.chat_id)
        if linked and (message.command in staff.COMMANDS or message.replies_to_bot):
            return self._from_staff(raw, user, message)
        if message.command in student_messages.COMMANDS:
            return self._from_student(raw, user, message)
        if message.ticket or (message.named and message.command in staff.COMMANDS):
            return self._limited(raw, user, message.at, lambda: partial(_say, raw, staff_texts.NOT_LINKED))
        if message.named or (message.replies_to_bot and message.words.text and not message.command):
            return self._from_student(raw, user, message)
        return nothing

    def _from_staff(self, raw: Message, user: User, message: Incoming) -> Action:
        with self.desk.database.read() as transaction:
            question = question_of(transaction, message.ticket) if message.ticket else ""
        offers = self.desk.ask(question).match.offers if question else ()
        similar = [found.id for found in offers if found.probability >= LIKELY]

        def act(transaction: Transaction) -> None:
            if is_staff_group(transaction, raw.chat_id):
                self._room(transaction, raw, user).on_message(message, similar)

        return act

    def _from_student(self, raw: Message, user: User, message: Incoming) -> Action:
        words = message.words

        def think() -> Action:
            # The log will not hold a file or a personal number. A quoted message brings them back with a later tap.
            quote = raw.chat_id < 0 or message.edited or words.file_id or mask(words.text) != words.text
            visit = partial(self._visit, raw=raw, user=user, quoting=message.id if quote else None)
            if message.command:
                return lambda transaction: student_messages.on_command(visit(transaction), message)
            reply = self.desk.reply_to(self._student(user), words.text) if words.text else None
            return lambda transaction: student_messages.on_message(visit(transaction), message, reply)

        return self._limited(raw, user, message.at, think, message)

    def _tap(self, query: CallbackQuery, at: datetime) -> Action:
        tap, user = Tap.read(query.data or ""), query.from_user
        if tap is None or query.message is None:
            return lambda transaction: answer_tap(transaction, query.id, self.desk.cascade.wording.texts.old_button)
        shown = query.message  # of one that was deleted, only the chat is known
        raw = shown if isinstance(shown, Message) else Message(0, shown.date, shown.chat)
        parent = raw.reply_to_message
        quoted = read_message(parent, self.me) if parent and parent.from_user == user else None
        if quoted and quoted.command:
            quoted = None

        def by_staff(transaction: Transaction) -> None:
            linked = is_staff_group(transaction, raw.chat_id)
            toast = self._room(transaction, raw, user).on_tap(tap, raw.date) if linked else staff_texts.NOT_LINKED
            answer_tap(transaction, query.id, toast)

        def by_student(transaction: Transaction) -> None:
            visit = self._visit(transaction, raw, user, quoted.id if quoted else None)
            toast = on_tap(visit, tap, raw.message_id or None, quoted.words if quoted else Words())
            answer_tap(transaction, query.id, toast)

        return by_staff if tap.verb in STAFF_VERBS else self._limited(raw, user, at, lambda: by_student)

    def _limited(
        self, raw: Message, user: User, at: datetime, think: Callable[[], Action], message: Incoming | None = None
    ) -> Action:
        """Counts by when a message was written, so that a backlog after an outage is no flood."""
        with self.desk.database.read() as transaction:
            flow = floods.with_one_more(transaction, self._student(user).pseudonym, at, limit=self.flood_limit)
        action = think() if flow.messages <= self.flood_limit else None

        def act(transaction: Transaction) -> None:
            if action:
                floods.keep(transaction, flow)
                action(transaction)
            else:
                visit = self._visit(transaction, raw, user, None)
                floods.keep(transaction, student_messages.on_flood(visit, flow, message))

        return act

    def _student(self, user: User) -> Student:
        return self.desk.student(CHANNEL, str(user.id))

    def _visit(self, transaction: Transaction, raw: Message, user: User, quoting: int | None) -> Visit:
        student = self._student(user)
        chat = replace(_chat(transaction, raw), student=student.pseudonym)
        return Visit(chat, self.desk.cascade, student, name_of(user), self.me.username, quoting)

    def _room(self, transaction: Transaction, raw: Message, user: User) -> StaffRoom:
        member = Staff(f"{CHANNEL}:{user.id}", name_of(user))
        return StaffRoom(_chat(transaction, raw), member, self.desk.cascade.wording)


def _chat(transaction: Transaction, raw: Message) -> Chat:
    return Chat(transaction, raw.chat_id, topic_of(raw))


def _say(raw: Message, markup: str, transaction: Transaction) -> None:
    _chat(transaction, raw).say(parse(markup))


def _link(raw: Message, message: Incoming, transaction: Transaction) -> None:
    if spend_link_code(transaction, message.words.text):
        linking.link(transaction, StaffGroup(raw.chat_id, raw.chat.title or "", topic_of(raw)))
    else:
        _say(raw, staff_texts.BAD_CODE, transaction)
