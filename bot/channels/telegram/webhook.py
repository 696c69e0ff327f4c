"""Receives updates by webhook, into the same inbox as polling."""

import hmac
import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from telegram.error import BadRequest

from bot.channels.logs import describe, keep_secret
from bot.channels.telegram.api import TelegramApi
from bot.channels.telegram.receiving import KINDS, HealthReporter
from bot.channels.telegram.status import REPORT_EVERY, ConnectionState
from bot.office.clock import now
from bot.settings import Settings

PATH = "/telegram/webhook"
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
MAX_BYTES = 1_000_000


def webhook_secret(settings: Settings, base_secret: bytes, token: str) -> str:
    """Gives the secret that Telegram sends with each update. Every process on the database derives the same."""
    if chosen := settings.telegram_webhook_secret:
        secret = chosen.get_secret_value()
    else:
        secret = hmac.new(base_secret, f"webhook:{token}".encode(), "sha256").hexdigest()
    keep_secret(secret)
    return secret


def webhook_url(address: str) -> str:
    """Adds the webhook's path to an address that has no path."""
    return address if urlsplit(address).path else address + PATH


def has_failed_lately(info: dict[str, Any]) -> bool:
    """Whether Telegram's account of the webhook shows updates held up by a recent error."""
    is_recent = now().timestamp() - info.get("last_error_date", 0) < 6 * REPORT_EVERY.total_seconds()
    return bool(is_recent and info["pending_update_count"])


def read_update(body: bytes) -> dict[str, Any] | None:
    """Parses a posted update. Anything that is not one gives None."""
    try:
        update = json.loads(body)
    except (RecursionError, ValueError):
        return None
    return update if isinstance(update, dict) and isinstance(update.get("update_id"), int) else None


@dataclass
class Registration:
    """Sets the webhook, and then asks Telegram now and then whether it gets through."""

    api: TelegramApi
    reporter: HealthReporter
    address: str
    secret: str
    _registered: bool = False

    async def check(self) -> float:
        """Sets the webhook if need be, reports on it, and returns the seconds until the next check."""
        url = webhook_url(self.address)
        try:
            if not self._registered:
                await self.api.call("setWebhook", {"url": url, "secret_token": self.secret, "allowed_updates": KINDS})
                self._registered = True
        except BadRequest as error:
            await self.reporter.note(ConnectionState.WEBHOOK_FAILING, describe(error))
        else:
            await self._report(url, await self.api.call("getWebhookInfo", {}))
        return REPORT_EVERY.total_seconds()

    async def _report(self, url: str, info: dict[str, Any]) -> None:
        if info["url"] != url:
            self._registered = False
            await self.reporter.note(
                ConnectionState.CONFLICT, "The webhook was changed or removed, and will be set again."
            )
        elif has_failed_lately(info):
            await self.reporter.note(ConnectionState.WEBHOOK_FAILING, describe(info.get("last_error_message", "")))
        else:
            await self.reporter.note(ConnectionState.WORKING)
