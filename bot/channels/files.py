"""Fetches a ticket's file from the channel that holds it, for staff or a student who is somewhere else."""

import asyncio

from bot.channels.delivery.files import WHATSAPP_FILE, FileUnavailable, fetch_nothing
from bot.channels.telegram import api as telegram
from bot.channels.telegram.status import token_in_use
from bot.channels.whatsapp import media
from bot.channels.whatsapp.account import WhatsAppAccount, account_in_use
from bot.settings import Settings
from knowledge_base.records import Attachment
from knowledge_base.storage.database import Database

__all__ = ["FileUnavailable", "fetch_file"]


async def fetch_file(settings: Settings, database: Database, file_id: str) -> Attachment:
    """Downloads a file, or raises `FileUnavailable`. Nothing is stored."""

    def credentials() -> tuple[str | None, WhatsAppAccount | None]:
        with database.read() as transaction:
            return token_in_use(transaction, settings), account_in_use(transaction, settings)

    token, account = await asyncio.to_thread(credentials)
    is_on_whatsapp = file_id.startswith(WHATSAPP_FILE)
    if is_on_whatsapp and account:
        return await media.download(account, settings, file_id.removeprefix(WHATSAPP_FILE))
    if not is_on_whatsapp and token:
        return await telegram.download(token, settings.telegram_api_url, file_id)
    return await fetch_nothing(file_id)
