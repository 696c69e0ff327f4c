"""Reads a Telegram message into the few things that the bot goes by."""

import re
from dataclasses import dataclass
from datetime import datetime

from telegram import Message, MessageEntity, User

from bot.channels.telegram.api import Identity
from bot.tickets.asking import Words
from bot.tickets.notices import ticket_named

_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(?:\s+|$)", re.ASCII)
_FILE_KINDS = ("photo", "animation", "document", "voice", "audio", "video")  # an animation is a document too


@dataclass(frozen=True)
class Incoming:
    id: int
    at: datetime
    words: Words  # without the command or the bot's name
    command: str | None
    named: bool  # the bot is mentioned, or named in the command
    for_another_bot: bool
    replies_to_bot: bool
    ticket: int | None  # named by the bot's message that this replies to
    ticket_shown: datetime | None  # when that message was sent
    edited: bool
    album: str | None


def read_message(message: Message, me: Identity) -> Incoming:
    text = _text(message)
    command = _COMMAND.match(text)
    if command:
        text, named = text[command.end() :], (command[2] or "").lower() == me.username.lower()
    else:
        text, mentions = re.subn(rf"(?i)(?<!\w)@{re.escape(me.username)}\b[,:]?", "", text)
        named = mentions > 0
    parent = message.reply_to_message
    if not (parent and parent.from_user and parent.from_user.id == me.id) or parent.forum_topic_created:
        parent = None
    return Incoming(
        id=message.message_id,
        at=message.edit_date or message.date,
        words=Words(text.strip(), *_file(message)),
        command=command[1].lower() if command else None,
        named=named,
        for_another_bot=bool(command and command[2] and not named),
        replies_to_bot=parent is not None,
        ticket=ticket_named(parent.text or parent.caption or "") if parent else None,
        ticket_shown=parent.date if parent else None,
        edited=message.edit_date is not None,
        album=message.media_group_id,
    )


def topic_of(message: Message) -> int | None:
    """A plain chain of replies has a thread id too, but nothing can be sent to it."""
    return message.message_thread_id if message.is_topic_message else None


def name_of(user: User) -> str:
    return _storable(f"{user.full_name} (@{user.username})" if user.username else user.full_name)


def _text(message: Message) -> str:
    """The address behind a link's label would be lost with the formatting, so it is written out."""
    entities = (*message.entities, *message.caption_entities)
    links = [entity.url for entity in entities if entity.type == MessageEntity.TEXT_LINK and entity.url]
    return _storable("\n".join([message.text or message.caption or "", *links])).strip()


def _file(message: Message) -> tuple[str | None, str | None]:
    for kind in _FILE_KINDS:
        if file := getattr(message, kind):
            return kind, (file[-1] if kind == "photo" else file).file_id
    return None, None


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", " ")
