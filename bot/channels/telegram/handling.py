"""Emptying the inbox: chats side by side, each chat's updates in turn, and each update exactly once."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from bot.channels.background import LOOK_SECONDS, Store, repeat
from bot.channels.telegram.routing import Action, Router, nothing
from bot.office.clock import now
from knowledge_base.delivery import inbox
from knowledge_base.delivery.inbox import Received
from knowledge_base.storage.database import DatabaseUnavailable, Transaction

logger = logging.getLogger(__name__)

_CHATS_AT_ONCE = 32  # far more than the cores, so that a quick answer never queues behind slow searches


@dataclass
class Handler:
    router: Router
    store: Store
    wake: asyncio.Event
    answered: asyncio.Event
    _handling: dict[int, asyncio.Task[None]] = field(default_factory=dict)
    _threads: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(_CHATS_AT_ONCE, "answer"))

    async def run(self) -> None:
        try:
            await repeat(self._start_updates, self.wake)
        finally:
            for task in list(self._handling.values()):
                task.cancel()
            self._threads.shutdown(wait=False, cancel_futures=True)

    async def _start_updates(self) -> float:
        busy = list(self._handling)
        if len(busy) < _CHATS_AT_ONCE and await self.store.read(inbox.waiting) > len(busy):
            room = _CHATS_AT_ONCE - len(busy)
            for update in await self.store.write(lambda within: inbox.claim(within, now(), limit=room, busy=busy)):
                self._handling[update.id] = asyncio.create_task(self._handle(update))
        return LOOK_SECONDS

    async def _handle(self, update: Received) -> None:
        try:
            for plan in (self.router.plan, self.router.apology, lambda _update: nothing):
                if await self._carry_out(plan, update):
                    break
        except DatabaseUnavailable as error:
            logger.warning("%s Update %d stays in the inbox.", error, update.id)
        finally:
            del self._handling[update.id]
            self.wake.set()
            self.answered.set()

    async def _carry_out(self, plan: Callable[[Received], Action], update: Received) -> bool:
        try:
            action = await asyncio.get_running_loop().run_in_executor(self._threads, plan, update)
            await self.store.write(partial(_commit, update, action))
        except DatabaseUnavailable:
            raise
        except Exception:
            logger.exception("Could not handle update %d", update.id)
            return False
        return True


def _commit(update: Received, action: Action, transaction: Transaction) -> None:
    """The log's rows, the outbox's rows and the update's removal stand or fall together."""
    if inbox.finish(transaction, update.id):
        action(transaction)
