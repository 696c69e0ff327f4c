"""Reads Telegram's updates into the core's events."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from telegram import CallbackQuery, Chat, ChatMember, Message, MessageEntity, MessageOriginUser, Update, User

from bot.channels.delivery.turns import Arrival, ChatChange
from bot.channels.telegram.api import CHANNEL, Identity, ticket_link
from bot.conversation.events import Conversation, Tapped, Written
from bot.conversation.staff_announcing import rush_named
from bot.tickets.notices import ticket_named
from bot.tickets.student_side import Content
from knowledge_base.cleaning import storable
from knowledge_base.delivery.inbox import Received
from knowledge_base.delivery.messages import Address, Tap

_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(?:\s+|$)", re.ASCII)
_FILE_KINDS = ("photo", "animation", "document", "voice", "audio", "video")  # an animation is a document too


@dataclass(frozen=True)
class TelegramReader:
    """Reads the updates of one bot."""

    me: Identity
    flood_limit: int

    def read(self, received: Received) -> Arrival | ChatChange | None:
        update = Update.de_json(received.content)
        if message := update.message or update.edited_message:
            return self._message(message, is_edit=update.message is None)
        if update.callback_query:
            return self._tap(update.callback_query, received.at)
        if change := update.my_chat_member:
            is_removed = change.new_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED)
            return ChatChange(_address(change.chat.id), None if is_removed else _address(change.chat.id))
        return None

    def sender_of(self, received: Received) -> Arrival | None:
        match received.content.get("message") or received.content.get("callback_query"):
            case {"id": str(tap)}:
                return Arrival(Conversation(_address(0), ""), Tapped(None, id=tap))
            case {"chat": {"id": int(chat)}, "message_id": int(id), **rest}:
                conversation = Conversation(_address(chat), "", group="" if chat < 0 else None)
                return Arrival(conversation, Written(Content(str(rest.get("text", ""))), id=str(id)))
        return None

    def _message(self, message: Message, *, is_edit: bool) -> Arrival | ChatChange | None:
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            old, new = message.migrate_from_chat_id or message.chat_id, message.migrate_to_chat_id or message.chat_id
            return ChatChange(_address(old), _address(new))
        user = message.from_user
        # An anonymous admin writes as a bot, on behalf of the chat.
        if not user or (user.is_bot and not message.sender_chat) or not (message.text or message.effective_attachment):
            return None
        written = self._written(message, is_edit=is_edit)
        return Arrival(self._conversation(message.chat, _topic(message), user), written) if written else None

    def _tap(self, query: CallbackQuery, at: datetime) -> Arrival:
        tap, message, user = Tap.read(storable(query.data or "")), query.message, query.from_user
        if not isinstance(message, Message):  # of one that was deleted, only the chat is known
            chat = message.chat if message else Chat(user.id, Chat.PRIVATE)
            shown = message.date if message else None
            return Arrival(self._conversation(chat, None, user), Tapped(tap, at, query.id, shown=shown))
        parent = message.reply_to_message
        quoted = self._written(parent) if parent and parent.from_user == user else None
        quoted = quoted if quoted and not quoted.command else None
        event = Tapped(tap, at, query.id, str(message.message_id), message.date, quoted)
        return Arrival(self._conversation(message.chat, _topic(message), user), event)

    def _conversation(self, chat: Chat, topic: int | None, user: User) -> Conversation:
        return Conversation(
            _address(chat.id, topic),
            str(user.id),
            name=storable(f"{user.full_name} (@{user.username})" if user.username else user.full_name),
            group=storable(chat.title or "") if chat.id < 0 else None,
            has_outbox=True,
            staff_link=ticket_link(self.me.username),
            flood_limit=self.flood_limit,
        )

    def _written(self, message: Message, *, is_edit: bool = False) -> Written | None:
        """Reads a message as an event. A command to another bot in a group gives None."""
        text = _text(message)
        if command := _COMMAND.match(text):
            text, names_bot = text[command.end() :], (command[2] or "").lower() == self.me.username.lower()
            if command[2] and not names_bot and message.chat_id < 0:
                return None
        else:
            text, mentions = re.subn(rf"(?i)(?<!\w)@{re.escape(self.me.username)}\b[,:]?", "", text)
            names_bot = mentions > 0
        (parent_text, parent_date), (kind, file) = self._own_parent(message), _file(message)
        return Written(
            Content(text.strip(), kind, file and file.file_id),
            command[1].lower() if command else None,
            at=message.edit_date or message.date,
            id=str(message.message_id),
            first_written=message.date if is_edit else None,
            file_identity=file.file_unique_id if file else "",
            album=message.media_group_id,
            names_bot=names_bot,
            replies_to_bot=parent_date is not None,
            ticket=ticket_named(parent_text),
            ticket_shown=parent_date,
            rush=rush_named(parent_text),
        )

    def _own_parent(self, message: Message) -> tuple[str, datetime | None]:
        """Gives the start and the time of the bot's own message, if this one replies to one."""
        parent, origin = message.reply_to_message, message.external_reply and message.external_reply.origin
        if parent and parent.from_user and parent.from_user.id == self.me.id and not parent.forum_topic_created:
            return parent.text or parent.caption or "", parent.date
        # A message from before the group became a supergroup is in another chat, and only a quotation of it comes.
        if isinstance(origin, MessageOriginUser) and origin.sender_user.id == self.me.id:
            return message.quote.text if message.quote and message.quote.position == 0 else "", origin.date
        return "", None


def _address(chat: int, topic: int | None = None) -> Address:
    return Address(CHANNEL, str(chat), topic)


def _topic(message: Message) -> int | None:
    """Gives a message's forum topic. A plain chain of replies has a thread id too, but nothing can be sent to it."""
    return message.message_thread_id if message.is_topic_message else None


def _text(message: Message) -> str:
    """Gives the text without its formatting. So what is struck out is left out, and a link's address is added."""
    entities = (*message.entities, *message.caption_entities)
    struck = {
        place
        for entity in entities
        if entity.type == MessageEntity.STRIKETHROUGH
        for place in range(entity.offset, entity.offset + entity.length)
    }
    units = storable(message.text or message.caption or "").encode("utf-16-le")  # in which entities are measured
    kept = b"".join(units[2 * place : 2 * place + 2] for place in range(len(units) // 2) if place not in struck)
    text = kept.decode("utf-16-le", "replace")
    links = [one.url for one in entities if one.type == MessageEntity.TEXT_LINK and one.offset not in struck]
    return "\n".join([re.sub(" {2,}", " ", text) if struck else text, *map(storable, filter(None, links))]).strip()


def _file(message: Message) -> tuple[str | None, Any]:
    for kind in _FILE_KINDS:
        if file := getattr(message, kind):
            return kind, file[-1] if kind == "photo" else file
    return None, None
