"""Sums up waiting times: the bot's, and those of tickets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate
from math import ceil
from typing import Self

from bot.office.hours import Office
from knowledge_base.chats.activity import TicketTimes

MS_BANDS = (10, 25, 50, 100, 250, 500, 1000)
_MINUTE = timedelta(minutes=1)
_MINUTE_BANDS = (15, 60, 240, 1440, 4320)


@dataclass(frozen=True)
class Distribution:
    """The median, 95th percentile and histogram of some waiting times."""

    count: int
    median: int | None
    p95: int | None
    limits: tuple[int, ...]
    bands: list[int]  # how many lie below each limit and not below the one before; the last holds the rest

    @classmethod
    def of(cls, values: Counter[int], limits: tuple[int, ...]) -> Self:
        bands, total = [0] * (len(limits) + 1), values.total()
        for value, count in values.items():
            bands[sum(value >= limit for limit in limits)] += count
        return cls(total, _at_rank(values, 0.5 * total), _at_rank(values, 0.95 * total), limits, bands)


@dataclass(frozen=True)
class TicketWait:
    """How long one ticket waited for its first reply, if it has had one."""

    channel: str
    unit: str | None
    minutes: int | None
    open_minutes: int | None  # those in which the office was open
    is_waiting: bool

    @classmethod
    def of(cls, ticket: TicketTimes, office: Office) -> Self:
        if not ticket.answered:
            return cls(ticket.channel, ticket.unit, None, None, is_waiting=not ticket.closed)
        by_the_clock, while_open = ticket.answered - ticket.opened, office.open_time(ticket.opened, ticket.answered)
        minutes = round(by_the_clock / _MINUTE), round(while_open / _MINUTE)
        return cls(ticket.channel, ticket.unit, *minutes, is_waiting=False)


@dataclass(frozen=True)
class TicketCounts:
    """Counts a period's tickets. One is answered once a reply has gone out, unless the chat service refused it."""

    opened: int
    answered: int
    unanswered: int  # whether still waiting, or closed with no reply
    waiting: int
    minutes_to_first_reply: Distribution  # of the answered alone

    @classmethod
    def of(cls, tickets: Sequence[TicketWait]) -> Self:
        waits = Counter(one.minutes for one in tickets if one.minutes is not None)
        answered, waiting = waits.total(), sum(one.is_waiting for one in tickets)
        return cls(len(tickets), answered, len(tickets) - answered, waiting, Distribution.of(waits, _MINUTE_BANDS))


def median_wait(waits: Sequence[int | None]) -> int | None:
    """Gives the time within which half of all tickets were answered, or None while fewer than half are.

    An unanswered ticket, given as None, ranks as the longest wait, so that ignoring the hard ones cannot shorten it.
    """
    return _at_rank(Counter(wait for wait in waits if wait is not None), len(waits) / 2)


def _at_rank(values: Counter[int], rank: float) -> int | None:
    """Finds the smallest value that at least `rank` of them do not exceed."""
    ordered = sorted(values)
    running = accumulate(values[value] for value in ordered)
    return next((value for value, seen in zip(ordered, running, strict=True) if seen >= ceil(rank)), None)
