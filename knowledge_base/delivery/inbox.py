"""Stores the updates that were received and not yet dealt with."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select

from knowledge_base.delivery.messages import Address
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import LEASE
from knowledge_base.storage.tables import inbox, seen
from knowledge_base.storage.upsert import insert_new


@dataclass(frozen=True)
class Received:
    """An update in the inbox, as its channel sent it."""

    id: int
    at: datetime
    content: dict[str, Any]


def first_sight(transaction: Transaction, key: str, now: datetime) -> bool:
    """Remembers a key for a few days, and says whether it is new."""
    return insert_new(transaction, seen, {"key": key, "at": now})


def forget_keys(transaction: Transaction, prefix: str) -> list[str]:
    """Forgets the keys that start with a hexadecimal prefix, and returns them."""
    return list(transaction.scalars(seen.delete().where(seen.c.key.startswith(prefix)).returning(seen.c.key)))


def receive(transaction: Transaction, key: str, chat: Address, content: dict[str, Any], now: datetime) -> None:
    """Stores an update from a chat. Receiving the same key again changes nothing."""
    if first_sight(transaction, key, now):
        add(transaction, chat, content, now)


def add(transaction: Transaction, chat: Address, content: dict[str, Any], now: datetime) -> None:
    """Stores an update that is known to be new."""
    row = {"at": now, "channel": chat.channel, "lane": chat.chat, "content": content, "due": now}
    transaction.execute(inbox.insert(), row)


def claim(
    transaction: Transaction, channel: str, now: datetime, *, limit: int, busy: Collection[int] = ()
) -> list[Received]:
    """Takes the oldest update of each lane, unless someone has it. A claim only saves double work: `finish` decides."""
    heads = select(func.min(inbox.c.id)).where(inbox.c.channel == channel).group_by(inbox.c.lane)
    free = select(inbox.c.id).where(inbox.c.id.in_(heads), inbox.c.due <= now, inbox.c.id.not_in(busy))
    ids = transaction.scalars(free.order_by(inbox.c.id).limit(limit)).all()
    if not ids:
        return []
    taken = inbox.update().where(inbox.c.id.in_(ids), inbox.c.due <= now).values(due=now + LEASE)
    rows = transaction.execute(taken.returning(inbox.c.id, inbox.c.at, inbox.c.content))
    return sorted((Received(*row) for row in rows), key=lambda received: received.id)


def finish(transaction: Transaction, id: int) -> bool:
    """Removes an update, first thing in the transaction that acts on it. False if another process has done so."""
    return bool(transaction.execute(inbox.delete().where(inbox.c.id == id)).rowcount)


def waiting(transaction: Transaction, channel: str) -> int:
    """Counts a channel's updates that are not yet dealt with."""
    return transaction.execute(select(func.count()).where(inbox.c.channel == channel)).scalar_one()
