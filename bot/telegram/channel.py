"""Runs the channel beside the web server, for as long as there is a token."""

import asyncio
from dataclasses import dataclass, field

from bot.background import LOOK_SECONDS, Store, repeat
from bot.desk import Desk
from bot.settings import Settings
from bot.telegram import status
from bot.telegram.api import Api, Identity
from bot.telegram.handling import Handler
from bot.telegram.receiving import Monitor, Poller
from bot.telegram.routing import Router
from bot.telegram.sending import Sender


@dataclass
class Channel:
    settings: Settings
    desk: Desk
    store: Store
    token: str | None = None
    received: asyncio.Event = field(default_factory=asyncio.Event)
    _running: asyncio.Task[None] | None = None

    async def run(self) -> None:
        try:
            await repeat(self._follow_token)
        finally:
            await self._stop()

    async def _follow_token(self) -> float:
        fixed = self.settings.telegram_token
        token = fixed.get_secret_value() if fixed else await self.store.read(status.stored_token)
        if token != self.token or (self._running and self._running.done()):
            await self._stop()
            self.token = token
            if token:
                self._running = asyncio.create_task(self._serve(token))
        return LOOK_SECONDS

    async def _stop(self) -> None:
        if running := self._running:
            self._running = self.token = None
            running.cancel()
            await asyncio.wait([running])
            if not running.cancelled():
                running.result()

    async def _serve(self, token: str) -> None:
        api, monitor, answered = Api(token, self.settings.telegram_api_url), Monitor(self.store), asyncio.Event()
        try:
            router = Router(self.desk, await _identify(api, monitor))
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(Poller(api, self.store, monitor, self.received).run())
                tasks.create_task(Handler(router, self.store, self.received, answered).run())
                tasks.create_task(Sender(api, self.store, self.settings.telegram_speed, answered).run())
        finally:
            await api.disconnect()


async def _identify(api: Api, monitor: Monitor) -> Identity:
    """Waits for as long as Telegram is down."""
    found: list[Identity] = []

    async def ask() -> float:
        found.append(await api.identify())
        return 0

    while not found:
        await asyncio.sleep(await monitor.attempt(ask))
    monitor.username = found[0].username
    return found[0]
