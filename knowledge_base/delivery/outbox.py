"""Messages that are yet to be sent, and the rates at which they may leave.

A send counts towards the overall rate from its claim until a second after its answer, and a lane's gap also runs
from the answer. So the limits hold as the receiver sees them, however long a request spends on the way.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import func, select

from knowledge_base.delivery.tables import lanes, outbox
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import LEASE, take_turns
from knowledge_base.storage.upsert import upsert

_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class Outgoing:
    lane: str
    method: str
    content: dict[str, Any]
    student: str | None = None  # the pseudonym of whoever it is for or about, so that erasing finds it
    ticket: int | None = None  # set where someone must be told if it cannot be delivered
    id: int = 0
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    attempts: int = 0


def enqueue(transaction: Transaction, messages: Iterable[Outgoing]) -> None:
    for message in messages:
        transaction.execute(outbox.insert(), {name: value for name, value in vars(message).items() if name != "id"})


def claim(transaction: Transaction, now: datetime, *, per_second: int, busy: Collection[str] = ()) -> list[Outgoing]:
    """The oldest message of each lane that may send now. Keep the claims with `renew`, and end each with `rest`."""
    take_turns(transaction, "outbox", now)
    counting = transaction.execute(select(func.count()).where(lanes.c.counts_until > now)).scalar_one()
    resting = select(lanes.c.lane).where(lanes.c.due > now)
    heads = select(func.min(outbox.c.id)).group_by(outbox.c.lane)
    free = select(outbox).where(outbox.c.id.in_(heads), outbox.c.lane.not_in(resting), outbox.c.lane.not_in(busy))
    rows = transaction.execute(free.order_by(outbox.c.id).limit(max(0, per_second - counting))).mappings()
    messages = [Outgoing(**row) for row in rows]
    renew(transaction, [message.lane for message in messages], now)
    return messages


def renew(transaction: Transaction, claimed: Iterable[str], now: datetime) -> None:
    for lane in claimed:
        upsert(transaction, lanes, {"lane": lane, "due": now + LEASE, "counts_until": now + LEASE})


def rest(transaction: Transaction, lane: str, now: datetime, seconds: float) -> None:
    upsert(transaction, lanes, {"lane": lane, "due": now + seconds * _SECOND, "counts_until": now + _SECOND})


def remove(transaction: Transaction, id: int) -> bool:
    return bool(transaction.execute(outbox.delete().where(outbox.c.id == id)).rowcount)


def count_attempt(transaction: Transaction, id: int) -> None:
    transaction.execute(outbox.update().where(outbox.c.id == id).values(attempts=outbox.c.attempts + 1))


def move_lane(transaction: Transaction, old: str, new: str) -> None:
    transaction.execute(outbox.update().where(outbox.c.lane == old).values(lane=new))


def clear_lane(transaction: Transaction, lane: str) -> list[Outgoing]:
    rows = transaction.execute(outbox.delete().where(outbox.c.lane == lane).returning(outbox)).mappings()
    return [Outgoing(**row) for row in rows]


def next_change(transaction: Transaction, now: datetime) -> datetime | None:
    """When a lane or a share of the overall rate next comes free."""
    columns = (lanes.c.due, lanes.c.counts_until)
    moments = (transaction.scalar(select(func.min(column)).where(column > now)) for column in columns)
    return min(filter(None, moments), default=None)


def waiting(transaction: Transaction) -> int:
    return transaction.execute(select(func.count()).select_from(outbox)).scalar_one()
