"""Records the messages that WhatsApp has accepted, and what became of each.

A receipt says nothing of the student, so reports can count it after an erasure. A message about a ticket has a second
row, which goes with the student's history.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import func, select

from knowledge_base.delivery.outbox import Queued
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import receipts, ticket_receipts
from knowledge_base.storage.upsert import insert_new, upsert

_STORED = TypeAdapter(Queued)


class DeliveryStatus(StrEnum):
    """What is known of a message that was accepted."""

    ACCEPTED = "accepted"
    DELIVERED = "delivered"
    FAILED = "failed"


@dataclass(frozen=True)
class Receipt:
    """One message that the service accepted."""

    key: str  # a keyed hash of the service's id for it, since the id itself may hold a phone number
    at: datetime
    is_template: bool = False
    fate: str = DeliveryStatus.ACCEPTED
    is_billable: bool = False


@dataclass(frozen=True)
class MessageCounts:
    """How many messages were sent in a period, and how many of those are of each kind."""

    sent: int
    delivered: int
    failed: int
    templates: int
    billable: int  # delivered, and marked by the service as charged for


def add_receipt(transaction: Transaction, receipt: Receipt) -> bool:
    """Stores a receipt, and says whether it is new."""
    return insert_new(transaction, receipts, vars(receipt))


def save_receipt(transaction: Transaction, receipt: Receipt) -> None:
    """Stores a receipt, in place of the one with its key."""
    upsert(transaction, receipts, vars(receipt))


def find_receipt(transaction: Transaction, key: str) -> Receipt | None:
    """Finds a receipt, and locks it until the transaction ends."""
    row = transaction.execute(select(receipts).where(receipts.c.key == key).with_for_update()).mappings().first()
    return Receipt(**row) if row else None


def link_ticket(transaction: Transaction, key: str, ticket: int, queued: Queued) -> None:
    """Records which ticket a message is about. A reply from staff is kept whole, in case it must be sent again."""
    reply = _STORED.dump_python(queued, mode="json") if queued.ticket else None
    row = {"key": key, "at": queued.at, "student": queued.student, "ticket": ticket, "reply": reply}
    insert_new(transaction, ticket_receipts, row)


def ticket_of(transaction: Transaction, key: str) -> int | None:
    """Finds the ticket that a message was about."""
    ticket: int | None = transaction.scalar(select(ticket_receipts.c.ticket).where(ticket_receipts.c.key == key))
    return ticket


def kept_reply(transaction: Transaction, key: str) -> Queued | None:
    """Gives the staff reply that a message carried, if it is still kept for sending again."""
    stored = transaction.scalar(select(ticket_receipts.c.reply).where(ticket_receipts.c.key == key))
    return _STORED.validate_python(stored) if stored else None


def drop_reply(transaction: Transaction, key: str) -> None:
    """Forgets a reply's text and address, once they can no longer be needed."""
    transaction.execute(ticket_receipts.update().where(ticket_receipts.c.key == key).values(reply=None))


def count_messages(transaction: Transaction, start: datetime, end: datetime) -> MessageCounts:
    """Counts the messages that were accepted from `start` up to but not including `end`."""
    receipt = receipts.c
    delivered = receipt.fate == DeliveryStatus.DELIVERED
    kinds = (delivered, receipt.fate == DeliveryStatus.FAILED, receipt.is_template, delivered & receipt.is_billable)
    query = select(func.count(), *(func.count().filter(kind) for kind in kinds))
    return MessageCounts(*map(int, transaction.execute(query.where(receipt.at >= start, receipt.at < end)).one()))
