"""Stores the messages that are yet to be sent, and limits the rate at which they leave.

A send counts towards the overall rate from its claim until a second after its answer, and a lane's gap also runs
from the answer. So the limits hold as the receiver sees them, however long a request spends on the way.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, RowMapping, func, select

from knowledge_base.delivery.messages import Address, Message
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import LEASE, take_turns
from knowledge_base.storage.tables import lanes, outbox
from knowledge_base.storage.upsert import upsert

_SECOND = timedelta(seconds=1)
_STORED = TypeAdapter(Message)


@dataclass(frozen=True)
class Queued:
    """A message in the outbox."""

    id: int
    at: datetime
    address: Address
    message: Message
    ticket: int | None
    pieces_sent: int  # of those that its channel cuts it into
    attempts: int  # at its next piece, that have failed
    student: str | None = None
    released: datetime | None = None  # when it was last free to leave again, if it was ever held


def enqueue(
    transaction: Transaction, to: Address, message: Message, *, student: str | None = None, ticket: int | None = None
) -> None:
    """Queues a message behind the others for its chat.

    `student` is the pseudonym of whoever it is for or about, so that erasing finds it. `ticket` is given where someone
    must be told if it cannot be delivered.
    """
    requeue(transaction, Queued(0, datetime.now(UTC), to, message, ticket, 0, 0, student))


def requeue(transaction: Transaction, queued: Queued) -> None:
    """Queues a message afresh from its first piece. It keeps the time at which it was written."""
    to, content = queued.address, _STORED.dump_python(queued.message, mode="json", exclude_defaults=True)
    row = {"at": queued.at, "channel": to.channel, "lane": to.chat, "topic": to.topic, "content": content}
    row |= {"student": queued.student, "ticket": queued.ticket, "released": queued.released}
    transaction.execute(outbox.insert(), {**row, "pieces_sent": 0, "attempts": 0})


def claim(
    transaction: Transaction, channel: str, now: datetime, *, per_second: int, busy: Collection[str] = ()
) -> list[Queued]:
    """Takes the oldest message of each lane that may send now. Keep a claim with `renew`, and end it with `rest`."""
    take_turns(transaction, "outbox", now)
    own_lanes = select(lanes.c.lane).where(lanes.c.channel == channel)
    counting = len(transaction.scalars(own_lanes.where(lanes.c.counts_until > now)).all())
    resting = own_lanes.where(lanes.c.due > now)
    heads = select(func.min(outbox.c.id)).where(_to_send(channel)).group_by(outbox.c.lane)
    free = select(outbox).where(outbox.c.id.in_(heads), outbox.c.lane.not_in(resting), outbox.c.lane.not_in(busy))
    rows = transaction.execute(free.order_by(outbox.c.id).limit(max(0, per_second - counting))).mappings()
    claimed = [_queued(row) for row in rows]
    renew(transaction, channel, [one.address.chat for one in claimed], now)
    return claimed


def renew(transaction: Transaction, channel: str, claimed: Collection[str], now: datetime) -> None:
    """Keeps the claim on these lanes for one more lease."""
    for lane in claimed:
        upsert(transaction, lanes, {"channel": channel, "lane": lane, "due": now + LEASE, "counts_until": now + LEASE})


def rest(transaction: Transaction, address: Address, now: datetime, seconds: float) -> None:
    """Ends the claim on a lane, which then sends nothing for that many seconds."""
    times = {"due": now + seconds * _SECOND, "counts_until": now + _SECOND}
    upsert(transaction, lanes, {"channel": address.channel, "lane": address.chat, **times})


def remove(transaction: Transaction, id: int) -> bool:
    """Removes a message, and says whether it was still there."""
    return bool(transaction.execute(outbox.delete().where(outbox.c.id == id)).rowcount)


def record_piece(transaction: Transaction, queued: Queued) -> None:
    """Records that a message's next piece was sent."""
    progress = {"pieces_sent": queued.pieces_sent + 1, "attempts": 0}
    transaction.execute(outbox.update().where(outbox.c.id == queued.id).values(progress))


def count_attempt(transaction: Transaction, id: int) -> None:
    """Records one more failure to send a message's next piece."""
    transaction.execute(outbox.update().where(outbox.c.id == id).values(attempts=outbox.c.attempts + 1))


