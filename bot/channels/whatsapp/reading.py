"""Reads a student's WhatsApp message into the core's events."""

from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import BaseModel

from bot.channels.delivery.files import WHATSAPP_FILE
from bot.channels.delivery.turns import Arrival
from bot.channels.whatsapp.account import CHANNEL
from bot.channels.whatsapp.payloads import Media, MessageContents, StudentMessage
from bot.conversation.events import Conversation, Event, Tapped, Written
from bot.tickets.student_side import Content
from knowledge_base.delivery.inbox import Received
from knowledge_base.delivery.messages import Address, Tap, Verb

_TOWARDS_STAFF = (Verb.ASK_STAFF, Verb.UNHELPFUL, Verb.NONE_FIT)
_BARE_COMMANDS = ("menu", "bantuan")  # WhatsApp lists no commands, so students type these with no slash


class Update(BaseModel):
    """A message as it waits in the inbox."""

    user: str
    name: str = ""
    ticket: int | None = None  # that the message which it quotes was about
    message: StudentMessage


@dataclass(frozen=True)
class WhatsAppReader:
    """Reads the updates of one number."""

    flood_limit: int

    def read(self, received: Received) -> Arrival:
        update = Update.model_validate(received.content)
        address = Address(CHANNEL, update.user)
        conversation = Conversation(address, update.user, update.name, has_outbox=True, flood_limit=self.flood_limit)
        return Arrival(conversation, _event(update))

    def sender_of(self, received: Received) -> Arrival:
        """Reads the update as `read` does, since only updates that can be read are stored."""
        return self.read(received)


def with_file(tap: Tap, content: Content) -> Tap:
    """Makes a button that leads to staff carry the student's file, since a tap brings back only the button's id."""
    is_needed = content.file_id and tap.verb in _TOWARDS_STAFF
    return replace(tap, key=f"{content.file_kind} {content.file_id}") if is_needed else tap


def _event(update: Update) -> Event:
    message = update.message
    if message.type in ("interactive", "button"):
        chosen = message.interactive.button_reply or message.interactive.list_reply
        return _tapped(Tap.read(chosen.id if chosen else message.button.payload), message.id, message.timestamp)
    written = _written(message.edit.message if message.edit else message)
    word = written.content.text.casefold().rstrip(".!?")
    if word in _BARE_COMMANDS and not (written.command or written.content.file_id or update.ticket):
        written = Written.typed(f"/{word}")
    written = replace(written, at=message.timestamp, id=message.id, ticket=update.ticket)
    if message.edit:  # WhatsApp lets a message be edited only in its first minutes
        return replace(written, id=message.edit.original_message_id, first_written=message.timestamp)
    return written


def _tapped(tap: Tap | None, id: str, at: datetime) -> Tapped:
    kind, _, file_id = tap.key.partition(" ") if tap and tap.verb in _TOWARDS_STAFF else ("", "", "")
    has_file = file_id.startswith(WHATSAPP_FILE) and kind in ("photo", "document", "voice", "audio", "video")
    return Tapped(tap, at, id, quoted=Written(Content("", kind, file_id)) if has_file else None)


def _written(message: MessageContents) -> Written:
    """Reads a message as an event. A location, a contact or an unknown type reads as a message with no words."""
    kind, file = _file(message)
    if file is None:
        return Written.typed(message.text.body.strip())
    written = Written.typed(file.caption.strip())
    content = Content(written.content.text, kind, WHATSAPP_FILE + file.id)
    return replace(written, content=content, file_identity=file.sha256 or file.id)


def _file(message: MessageContents) -> tuple[str | None, Media | None]:
    sound = "voice" if message.audio and message.audio.voice else "audio"
    files = {"photo": message.image, "document": message.document, sound: message.audio, "video": message.video}
    return next(((kind, file) for kind, file in files.items() if file), (None, None))
