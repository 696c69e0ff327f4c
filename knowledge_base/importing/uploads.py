"""Keeps files between an import's preview and its approval, where any process can find them."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import uploads

KEPT_FOR = timedelta(hours=2)


@dataclass(frozen=True)
class Upload:
    """An uploaded file that waits for its import to be approved."""

    name: str
    content: bytes


def keep_upload(transaction: Transaction, upload: Upload) -> str:
    """Stores a file, and returns its id."""
    id = secrets.token_hex(16)
    transaction.execute(uploads.insert(), {"id": id, "at": datetime.now(UTC), **vars(upload)})
    return id


def find_upload(transaction: Transaction, id: str) -> Upload | None:
    row = transaction.execute(select(uploads.c.name, uploads.c.content).where(uploads.c.id == id)).first()
    return Upload(*row) if row else None


def upload_names(transaction: Transaction, ids: Collection[str]) -> dict[str, str]:
    rows = transaction.execute(select(uploads.c.id, uploads.c.name).where(uploads.c.id.in_(ids)))
    return {row.id: row.name for row in rows}


def drop_upload(transaction: Transaction, id: str) -> None:
    transaction.execute(uploads.delete().where(uploads.c.id == id))


def drop_old_uploads(transaction: Transaction, now: datetime) -> None:
    transaction.execute(uploads.delete().where(uploads.c.at < now - KEPT_FOR))
