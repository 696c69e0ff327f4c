"""Limits how often each student and each address may ask, and how many questions may wait.

Counts are this process's own, so that a flood costs the database nothing.
"""

import ipaddress
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Self, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request

from knowledge_base.storage.database import Database
from nlu.models.parallel import THREADS

Result = TypeVar("Result")

_MOST_SENDERS = 50_000
STUDENTS_AT_ONCE = 25  # how many students' allowances one address has, since a whole campus may be behind it
# On two cores, under a second's work for the Q&A base, or a few seconds' if every question needs the articles.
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
    def for_database(cls, database: Database) -> Self:
        """Makes a queue with a thread for each core.

        More would contend for the interpreter, but one extra makes up for waits on PostgreSQL.
        """
        return cls(CapacityLimiter(THREADS if database.file else THREADS + 1))

    async def run(self, work: Callable[[], Result]) -> Result:
        """Runs `work` when its turn comes, or raises `Overloaded` if too many are waiting."""
        if self._length >= MOST_IN_LINE:
            raise Overloaded(503, "Loket is busy. Try again in a second.", seconds=1)
        self._length += 1
        try:
            return await to_thread.run_sync(work, limiter=self._threads)
        finally:
            self._length -= 1


@dataclass
class RateLimit:
    """A token bucket for each sender, which holds one minute's worth. Call it from one thread."""

    per_minute: int  # 0 for no limit
    _buckets: OrderedDict[Hashable, tuple[float, float]] = field(default_factory=OrderedDict)  # tokens left, and when

    def allows(self, sender: Hashable, now: float | None = None) -> bool:
        """Counts a request, and says whether it is within the sender's limit."""
        if not self.per_minute:
            return True
        now = time.monotonic() if now is None else now
        tokens, then = self._buckets.pop(sender, (self.per_minute, now))
        tokens = min(self.per_minute, tokens + (now - then) * self.per_minute / 60)
        self._buckets[sender] = (tokens - (tokens >= 1), now)
        if len(self._buckets) > _MOST_SENDERS:
            self._buckets.popitem(last=False)
        return tokens >= 1


@dataclass(frozen=True)
class SharedAddressLimit:
    """Limits each student at an address, and the address too, since a client can pose as any number of students."""

    _each: RateLimit
    _together: RateLimit

    @classmethod
    def of(cls, per_minute: int) -> Self:
        return cls(RateLimit(per_minute), RateLimit(per_minute * STUDENTS_AT_ONCE))

    def admit(self, network: str, student: str) -> None:
        """Raises past either limit. What one student is refused costs the others nothing."""
        if not (self._each.allows(hash((network, student))) and self._together.allows(network)):
            raise Overloaded(429, "Too many requests from this conversation or address. Wait a minute.", seconds=60)


def network_of(request: Request) -> str:
    """Gives the subscriber that a request came from. One has a whole /64 of IPv6 addresses."""
    address = request.client.host if request.client else ""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or parsed.exploded[:19])
