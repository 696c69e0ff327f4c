"""Tells a supervisor or a load balancer whether the process lives, and whether it can take questions."""

import asyncio
import logging
import time
from dataclasses import dataclass

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from bot.answering.live_base import LiveBase
from bot.channels.background import Store
from bot.office.clock import now
from knowledge_base.content.snapshot import current_revision
from knowledge_base.storage.database import DatabaseUnavailable, Transaction
from knowledge_base.storage.leases import take_turns

logger = logging.getLogger(__name__)

_FRESH_SECONDS = 1
_PATIENCE_SECONDS = 3


def routes(live_base: LiveBase, store: Store) -> APIRouter:
    """Makes /healthz and /readyz."""
    router, probe = APIRouter(), _Probe(store)

    @router.api_route("/healthz", methods=["GET", "HEAD"])
    async def health() -> dict[str, str]:
        """Says that the process lives. The database is left out, since a restart would not bring it back."""
        return {"status": "ok"}

    @router.api_route("/readyz", methods=["GET", "HEAD"])
    async def readiness() -> JSONResponse:
        if (revision := await probe.revision()) is None:
            return JSONResponse({"status": "database unavailable"}, 503)
        failed = {"failed": list(live_base.failures)} if live_base.failures else {}
        return JSONResponse({"status": "ok", "rebuilding": live_base.cascade.revision < revision, **failed})

    return router


@dataclass
class _Probe:
    """Tries a write, as every answer needs one. Callers share a try, so the route cannot be used to load the disk."""

    store: Store
    _trying: asyncio.Task[int | None] | None = None
    _started: float = 0

    async def revision(self) -> int | None:
        if not self._trying or (self._trying.done() and time.monotonic() - self._started > _FRESH_SECONDS):
            self._trying, self._started = asyncio.create_task(self._try()), time.monotonic()
        trying = self._trying
        if not trying.done():
            await asyncio.wait([trying], timeout=_PATIENCE_SECONDS)
        return trying.result() if trying.done() else None

    async def _try(self) -> int | None:
        def write(transaction: Transaction) -> int:
            take_turns(transaction, "readiness", now())
            return current_revision(transaction)

        try:
            return await self.store.write(write)
        except DatabaseUnavailable as error:
            logger.warning("Not ready. %s", error)
            return None
