"""Empties the outbox: in each chat's order, within the channel's rates, and again after a passing error."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import Protocol

from bot.channels.background import LOOK_SECONDS, Store, growing_wait, repeat
from bot.channels.logs import describe
from bot.office.clock import now
from bot.tickets import linking
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.delivery.outbox import Queued
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import LEASE

logger = logging.getLogger(__name__)

_LONGEST_WAIT_SECONDS = 60
_QUIET_ATTEMPTS = 2  # a fault that has passed by then is not worth a line in the log
_KEEP_TRYING = timedelta(days=1)
_KEEP_TRYING_TAP = timedelta(minutes=1)
_STOP_SECONDS = 5


@dataclass(frozen=True)
class Sent:
    """A piece of the message arrived."""

    is_last: bool


@dataclass(frozen=True)
class Skipped:
    """The message has become needless. Nothing was sent, so the next need not wait."""


@dataclass(frozen=True)
class Postponed:
    """The service asks for a wait."""

    seconds: float


@dataclass(frozen=True)
class Moved:
    """The chat has another address."""

    to: Address


@dataclass(frozen=True)
class Undeliverable:
    """The service will never take this message."""

    cause: str
    is_chat_lost: bool = False  # nor any other for this chat
    is_muted: bool = False  # that lasts only until the bot may write there again
    advice: str = ""  # for staff, in Indonesian


@dataclass(frozen=True)
class Recorded:
    """The channel moves the message on by itself, in the transaction that ends the send."""

    record: Callable[[Transaction], None]


# An exception is a fault that may pass.
SendResult = Sent | Skipped | Postponed | Moved | Undeliverable | Recorded | Exception


class Courier(Protocol):
    """The part of a channel that draws a message and hands it to the service."""

    @property
    def per_second(self) -> int:
        """How many sends the service allows in all."""

    def gap(self, address: Address) -> float:
        """Gives the seconds that must pass between two sends to a chat."""

    async def send(self, queued: Queued) -> SendResult:
        """Sends the message's next piece."""


@dataclass
class Sender:
    """Sends one channel's queued messages. Any number of processes may run one."""

    channel: str
    courier: Courier
    store: Store
    wake: asyncio.Event
    _sending: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    _claimed: set[str] = field(default_factory=set)  # touched only inside transactions, which run in turn
    _looked: datetime = field(default_factory=now)  # when the database last answered
    _back_at: datetime = field(default_factory=lambda: now() - LEASE)  # when it came back from an outage

    async def run(self) -> None:
        """Sends until it is cancelled, and then gives the sends in flight a few seconds to finish."""
        try:
            await asyncio.gather(repeat(self._start_sends, self.wake), repeat(self._keep_claims))
        finally:
            if self._sending:  # a send that is cut off would be repeated at the next start
                await asyncio.wait(self._sending.values(), timeout=_STOP_SECONDS)
            for task in list(self._sending.values()):
                task.cancel()

    async def _start_sends(self) -> float:
        if not await self.store.read(partial(outbox.waiting, channel=self.channel)):
            self._looked = now()
            return LOOK_SECONDS
        claimed, seconds = await self.store.write(partial(self._claim, list(self._sending)))
        self._looked = now()
        for queued in claimed:
            self._sending[queued.address.chat] = asyncio.create_task(self._deliver(queued))
        return seconds

    def _claim(self, busy: list[str], transaction: Transaction) -> tuple[list[Queued], float]:
        """Claims what may be sent now, and says when to look again.

        After a database outage it waits one lease first, so that other processes can record what they sent meanwhile.
        """
        moment = now()
        if moment - self._looked > LEASE / 2:
            self._back_at = moment
        if self._back_at <= moment < self._back_at + LEASE:
            return [], LOOK_SECONDS
        claimed = outbox.claim(transaction, self.channel, moment, per_second=self.courier.per_second, busy=busy)
        self._claimed = self._claimed.intersection(busy) | {queued.address.chat for queued in claimed}
        change = outbox.next_change(transaction, moment)
        return claimed, min((change - moment).total_seconds(), LOOK_SECONDS) if change else LOOK_SECONDS

    async def _keep_claims(self) -> float:
        if self._sending:
            await self.store.write(lambda within: outbox.renew(within, self.channel, sorted(self._claimed), now()))
        return LOOK_SECONDS

    async def _deliver(self, queued: Queued) -> None:
        try:
            result = await self.courier.send(queued)
        except Exception as error:
            result = error
        try:
            await self.store.insist(partial(self._settle, queued, result))
        except Exception:
            logger.exception("Could not record the outcome of message %d", queued.id)
        finally:
            del self._sending[queued.address.chat]
            self.wake.set()

    def _settle(self, queued: Queued, result: SendResult, transaction: Transaction) -> None:
        """Records how a send went, and rests its lane."""
        self._claimed.discard(queued.address.chat)
        wait = gap = self.courier.gap(queued.address)
        age = now() - (queued.released or queued.at)
        match result:
            case Sent(is_last=True):
                outbox.remove(transaction, queued.id)
            case Sent():
                outbox.record_piece(transaction, queued)
            case Skipped():
                outbox.remove(transaction, queued.id)
                wait = 0
            case Postponed(seconds):
                outbox.count_attempt(transaction, queued.id)
                wait = max(gap, seconds)
            case Recorded(record):
                record(transaction)
            case Moved(address):
                linking.chat_moved(transaction, queued.address, address)
            case Undeliverable():
                _give_up(transaction, queued, result)
            case _ if age > (_KEEP_TRYING_TAP if queued.message.acknowledging else _KEEP_TRYING):
                _give_up(transaction, queued, Undeliverable(describe(result)))
            case _:
                outbox.count_attempt(transaction, queued.id)
                wait = growing_wait(queued.attempts, first=gap, longest=_LONGEST_WAIT_SECONDS)
                if queued.attempts == _QUIET_ATTEMPTS:
                    logger.warning("Message %d is held up, and will be tried again: %s", queued.id, describe(result))
        outbox.rest(transaction, queued.address, now(), wait)


def _give_up(transaction: Transaction, queued: Queued, refusal: Undeliverable) -> None:
    """Drops a message. A late toast, or a menu that was rewritten as it stood, is no loss."""
    if outbox.remove(transaction, queued.id) and not (queued.message.acknowledging or queued.message.replacing):
        logger.warning("Gave up on message %d: %s", queued.id, refusal.cause)
        linking.undelivered(transaction, queued, refusal.advice or refusal.cause)
        if refusal.is_chat_lost:
            linking.chat_lost(transaction, queued.address, refusal.cause, is_muted=refusal.is_muted)
