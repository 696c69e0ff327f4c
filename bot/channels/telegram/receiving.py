"""Gets updates into the inbox. Telegram hears that Loket has one only after it is committed."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.channels.background import LOOK_SECONDS, Store, growing_wait, repeat
from bot.channels.logs import describe
from bot.channels.telegram import status
from bot.channels.telegram.api import CHANNEL, TIMEOUT_SECONDS, TelegramApi, seconds_asked
from bot.channels.telegram.status import REPORT_EVERY, ConnectionState
from bot.office.clock import now
from knowledge_base.delivery import inbox
from knowledge_base.delivery.messages import Address
from knowledge_base.storage import leases
from knowledge_base.storage.database import Transaction

logger = logging.getLogger(__name__)

KINDS = ["message", "edited_message", "callback_query", "my_chat_member"]
_POLL_SECONDS = 25
ADVICE = {
    ConnectionState.WORKING: "connected.",
    ConnectionState.UNREACHABLE: "out of reach, and being tried again.",
    ConnectionState.CONFLICT: "another program takes this bot's updates. Stop it, or give each its own bot.",
    ConnectionState.TOKEN_REFUSED: "the token is refused. Get a new one from @BotFather.",
    ConnectionState.WEBHOOK_FAILING: "the webhook does not work. Check LOKET_TELEGRAM_WEBHOOK_URL and the proxy.",
}


def store_updates(transaction: Transaction, token: str, updates: Sequence[dict[str, Any]]) -> None:
    """Puts updates in the inbox. One that was stored before is ignored."""
    bot = token.rpartition(":")[0]  # the public half. Two bots' updates may have the same number.
    for update in updates:
        inbox.receive(transaction, f"{bot}:{update['update_id']}", Address(CHANNEL, _chat_of(update)), update, now())


def _chat_of(update: dict[str, Any]) -> str:
    for event in update.values():
        match event:
            case {"chat": {"id": int(chat)}} | {"message": {"chat": {"id": int(chat)}}}:
                return str(chat)
    return ""


@dataclass
class HealthReporter:
    """Turns the outcome of calls into the channel's health, one log line for each change, and a time to wait."""

    store: Store
    username: str = ""
    _state: ConnectionState = ConnectionState.OFF
    _reported: datetime = field(default_factory=now)
    _failures: int = 0

    async def attempt(self, step: Callable[[], Awaitable[float]]) -> float:
        """Runs a step, and returns the seconds to wait before the next: the step's own, or more after a failure."""
        try:
            seconds = await step()
        except RetryAfter as error:
            return seconds_asked(error)
        except TelegramError as error:
            kinds = {InvalidToken: ConnectionState.TOKEN_REFUSED, Conflict: ConnectionState.CONFLICT}
            await self.note(kinds.get(type(error), ConnectionState.UNREACHABLE), describe(error))
            self._failures += 1
            return growing_wait(self._failures, first=0.25, longest=10)
        self._failures = 0
        return seconds

    async def note(self, state: ConnectionState, detail: str = "") -> None:
        """Stores the state if it has changed or is due to be confirmed, and logs any change."""
        if state is self._state and now() - self._reported < REPORT_EVERY / 2:
            return
        # Before the log says so, since whoever reads it may run `loket telegram link` at once.
        await self.store.write(lambda transaction: status.report(transaction, state, detail, self.username))
        if state is not self._state:
            level = logging.INFO if state is ConnectionState.WORKING else logging.WARNING
            bot = f" (@{self.username})" if self.username else ""
            logger.log(level, "Telegram%s: %s", bot, f"{ADVICE[state]} {detail}".strip())
        self._state, self._reported = state, now()


@dataclass
class Poller:
    """Fetches updates by long polling, in whichever process holds the lease."""

    api: TelegramApi
    store: Store
    reporter: HealthReporter
    received: asyncio.Event
    _holder: str = field(default_factory=lambda: uuid.uuid4().hex)
    _leading: asyncio.Event = field(default_factory=asyncio.Event)
    _started: bool = False
    _offset: int | None = None

    async def run(self) -> None:
        await asyncio.gather(repeat(self._keep_lease), repeat(partial(self.reporter.attempt, self._poll)))

    async def _keep_lease(self) -> float:
        if await self.store.write(lambda transaction: leases.hold(transaction, "poller", self._holder, now())):
            self._leading.set()
            return leases.LEASE.total_seconds() / 2
        self._leading.clear()
        return LOOK_SECONDS / 2

    async def _poll(self) -> float:
        await self._leading.wait()
        if not self._started:
            await self.api.call("deleteWebhook", {})
            await self.reporter.note(ConnectionState.WORKING)
            self._started = True
        request = {"offset": self._offset, "timeout": _POLL_SECONDS, "allowed_updates": KINDS}
        updates = await self.api.call("getUpdates", request, seconds=_POLL_SECONDS + TIMEOUT_SECONDS)
        if updates:
            await self.store.write(lambda transaction: store_updates(transaction, self.api.token, updates))
            self.received.set()
        # Once all is confirmed the offset is dropped: after a quiet week, Telegram numbers afresh, maybe lower.
        self._offset = updates[-1]["update_id"] + 1 if updates else None
        await self.reporter.note(ConnectionState.WORKING)
        return 0 if updates else 0.05
