"""Hands queued messages to Telegram, and says what its errors mean for them."""

import logging
import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from telegram import InputFile
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter

from bot.channels.background import Store
from bot.channels.delivery.files import FETCH_ATTEMPTS, WHATSAPP_FILE, Fetch, FileUnavailable, stored_file
from bot.channels.delivery.sending import Moved, Postponed, SendResult, Sent, Undeliverable
from bot.channels.logs import describe
from bot.channels.telegram.api import TelegramApi, seconds_asked
from bot.channels.telegram.drawing import destination, draw
from bot.office import staff_texts
from knowledge_base.delivery.messages import Address
from knowledge_base.delivery.outbox import Queued
from knowledge_base.markup import plain_text
from knowledge_base.records import Attachment

logger = logging.getLogger(__name__)

# Telegram's limits: one message a second to a chat, twenty a minute to a group, thirty a second in all.
_CHAT_GAP_SECONDS = 1.0
_GROUP_GAP_SECONDS = 3.0
_PER_SECOND = 30

# These come as 400, like a fault in the message itself, and only their wording tells them apart.
_TOPIC_IS_GONE = re.compile(r"(?i)thread not found|topic.(?:closed|deleted)")
_CHAT_IS_GONE = re.compile(r"(?i)chat not found")
_MUTED = re.compile(r"(?i)rights to send (?:text|a )|write.forbidden|chat.restricted|topic.closed")


@dataclass
class TelegramCourier:
    """Sends one bot's messages, at `speed` times Telegram's published rates."""

    api: TelegramApi
    store: Store
    speed: float
    fetch: Fetch
    _uploaded: dict[str, tuple[str, str]] = field(default_factory=dict)  # attachment -> its kind and Telegram's id

    @property
    def per_second(self) -> int:
        return max(1, int(_PER_SECOND * self.speed))

    def gap(self, address: Address) -> float:
        return (_GROUP_GAP_SECONDS if address.chat.startswith("-") else _CHAT_GAP_SECONDS) / self.speed

    async def send(self, queued: Queued) -> SendResult:
        address, attachment, piece = queued.address, queued.message.attachment, queued.pieces_sent
        calls = draw(address, queued.message)
        try:
            if (queued.message.file_id or "").startswith(WHATSAPP_FILE):
                await self._pass_on_file(queued)
            elif piece < len(calls):
                await self.api.call(calls[piece].method, calls[piece].parameters)
            elif attachment:
                await self._send_attachment(address, attachment)
        except ChatMigrated as error:
            return Moved(replace(address, chat=str(error.new_chat_id)))
        except RetryAfter as error:
            return Postponed(seconds_asked(error))
        except (BadRequest, Forbidden) as error:
            if address.topic and _TOPIC_IS_GONE.search(error.message):
                return Moved(replace(address, topic=None))
            is_muted = bool(_MUTED.search(error.message))
            is_lost = is_muted or isinstance(error, Forbidden) or bool(_CHAT_IS_GONE.search(error.message))
            advice = staff_texts.MAYBE_BLOCKED.format(cause=describe(error)) if is_lost else ""
            return Undeliverable(describe(error), is_lost, is_muted, advice)
        return Sent(is_last=piece + 1 >= len(calls) + bool(attachment))

    async def _pass_on_file(self, queued: Queued) -> None:
        """Brings a student's file over from WhatsApp, or says in its place that it cannot be had."""
        place, message = destination(queued.address), queued.message
        try:
            file = await self.fetch(message.file_id or "")
        except FileUnavailable as error:
            if error.may_pass and queued.attempts + 1 < FETCH_ATTEMPTS:
                raise
            logger.warning("Could not fetch a ticket's file. %s", error)
            await self.api.call("sendMessage", place | {"text": message.heading + staff_texts.FILE_UNAVAILABLE})
        else:
            await self._upload(place | {"caption": message.heading + plain_text(message.spans)}, file)

    async def _send_attachment(self, address: Address, id: str) -> None:
        """Uploads a file once, and sends Telegram's id for it from then on."""
        if id in self._uploaded:
            await self._send_file(destination(address), *self._uploaded[id])
            return
        if (attachment := await self.store.read(partial(stored_file, id=id))) is None:
            raise BadRequest("The attachment is gone")
        if uploaded := await self._upload(destination(address), attachment):
            self._uploaded[id] = uploaded

    async def _upload(self, parameters: dict[str, Any], file: Attachment) -> tuple[str, str] | None:
        upload = InputFile(file.content, file.name)
        if file.media_type.startswith("image/"):
            try:
                return await self._send_file(parameters, "photo", upload)
            except BadRequest:
                logger.info("Telegram does not take %s as a photo, so it goes as a file", file.name)
        return await self._send_file(parameters, "document", upload)

    async def _send_file(self, parameters: dict[str, Any], kind: str, file: str | InputFile) -> tuple[str, str] | None:
        """Sends a file, and returns its kind and Telegram's id for it."""
        sent = (await self.api.call(f"send{kind.title()}", {**parameters, kind: file}, seconds=60)).get(kind)
        return (kind, (sent[-1] if kind == "photo" else sent)["file_id"]) if sent else None
