"""Finds the files that couriers send: those stored with answers, and those in tickets, which a channel holds."""

import mimetypes
from collections.abc import Awaitable, Callable

from knowledge_base.content.article_files import load_shared_file
from knowledge_base.content.attachments import load_attachment
from knowledge_base.errors import LoketError
from knowledge_base.records import Attachment
from knowledge_base.storage.database import Transaction

MAX_BYTES = 50_000_000  # the most that Telegram takes from a bot
FETCH_ATTEMPTS = 3  # a file that cannot be had must not hold up the rest of its chat
WHATSAPP_FILE = "whatsapp:"  # how the id of a file on WhatsApp starts. Any other is Telegram's.
_PICTURES = ("image/jpeg", "image/png", "image/webp")

Fetch = Callable[[str], Awaitable[Attachment]]


class FileUnavailable(LoketError):
    """A ticket's file cannot be had from the channel that holds it."""

    def __init__(self, cause: str, *, may_pass: bool = False) -> None:
        super().__init__(cause)
        self.may_pass = may_pass


async def fetch_nothing(file_id: str) -> Attachment:
    """Refuses to fetch a file, since the channel that holds it is not connected."""
    raise FileUnavailable("The channel that holds this file is not connected.")


def stored_file(transaction: Transaction, id: str) -> Attachment | None:
    """Loads an entry's attachment, or an article's file that staff have shared."""
    return load_attachment(transaction, id) or load_shared_file(transaction, id)


def fetched(content: bytes, media_type: str) -> Attachment:
    """Names a ticket's file by its type. The sender chose that type, so only a plain picture counts as an image."""
    media_type = media_type.partition(";")[0].strip().lower()
    suffix = mimetypes.guess_extension(media_type) or {"audio/ogg": ".ogg", "image/webp": ".webp"}.get(media_type, "")
    is_safe = suffix and (media_type in _PICTURES or not media_type.startswith("image/"))
    return Attachment.of(f"berkas{suffix}", media_type if is_safe else "application/octet-stream", content)
