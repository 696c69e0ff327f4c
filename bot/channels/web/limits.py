"""How often each address may ask, and how many questions may wait.

Counts are this process's own, so that a flood costs the database nothing.
"""

import ipaddress
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException

from knowledge_base.storage.database import Database
from nlu.models.parallel import THREADS

Result = TypeVar("Result")

_MOST_ADDRESSES = 50_000
# On two cores, half a second's work for the Q&A base, or a few seconds' if every question needs the articles.
MOST_IN_LINE = 100


class Overloaded(HTTPException):
    """A question is turned away, and may be sent again after some seconds."""

    def __init__(self, status: int, message: str, *, seconds: int) -> None:
        super().__init__(status, message, {"Retry-After": str(seconds)})


@dataclass
class QuestionQueue:
    """Questions take turns on threads that no other page needs. Call it from the event loop."""

    _threads: CapacityLimiter
    _length: int = 0

    @classmethod
    def before(cls, database: Database) -> Self:
        """A thread a core, since any more contend for the interpreter. One more makes up for waits on PostgreSQL."""
        return cls(CapacityLimiter(THREADS if database.file else THREADS + 1))

    async def run(self, work: Callable[[], Result]) -> Result:
        if self._length >= MOST_IN_LINE:
            raise Overloaded(503, "Loket is busy. Try again in a second.", seconds=1)
        self._length += 1
        try:
            return await to_thread.run_sync(work, limiter=self._threads)
        finally:
            self._length -= 1


@dataclass
class RateLimit:
    """A token bucket for each address, which holds one minute's worth. Call it from one thread."""

    per_minute: int  # 0 for no limit
    _buckets: OrderedDict[str, tuple[float, float]] = field(default_factory=OrderedDict)  # tokens left, and when

    def allows(self, address: str, now: float | None = None) -> bool:
        if not self.per_minute:
            return True
        key, now = sender_of(address), time.monotonic() if now is None else now
        tokens, then = self._buckets.pop(key, (self.per_minute, now))
        tokens = min(self.per_minute, tokens + (now - then) * self.per_minute / 60)
        self._buckets[key] = (tokens - (tokens >= 1), now)
        if len(self._buckets) > _MOST_ADDRESSES:
            self._buckets.popitem(last=False)
        return tokens >= 1


def sender_of(address: str) -> str:
    """One subscriber has a whole /64 of IPv6 addresses."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or parsed.exploded[:19])
