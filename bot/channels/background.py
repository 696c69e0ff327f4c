"""Helps the server's background loops to reach the database, to repeat a step, and to wait after a failure."""

import asyncio
import logging
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from typing import NoReturn, TypeVar

from knowledge_base.storage.database import Database, DatabaseUnavailable, Transaction

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

LOOK_SECONDS = 1.0  # how soon a loop notices what another process has written
_AFTER_FAULT_SECONDS = 2.0
_INSIST_SECONDS = 0.5  # what waits to be written would be lost with the process


def growing_wait(failures: int, *, first: float, longest: float) -> float:
    """Gives a wait that doubles with each failure. The power is capped too, or a long outage would overflow it."""
    return min(first * 2.0 ** min(failures, 20), longest)


@dataclass(frozen=True)
class Store:
    """Runs transactions off the event loop and in turn, which is far quicker than contending for SQLite's lock."""

    database: Database
    _thread: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1, "store"))

    async def read(self, work: Callable[[Transaction], Result]) -> Result:
        """Calls `work` in a reading transaction, and returns its result."""
        return await self._run(self.database.read, work)

    async def write(self, work: Callable[[Transaction], Result]) -> Result:
        """Calls `work` in a writing transaction, and returns its result once that has committed."""
        return await self._run(self.database.write, work)

    async def insist(self, work: Callable[[Transaction], Result]) -> Result:
        """Writes, and tries again for as long as the database is unavailable."""
        while True:
            try:
                return await self.write(work)
            except DatabaseUnavailable as error:
                logger.warning("%s Trying again.", error)
                await asyncio.sleep(_INSIST_SECONDS)

    def close(self) -> None:
        self._thread.shutdown()

    async def _run(
        self, begin: Callable[[], AbstractContextManager[Transaction]], work: Callable[[Transaction], Result]
    ) -> Result:
        def run() -> Result:
            with begin() as transaction:
                return work(transaction)

        return await asyncio.get_running_loop().run_in_executor(self._thread, run)


def exit_after(seconds: float) -> None:
    """Ends the process if it is still there by then, since a thread cannot be cancelled and may be waiting for a lock.

    What it has not committed is undone whole, as after a kill.
    """

    def leave() -> None:
        logger.warning("Stopped, without waiting for work that was still under way")
        os._exit(0)

    timer = threading.Timer(seconds, leave)
    timer.daemon = True
    timer.start()


async def repeat(step: Callable[[], Awaitable[float]], wake: asyncio.Event | None = None) -> NoReturn:
    """Runs `step` for ever, whatever it raises. It returns the seconds until its next run, which `wake` cuts short."""
    wake = wake or asyncio.Event()
    while True:
        wake.clear()
        try:
            seconds = await step()
        except DatabaseUnavailable as error:
            logger.warning("%s Trying again.", error)
            seconds = _AFTER_FAULT_SECONDS
        except Exception as error:
            logger.exception("Trying again after: %s", error)
            seconds = _AFTER_FAULT_SECONDS
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await wake.wait()
