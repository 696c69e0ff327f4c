"""Hands queued messages to Telegram, and says what its errors mean for them."""

import logging
import re
from dataclasses import dataclass, field, replace

from telegram import InputFile
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter

from bot.channels.background import Store
from bot.channels.delivery.sending import Moved, Postponed, Result, Sent, Undeliverable
from bot.channels.logs import describe
from bot.channels.telegram.api import Api, seconds_asked
from bot.channels.telegram.drawing import destination, draw
from bot.office import staff_texts
from knowledge_base.content.article_files import load_shared_file
from knowledge_base.content.attachments import load_attachment
from knowledge_base.delivery.messages import Address
from knowledge_base.delivery.outbox import Queued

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

    api: Api
    store: Store
    speed: float
    _uploaded: dict[str, tuple[str, str]] = field(default_factory=dict)  # attachment -> its kind and Telegram's id

    @property
    def per_second(self) -> int:
        return max(1, int(_PER_SECOND * self.speed))

    def gap(self, address: Address) -> float:
        return (_GROUP_GAP_SECONDS if address.chat.startswith("-") else _CHAT_GAP_SECONDS) / self.speed

    async def send(self, queued: Queued) -> Result:
        address, attachment, piece = queued.address, queued.message.attachment, queued.pieces_sent
        calls = draw(address, queued.message)
        try:
            if piece < len(calls):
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

    async def _send_attachment(self, address: Address, id: str) -> None:
        """Uploads a file once, and sends Telegram's id for it from then on."""

        async def send(kind: str, file: str | InputFile) -> None:
            message = await self.api.call(f"send{kind.title()}", {**destination(address), kind: file}, seconds=60)
            if sent := message.get(kind):
                self._uploaded[id] = kind, (sent[-1] if kind == "photo" else sent)["file_id"]

        if id in self._uploaded:
            return await send(*self._uploaded[id])
        attachment = await self.store.read(lambda within: load_attachment(within, id) or load_shared_file(within, id))
        if attachment is None:
            raise BadRequest("The attachment is gone")
        upload = InputFile(attachment.content, attachment.name)
        if attachment.media_type.startswith("image/"):
            try:
                return await send("photo", upload)
            except BadRequest:
                logger.info("Telegram does not take %s as a photo, so it goes as a file", attachment.name)
        return await send("document", upload)
