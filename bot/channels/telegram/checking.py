"""Tries the bot's token, its webhook and its staff group, and changes nothing."""

import shlex
from collections.abc import AsyncIterator, Iterator
from typing import Any

import httpx
from telegram.error import TelegramError

from bot.channels.findings import PROBE_SECONDS, RESTORED_COPY, Finding, Level, not_loket, out_of_reach
from bot.channels.logs import describe
from bot.channels.telegram import status
from bot.channels.telegram.api import TelegramApi, check_token
from bot.channels.telegram.receiving import ADVICE
from bot.channels.telegram.status import ConnectionState
from bot.channels.telegram.webhook import SECRET_HEADER, has_failed_lately, webhook_secret, webhook_url
from bot.settings import Settings
from bot.tickets.group import Groups
from knowledge_base.chats.chat_log import base_secret
from knowledge_base.content.units import read_units
from knowledge_base.delivery.permission import may_use_chat_services
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Database, Transaction

_UNREACHABLE = "Telegram is out of reach. Check this server's connection and proxy, and LOKET_TELEGRAM_API_URL."


async def check_telegram(settings: Settings, database: Database) -> AsyncIterator[Finding]:
    """Yields what `loket check` finds, and stops at a fault that makes the later steps pointless."""
    with database.read() as transaction:
        token, secret = status.token_of(transaction, settings), base_secret(transaction)
        is_copy, stored = not may_use_chat_services(transaction), list(_stored_findings(transaction))
    if not (token and settings.telegram):
        yield Finding(Level.OFF, "It has no token." if settings.telegram else "LOKET_TELEGRAM is false.")
        return
    api = TelegramApi(token, settings.telegram_api_url)
    try:
        name = "LOKET_TELEGRAM_TOKEN" if settings.telegram_token else "the token in Pengaturan"
        if not (bot := await check_token(token, settings.telegram_api_url, name=name)):
            raise LoketError(_UNREACHABLE)
        yield Finding(Level.GOOD, f"The token is that of @{bot.username}.")
        if is_copy:
            yield RESTORED_COPY
            return
        url = settings.telegram_webhook_url and webhook_url(settings.telegram_webhook_url)
        yield _registration(url or "", await api.call("getWebhookInfo", {}))
        if url:
            yield await _probe(url, webhook_secret(settings, secret, token))
        for finding in stored:
            yield finding
    except LoketError as error:
        yield Finding(Level.FAULT, str(error))
    except TelegramError as error:
        yield Finding(Level.FAULT, f"{_UNREACHABLE} ({describe(error)})")
    finally:
        await api.disconnect()


def _registration(url: str, info: dict[str, Any]) -> Finding:
    """Compares the webhook that Telegram has with the one that the settings name, if any."""
    if info["url"] != url:
        # Another program's webhook may have a secret in its path.
        found = f"posts updates to {httpx.URL(info['url']).host}" if info["url"] else "has no webhook"
        wanted = f"Loket expects them at {url}" if url else "Loket polls for them"
        advice = "Stop any other program that has this token, and restart `loket serve`."
        return Finding(Level.FAULT, f"Telegram {found}, but {wanted}. {advice}")
    if url and has_failed_lately(info):
        cause, advice = describe(info.get("last_error_message", "")), "Check the certificate, firewall and proxy."
        return Finding(Level.FAULT, f"Telegram cannot post to {url} ({cause}). {advice}")
    return Finding(Level.GOOD, f"Telegram posts updates to {url}." if url else "Loket polls, and no webhook is set.")


async def _probe(url: str, secret: str) -> Finding:
    """Posts what is no update, which Loket refuses with 400 only if the secret is right."""
    try:
        async with httpx.AsyncClient(timeout=PROBE_SECONDS) as client:
            response = await client.post(url, content=b"[]", headers={SECRET_HEADER: secret})
    except httpx.HTTPError as error:  # a firewall may admit Telegram alone, which says above if it gets through
        return out_of_reach(url, error, Level.WARNING)
    if response.status_code == httpx.codes.FORBIDDEN:
        advice = "Restart `loket serve` with these settings, and let the proxy pass on every header."
        return Finding(Level.FAULT, f"{url} refuses the webhook's secret. {advice}")
    is_loket = response.status_code == httpx.codes.BAD_REQUEST
    return Finding(Level.GOOD, "The webhook takes Loket's secret.") if is_loket else not_loket(url, response)


def _stored_findings(transaction: Transaction) -> Iterator[Finding]:
    """Gives what only a running server can know."""
    state = status.health(transaction).state
    if state is ConnectionState.OFF:
        yield Finding(Level.WARNING, "No server is answering. Start `loket serve`.")
    elif state is not ConnectionState.WORKING:
        yield Finding(Level.FAULT, f"The running server reports: {ADVICE[state]}")
    groups, units = Groups.read(transaction), read_units(transaction)
    for link in groups.links.values():
        name = units.name_of(link.unit)
        whose, option = (f" of {name}", f" --unit {shlex.quote(name)}") if name else ("", "")
        if link.usable:
            yield Finding(Level.GOOD, f"Tickets{whose} go to the group {link.usable.title}.")
        elif link.lost:
            advice = f"Let it write there again, or link a group with `loket telegram link{option}`."
            yield Finding(Level.FAULT, f"The bot cannot write in the staff group{whose} ({link.lost}). {advice}")
        elif len(groups.links) == 1:
            yield Finding(
                Level.WARNING, "No staff group is linked, so tickets wait on the site. See `loket telegram link`."
            )
        elif without := [unit.name for unit in units if unit.id not in groups.links]:
            yield Finding(
                Level.WARNING, f"No group is linked for {', '.join(without)}, so those tickets wait on the site."
            )
