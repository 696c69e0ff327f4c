"""Says which tickets someone may see, and which logged questions hold the words of the others."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, func, select, true

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import exchanges, tickets
from knowledge_base.tickets.threads import Routing, Ticket


@dataclass(frozen=True)
class Visibility:
    """The tickets that someone may see: all, or those of some units.

    A ticket with no unit is everyone's, as it was before there were units. One whose student is picking is no unit's.
    """

    units: frozenset[str] | None = None  # their ids; None for all
    only: str | None = None  # the one unit among them that a list is narrowed to

    def covers(self, ticket: Ticket) -> bool:
        if self.only and ticket.unit != self.only:
            return False
        if self.units is None or ticket.unit is None:
            return True
        return ticket.unit in self.units and ticket.routing != Routing.ASKING

    @property
    def condition(self) -> ColumnElement[bool]:
        """The same as `covers`, in SQL."""
        narrowed = tickets.c.unit == self.only if self.only else true()
        if self.units is None:
            return narrowed
        own = tickets.c.unit.in_(self.units) & (tickets.c.routing != Routing.ASKING)
        return narrowed & (tickets.c.unit.is_(None) | own)


EVERY_TICKET = Visibility()


def visible_tickets(transaction: Transaction, visibility: Visibility, ids: Collection[int]) -> set[int]:
    """Keeps those of these numbers whose tickets exist and may be seen."""
    return set(transaction.scalars(select(tickets.c.id).where(tickets.c.id.in_(ids), visibility.condition)))


def hidden_exchanges(transaction: Transaction, visibility: Visibility, ids: Collection[int]) -> set[int]:
    """Finds those of these exchanges that hold the words of a ticket which may not be seen.

    They are the one that led to it, and all that its student wrote while it was open, since the bot passes that on.
    """
    if visibility.units is None:
        return set()
    log, ticket = exchanges.c, tickets.c
    meanwhile = (ticket.student == log.student) & log.at.between(ticket.opened, func.coalesce(ticket.closed, log.at))
    hidden = exists().where(~visibility.condition)
    led_to, joined = hidden.where(ticket.exchange == log.id), hidden.where(meanwhile)
    return set(transaction.scalars(select(log.id).where(log.id.in_(ids), led_to | joined)))
