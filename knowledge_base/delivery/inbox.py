"""Updates that were received and not yet dealt with."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select

from knowledge_base.delivery.tables import inbox, seen
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import LEASE
from knowledge_base.storage.upsert import insert_new


@dataclass(frozen=True)
class Received:
    id: int
    at: datetime
    lane: str
    content: dict[str, Any]


def first_sight(transaction: Transaction, key: str, now: datetime) -> bool:
    return insert_new(transaction, seen, {"key": key, "at": now})


def receive(transaction: Transaction, key: str, lane: str, content: dict[str, Any], now: datetime) -> None:
    """Receiving the same key again changes nothing."""
    if first_sight(transaction, key, now):
        transaction.execute(inbox.insert(), {"at": now, "lane": lane, "content": content, "due": now})


def claim(transaction: Transaction, now: datetime, *, limit: int, busy: Collection[int] = ()) -> list[Received]:
    """The oldest update of each lane, unless someone has it. A claim only saves double work: `finish` decides."""
    heads = select(func.min(inbox.c.id)).group_by(inbox.c.lane)
    free = select(inbox.c.id).where(inbox.c.id.in_(heads), inbox.c.due <= now, inbox.c.id.not_in(busy))
    ids = transaction.scalars(free.order_by(inbox.c.id).limit(limit)).all()
    if not ids:
        return []
    taken = inbox.update().where(inbox.c.id.in_(ids), inbox.c.due <= now).values(due=now + LEASE)
    rows = transaction.execute(taken.returning(inbox.c.id, inbox.c.at, inbox.c.lane, inbox.c.content))
    return sorted((Received(*row) for row in rows), key=lambda received: received.id)


def finish(transaction: Transaction, id: int) -> bool:
    """Call it first in the transaction that acts on the update. False if another process has already done so."""
    return bool(transaction.execute(inbox.delete().where(inbox.c.id == id)).rowcount)


def waiting(transaction: Transaction) -> int:
    return transaction.execute(select(func.count()).select_from(inbox)).scalar_one()
