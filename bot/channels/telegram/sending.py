"""Emptying the outbox: in each chat's order, within Telegram's rates, and again after a passing error."""

import asyncio
import logging
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from telegram import InputFile
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.channels.background import LOOK_SECONDS, Store, growing_wait, repeat
from bot.channels.telegram.api import Api, describe, seconds_asked
from bot.channels.telegram.chat import ANSWER_TAP, SEND_ATTACHMENT
from bot.office.clock import now
from bot.tickets import linking
from knowledge_base.content.attachments import load_attachment
from knowledge_base.delivery import outbox
from knowledge_base.delivery.outbox import Outgoing
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import LEASE

logger = logging.getLogger(__name__)

# Telegram's limits: one message a second to a chat, twenty a minute to a group, thirty a second in all.
_CHAT_GAP_SECONDS = 1.0
_GROUP_GAP_SECONDS = 3.0
_PER_SECOND = 30

_LONGEST_WAIT_SECONDS = 60
_QUIET_ATTEMPTS = 2  # a fault that has passed by then is not worth a line in the log
_KEEP_TRYING = timedelta(days=1)
_KEEP_TRYING_TAP = timedelta(minutes=1)
_STOP_SECONDS = 5


@dataclass
class Sender:
    api: Api
    store: Store
    speed: float
    wake: asyncio.Event
    _sending: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    _claimed: set[str] = field(default_factory=set)  # touched only inside transactions, which run in turn
    _uploaded: dict[str, tuple[str, str]] = field(default_factory=dict)  # attachment -> its kind and Telegram's id
    _looked: datetime = field(default_factory=now)  # when the database last answered
    _back_at: datetime = field(default_factory=lambda: now() - LEASE)  # when it came back from an absence

    async def run(self) -> None:
        try:
            await asyncio.gather(repeat(self._start_sends, self.wake), repeat(self._keep_claims))
        finally:
            if self._sending:  # a send that is cut off would be repeated at the next start
                await asyncio.wait(self._sending.values(), timeout=_STOP_SECONDS)
            for task in list(self._sending.values()):
                task.cancel()

    async def _start_sends(self) -> float:
        if not await self.store.read(outbox.waiting):
            self._looked = now()
            return LOOK_SECONDS
        messages, seconds = await self.store.write(partial(self._claim, list(self._sending)))
        self._looked = now()
        for message in messages:
            self._sending[message.lane] = asyncio.create_task(self._deliver(message))
        return seconds

    def _claim(self, busy: list[str], transaction: Transaction) -> tuple[list[Outgoing], float]:
        """Claims lapse while the database is away. Their holders get time to record what they sent meanwhile."""
        moment = now()
        if moment - self._looked > LEASE / 2:
            self._back_at = moment
        if self._back_at <= moment < self._back_at + LEASE:
            return [], LOOK_SECONDS
        messages = outbox.claim(transaction, moment, per_second=max(1, int(_PER_SECOND * self.speed)), busy=busy)
        self._claimed = self._claimed.intersection(busy) | {message.lane for message in messages}
        change = outbox.next_change(transaction, moment)
        return messages, min((change - moment).total_seconds(), LOOK_SECONDS) if change else LOOK_SECONDS

    async def _keep_claims(self) -> float:
        if self._sending:
            await self.store.write(lambda transaction: outbox.renew(transaction, sorted(self._claimed), now()))
        return LOOK_SECONDS

    async def _deliver(self, message: Outgoing) -> None:
        failure = None
        try:
            await self._send(message)
        except Exception as error:
            failure = error
        try:
            await self.store.insist(partial(self._settle, message, failure))
        except Exception:
            logger.exception("Could not record the outcome of message %d", message.id)
        finally:
            del self._sending[message.lane]
            self.wake.set()

    async def _send(self, message: Outgoing) -> None:
        if message.method == ANSWER_TAP:
            await self.api.call(message.method, message.content)
        elif message.method == SEND_ATTACHMENT:
            await self._send_attachment(message)
        else:
            await self.api.call(message.method, {"chat_id": int(message.lane), **message.content})

    async def _send_attachment(self, message: Outgoing) -> None:
        """Uploads a file once, and sends Telegram's id for it from then on."""
        content = {"chat_id": int(message.lane), **message.content}
        id = content.pop("attachment")

        async def send(kind: str, file: str | InputFile) -> None:
            sent = (await self.api.call(f"send{kind.title()}", {**content, kind: file}, seconds=60)).get(kind)
            if sent:
                self._uploaded[id] = kind, (sent[-1] if kind == "photo" else sent)["file_id"]

        if id in self._uploaded:
            return await send(*self._uploaded[id])
        attachment = await self.store.read(lambda transaction: load_attachment(transaction, id))
        if attachment is None:
            raise BadRequest("The attachment is gone")
        upload = InputFile(attachment.content, attachment.name)
        if attachment.media_type.startswith("image/"):
            try:
                return await send("photo", upload)
            except BadRequest:
                logger.info("Telegram does not take %s as a photo, so it goes as a file", attachment.name)
        return await send("document", upload)

    def _settle(self, message: Outgoing, failure: Exception | None, transaction: Transaction) -> None:
        self._claimed.discard(message.lane)
        wait = 0.0
        patience = _KEEP_TRYING_TAP if message.method == ANSWER_TAP else _KEEP_TRYING
        if failure is None:
            outbox.remove(transaction, message.id)
        elif isinstance(failure, ChatMigrated):
            linking.chat_moved(transaction, int(message.lane), failure.new_chat_id)
        elif isinstance(failure, RetryAfter):
            wait = seconds_asked(failure)
        elif isinstance(failure, BadRequest | Forbidden) or now() - message.at > patience:
            _give_up(transaction, message, failure)
        else:
            outbox.count_attempt(transaction, message.id)
            wait = growing_wait(message.attempts, first=1, longest=_LONGEST_WAIT_SECONDS) / self.speed
            if message.attempts == _QUIET_ATTEMPTS or not isinstance(failure, TelegramError):
                logger.warning("Message %d is held up, and will be tried again: %s", message.id, describe(failure))
        gap = _GROUP_GAP_SECONDS if message.lane.startswith("-") else _CHAT_GAP_SECONDS
        outbox.rest(transaction, message.lane, now(), max(wait, gap / self.speed))


def _give_up(transaction: Transaction, message: Outgoing, failure: Exception) -> None:
    if outbox.remove(transaction, message.id) and message.method.startswith(("send", SEND_ATTACHMENT)):
        logger.warning("Gave up on message %d: %s", message.id, describe(failure))
        linking.undelivered(transaction, message, describe(failure))
        if isinstance(failure, Forbidden) or "chat not found" in str(failure).lower():
            linking.chat_lost(transaction, int(message.lane))
