"""Adds up a period's exchanges, votes and tickets in the database."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import case, func, select

from knowledge_base.chats.chat_log import IS_CONFIDENTIAL
from knowledge_base.chats.counts import QUESTIONS, SIMULATED, UNINDEXED_SLOT, Slots, start_of
from knowledge_base.chats.review_queue import BestMatch
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import counts, exchanges, feedback, tickets


@dataclass(frozen=True)
class Volume:
    """How many exchanges of one kind there were on one channel in one quarter of an hour."""

    slot: int
    kind: str
    simulated: bool
    channel: str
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
    simulated: bool


def volumes(transaction: Transaction, slots: Slots) -> list[Volume]:
    keys = (counts.c.slot, counts.c.kind, counts.c.simulated, counts.c.channel)
    query = select(*keys, func.count()).where(slots.hold(counts.c.slot)).group_by(*keys)
    return [Volume(*row) for row in transaction.execute(query)]


def students(transaction: Transaction, slots: Slots, kinds: Collection[str]) -> int:
    """Counts the different students with an exchange of these kinds, but for those who have erased their history."""
    counted = select(counts.c.exchange).where(slots.hold(counts.c.slot), counts.c.kind.in_(kinds))
    query = select(func.count(exchanges.c.student.distinct())).where(exchanges.c.id.in_(counted))
    return transaction.execute(query).scalar_one()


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


def missed_questions(transaction: Transaction, slots: Slots, *, limit: int) -> list[BestMatch]:
    """Lists the bot's best match for each of the newest questions that got no direct answer."""
    missed = select(counts.c.exchange).where(counts.c.missed, slots.hold(UNINDEXED_SLOT))
    newest = missed.order_by(counts.c.exchange.desc()).limit(limit)
    query = select(exchanges.c.outcome, exchanges.c.entry, exchanges.c.category)
    return [BestMatch(*row) for row in transaction.execute(query.where(exchanges.c.id.in_(newest), ~IS_CONFIDENTIAL))]


def ticket_times(transaction: Transaction, slots: Slots) -> list[TicketTimes]:
    ticket = tickets.c
    query = select(ticket.opened, ticket.answered, ticket.closed, ticket.student.startswith(SIMULATED))
    inside = query.where(ticket.opened >= start_of(slots.first), ticket.opened < start_of(slots.end))
    return [TicketTimes(*row) for row in transaction.execute(inside)]
