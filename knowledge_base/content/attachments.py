"""Stores the images and PDFs that go with answers, in the database so that every process and backup has them."""

from collections.abc import Collection

from sqlalchemy import select

from knowledge_base.errors import LoketError
from knowledge_base.records import Attachment
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.upsert import insert_new

MAX_BYTES = 10_000_000  # Telegram's limit for a photo
_SIGNATURES = {b"%PDF-": "application/pdf", b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}


def store_attachment(transaction: Transaction, name: str, content: bytes) -> str:
    """Stores an attachment and returns its id, which follows from its name and content. Storing twice is harmless."""
    media_type = next((kind for signature, kind in _SIGNATURES.items() if content.startswith(signature)), None)
    if media_type is None:
        raise LoketError(f"{name} is not a PDF, PNG or JPEG file.")
    if len(content) > MAX_BYTES:
        raise LoketError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB. Link to it instead.")
    file = Attachment.of(name, media_type, content)
    insert_new(transaction, tables.attachments, vars(file))
    return file.id


def pictures_among(transaction: Transaction, ids: Collection[str]) -> set[str]:
    """Picks out the ids of the attachments that are images."""
    stored = tables.attachments.c
    return set(transaction.scalars(select(stored.id).where(stored.id.in_(ids), stored.media_type.startswith("image/"))))


def load_attachment(transaction: Transaction, id: str) -> Attachment | None:
    """Loads an attachment with its content. An unknown id gives None."""
    row = transaction.execute(select(tables.attachments).where(tables.attachments.c.id == id)).mappings().first()
    return Attachment(**row) if row else None
