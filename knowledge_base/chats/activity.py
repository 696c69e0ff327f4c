"""Adds up a period's exchanges, votes and tickets in the database."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, case, func, select

from knowledge_base.chats.counts import QUESTIONS, SIMULATED, TAP, UNINDEXED_SLOT, Slots, start_of
from knowledge_base.content.units import Unit, Units
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import counts, entries, exchanges, feedback, grades, tickets


@dataclass(frozen=True)
class Volume:
    """How many exchanges of one kind there were in one quarter of an hour."""

    slot: int
    kind: str
    simulated: bool
    count: int


@dataclass(frozen=True)
class Students:
    """How many students asked on each channel and, where there are several units, of each unit."""

    by_channel: dict[str, int]
    by_unit: dict[str, int]  # by its name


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
    unit: str | None
    simulated: bool


def volumes(transaction: Transaction, slots: Slots) -> list[Volume]:
    """Counts the exchanges of each kind in each quarter of an hour."""
    keys = (counts.c.slot, counts.c.kind, counts.c.simulated)
    query = select(*keys, func.count()).where(slots.hold(counts.c.slot)).group_by(*keys)
    return [Volume(*row) for row in transaction.execute(query)]


def students(transaction: Transaction, slots: Slots, kinds: Collection[str], units: Units) -> Students:
    """Counts the different students with an exchange of these kinds, but for those who have erased their history.

    An exchange is the unit's that has its best entry's category, and otherwise the main unit's.
    """

    def is_of(unit: Unit) -> ColumnElement[bool]:
        is_main = unit == units.main
        # The main unit has all that the others have not, so for it these are the others' categories.
        named = [name for name, id in units.categories.items() if units.in_use(id) and (id == unit.id) != is_main]
        is_named = func.coalesce(exchanges.c.entry, "").in_(select(entries.c.id).where(entries.c.category.in_(named)))
        return ~is_named if is_main else is_named

    shown, distinct = list(units) if units.are_several else [], func.count(exchanges.c.student.distinct())
    query = (
        select(counts.c.channel, distinct, *(distinct.filter(is_of(unit)) for unit in shown))
        .join_from(counts, exchanges, exchanges.c.id == counts.c.exchange)
        .where(slots.hold(counts.c.slot), counts.c.kind.in_(kinds))
    )
    # A pseudonym belongs to one channel, so the channels' students add up.
    rows = transaction.execute(query.group_by(counts.c.channel)).all()
    by_unit = {unit.name: sum(row[2 + place] for row in rows) for place, unit in enumerate(shown)}
    return Students({row[0]: row[1] for row in rows}, by_unit)


def latencies(transaction: Transaction, slots: Slots) -> Counter[int]:
    """Counts how many questions took each whole number of milliseconds."""
    query = select(counts.c.ms, func.count()).where(slots.hold(counts.c.slot), counts.c.kind.in_(QUESTIONS))
    return Counter(dict(transaction.execute(query.group_by(counts.c.ms)).all()))


def answers_sent(transaction: Transaction, slots: Slots) -> Counter[str]:
    """Counts how often each entry was sent, directly or after a tap."""
    query = select(counts.c.entry, func.count()).where(slots.hold(counts.c.slot), counts.c.entry.is_not(None))
    return Counter(dict(transaction.execute(query.group_by(counts.c.entry)).all()))


def places_quoted(transaction: Transaction, slots: Slots) -> Counter[str]:
    """Counts how often each heading of an article was quoted, directly or after a tap."""
    quotes = (
        select(exchanges.c.evidence["cited"].as_string().label("place"))
        .join_from(counts, exchanges, exchanges.c.id == counts.c.exchange)
        .where(slots.hold(counts.c.slot), counts.c.kind.in_(("article", TAP)), counts.c.entry.is_(None))
        .subquery()
    )
    rows = transaction.execute(select(quotes, func.count()).group_by(quotes.c.place))
    return Counter({place: count for place, count in rows if place})


def votes(transaction: Transaction, slots: Slots) -> list[Votes]:
    """Counts the votes on each entry."""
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
    """Lists the times of the tickets that were opened in a period."""
    ticket = tickets.c
    channel = func.coalesce(counts.c.channel, ticket.channel)
    simulated = ticket.student.startswith(SIMULATED)
    query = select(ticket.opened, ticket.answered, ticket.closed, channel, ticket.unit, simulated)
    query = query.outerjoin_from(tickets, counts, counts.c.exchange == ticket.exchange)
    inside = query.where(ticket.opened >= start_of(slots.first), ticket.opened < start_of(slots.end))
    return [TicketTimes(*row) for row in transaction.execute(inside)]
