"""Holds a question as the student typed it for a few minutes, in case they hand it to staff.

The log masks a student number, but staff need it. The original is encrypted with a key that is made from the student's
id on their channel. That id is not stored here, so it is the student's next message that opens it.
"""

import base64
import hmac
from datetime import UTC, datetime

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import originals


def key_of(secret: bytes, channel: str, user: str) -> bytes:
    """Makes one student's key from the base's secret."""
    return base64.urlsafe_b64encode(hmac.new(secret, f"original:{channel}:{user}".encode(), "sha256").digest())


def keep_original(transaction: Transaction, exchange: int, text: str, key: bytes) -> None:
    """Stores an exchange's unmasked question, encrypted with its student's key."""
    row = {"exchange": exchange, "at": datetime.now(UTC), "encrypted": Fernet(key).encrypt(text.encode())}
    transaction.execute(originals.insert(), row)


def original_of(transaction: Transaction, exchange: int, key: bytes) -> str | None:
    """Gives the exchange's question unmasked, or None if it was not kept or the key is another student's."""
    encrypted = transaction.scalar(select(originals.c.encrypted).where(originals.c.exchange == exchange))
    try:
        return Fernet(key).decrypt(encrypted).decode() if encrypted else None
    except InvalidToken:
        return None


def drop_originals(transaction: Transaction, before: datetime) -> None:
    """Deletes the questions that were stored before a moment."""
    transaction.execute(originals.delete().where(originals.c.at < before))
