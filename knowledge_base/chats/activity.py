"""Adds up a period's exchanges, votes and tickets in the database."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import case, func, select

from knowledge_base.chats.counts import QUESTIONS, SIMULATED, UNINDEXED_SLOT, Slots, start_of
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import counts, exchanges, feedback, grades, tickets


@dataclass(frozen=True)
class Volume:
    """How many exchanges of one kind there were in one quarter of an hour."""

    slot: int
    kind: str
    simulated: bool
    count: int


@dataclass(frozen=True)
class Votes:
    """The votes on one entry's answer."""

    entry: str | None  # None for replies that were no entry's answer
    helpful: int
    unhelpful: int


@dataclass(frozen=True)
class TicketTimes:
    """When one ticket was opened, first answered and closed."""

    opened: datetime
    answered: datetime | None
    closed: datetime | None
    channel: str  # on which its question was asked
    simulated: bool


def volumes(transaction: Transaction, slots: Slots) -> list[Volume]:
    keys = (counts.c.slot, counts.c.kind, counts.c.simulated)
    query = select(*keys, func.count()).where(slots.hold(counts.c.slot)).group_by(*keys)
    return [Volume(*row) for row in transaction.execute(query)]


def students(transaction: Transaction, slots: Slots, kinds: Collection[str]) -> dict[str, int]:
    """Counts each channel's students with an exchange of these kinds, but for those who have erased their history."""
    query = (
        select(counts.c.channel, func.count(exchanges.c.student.distinct()))
        .join_from(counts, exchanges, exchanges.c.id == counts.c.exchange)
        .where(slots.hold(counts.c.slot), counts.c.kind.in_(kinds))
    )
    return dict(transaction.execute(query.group_by(counts.c.channel)).all())


def latencies(transaction: Transaction, slots: Slots) -> Counter[int]:
    """Counts how many questions took each whole number of milliseconds."""
    query = select(counts.c.ms, func.count()).where(slots.hold(counts.c.slot), counts.c.kind.in_(QUESTIONS))
    return Counter(dict(transaction.execute(query.group_by(counts.c.ms)).all()))


def answers_sent(transaction: Transaction, slots: Slots) -> Counter[str]:
    """Counts how often each entry was sent, directly or after a tap."""
    query = select(counts.c.entry, func.count()).where(slots.hold(counts.c.slot), counts.c.entry.is_not(None))
    return Counter(dict(transaction.execute(query.group_by(counts.c.entry)).all()))


def votes(transaction: Transaction, slots: Slots) -> list[Votes]:
    helpful = func.count(case((feedback.c.helpful, 1)))
    query = (
        select(counts.c.entry, helpful, func.count() - helpful)
        .join_from(feedback, counts, counts.c.exchange == feedback.c.exchange)
        .where(feedback.c.helpful.is_not(None), slots.hold(UNINDEXED_SLOT))
    )
    return [Votes(*row) for row in transaction.execute(query.group_by(counts.c.entry))]


def graded_channels(transaction: Transaction, slots: Slots) -> dict[int, str]:
    """Finds the channel of each graded exchange."""
    graded = select(grades.c.exchange).where(slots.hold(grades.c.slot))
    query = select(counts.c.exchange, counts.c.channel).where(counts.c.exchange.in_(graded))
    return dict(transaction.execute(query).all())


def first_slot(transaction: Transaction) -> int | None:
    """Finds when the first exchange was logged, even if it has since been erased."""
    first: int | None = transaction.scalar(select(func.min(counts.c.slot)))
    return first


def ticket_times(transaction: Transaction, slots: Slots) -> list[TicketTimes]:
    ticket = tickets.c
    channel = func.coalesce(counts.c.channel, ticket.channel)
    query = select(ticket.opened, ticket.answered, ticket.closed, channel, ticket.student.startswith(SIMULATED))
    query = query.outerjoin_from(tickets, counts, counts.c.exchange == ticket.exchange)
    inside = query.where(ticket.opened >= start_of(slots.first), ticket.opened < start_of(slots.end))
    return [TicketTimes(*row) for row in transaction.execute(inside)]
