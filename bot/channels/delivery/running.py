"""Keeps a channel running on its current credentials, which an admin may change at any time."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bot.channels.background import LOOK_SECONDS, repeat

Credentials = TypeVar("Credentials")


@dataclass
class Supervisor(Generic[Credentials]):
    """Runs `serve` while there are credentials. It starts again when they change, or if it fails."""

    current: Callable[[], Awaitable[Credentials | None]]
    serve: Callable[[Credentials], Coroutine[Any, Any, None]]
    _in_use: Credentials | None = None
    _running: asyncio.Task[None] | None = None

    async def run(self) -> None:
        """Follows the credentials until it is cancelled."""
        try:
            await repeat(self._follow)
        finally:
            await self._stop()

    async def _follow(self) -> float:
        credentials = await self.current()
        if credentials != self._in_use or (self._running and self._running.done()):
            await self._stop()
            self._in_use = credentials
            if credentials:
                self._running = asyncio.create_task(self.serve(credentials))
        return LOOK_SECONDS

    async def _stop(self) -> None:
        if running := self._running:
            self._running = self._in_use = None
            running.cancel()
            await asyncio.wait([running])
            if not running.cancelled():
                running.result()