def find(transaction: Transaction, id: int) -> Queued | None:
    """Finds a message, unless it has left the outbox."""
    row = transaction.execute(select(outbox).where(outbox.c.id == id)).mappings().first()
    return _queued(row) if row else None


def is_unmoved(transaction: Transaction, queued: Queued) -> bool:
    """Whether a message still waits at the same piece, and has been neither held nor released since it was read."""
    same = outbox.c.id == queued.id, outbox.c.pieces_sent == queued.pieces_sent, outbox.c.released == queued.released
    return transaction.scalar(select(outbox.c.id).where(*same, ~outbox.c.is_held)) is not None


def next_after(transaction: Transaction, queued: Queued) -> Queued | None:
    """Finds the message that waits behind this one, for the same chat."""
    later = select(outbox).where(_in_chat(queued.address), outbox.c.id > queued.id).order_by(outbox.c.id)
    row = transaction.execute(later.limit(1)).mappings().first()
    return _queued(row) if row else None


def hold(transaction: Transaction, id: int) -> None:
    """Keeps a message from being sent until its chat is released. It holds up no other."""
    transaction.execute(outbox.update().where(outbox.c.id == id).values(is_held=True))


def release(transaction: Transaction, address: Address, now: datetime) -> list[Queued]:
    """Lets a chat's held messages go, ahead of any that were queued later, and returns them."""
    freed = outbox.update().where(_in_chat(address), outbox.c.is_held).values(is_held=False, released=now, attempts=0)
    return [_queued(row) for row in transaction.execute(freed.returning(outbox)).mappings()]


def tickets_held(transaction: Transaction) -> set[int]:
    """Lists the tickets that have a reply on hold."""
    return set(transaction.scalars(select(outbox.c.ticket).where(outbox.c.is_held)))


def readdress(transaction: Transaction, old: Address, new: Address) -> list[Queued]:
    """Sends what waits for one address to another, and returns it."""
    there = outbox.update().where(_in_chat(old), outbox.c.topic == old.topic)
    rows = transaction.execute(there.values(lane=new.chat, topic=new.topic).returning(outbox)).mappings()
    return [_queued(row) for row in rows]


def waiting_for(transaction: Transaction, address: Address) -> list[Queued]:
    """Lists a chat's messages, the oldest first, for a student who collects them. They stay until `collected`."""
    rows = transaction.execute(select(outbox).where(_in_chat(address)).order_by(outbox.c.id)).mappings()
    return [_queued(row) for row in rows]


def is_reply_waiting(transaction: Transaction, channel: str, ticket: int) -> bool:
    """Whether a reply to this ticket is still in the outbox."""
    waiting = select(outbox.c.id).where(outbox.c.channel == channel, outbox.c.ticket == ticket)
    return transaction.scalar(waiting.limit(1)) is not None


def collected(transaction: Transaction, address: Address, ids: Collection[int]) -> None:
    """Removes the messages that a student has collected. An id of another chat's is ignored."""
    transaction.execute(outbox.delete().where(_in_chat(address), outbox.c.id.in_(ids)))


def clear_chat(transaction: Transaction, address: Address) -> list[Queued]:
    """Removes all that waits for a chat, and returns it."""
    rows = transaction.execute(outbox.delete().where(_in_chat(address)).returning(outbox)).mappings()
    return [_queued(row) for row in rows]


def next_change(transaction: Transaction, now: datetime) -> datetime | None:
    """Finds when a lane or a share of the overall rate next comes free."""
    columns = (lanes.c.due, lanes.c.counts_until)
    moments = (transaction.scalar(select(func.min(column)).where(column > now)) for column in columns)
    return min(filter(None, moments), default=None)


def waiting(transaction: Transaction, channel: str) -> int:
    """Counts a channel's messages, but for those on hold."""
    return transaction.execute(select(func.count()).where(_to_send(channel))).scalar_one()


def _to_send(channel: str) -> ColumnElement[bool]:
    return (outbox.c.channel == channel) & ~outbox.c.is_held


def _in_chat(address: Address) -> ColumnElement[bool]:
    return (outbox.c.channel == address.channel) & (outbox.c.lane == address.chat)


def _queued(row: RowMapping) -> Queued:
    address, message = Address(row["channel"], row["lane"], row["topic"]), _STORED.validate_python(row["content"])
    rest = (row[name] for name in ("ticket", "pieces_sent", "attempts", "student", "released"))
    return Queued(row["id"], row["at"], address, message, *rest)
