"""Stores the token that an admin has given, and how the channel is doing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from bot.channels.telegram.api import CHANNEL, ticket_link
from bot.office.clock import now
from bot.settings import Settings
from knowledge_base.delivery import inbox, outbox
from knowledge_base.delivery.permission import may_use_chat_services
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

REPORT_EVERY = timedelta(seconds=30)


class ConnectionState(StrEnum):
    """How the connection to Telegram is doing."""

    OFF = "off"  # no server is running the channel
    WORKING = "working"
    UNREACHABLE = "unreachable"
    CONFLICT = "conflict"  # another program takes this bot's updates
    TOKEN_REFUSED = "token_refused"
    WEBHOOK_FAILING = "webhook_failing"


@dataclass(frozen=True)
class TelegramHealth:
    """The connection's state as a server last reported it, and the length of the queues."""

    state: ConnectionState
    detail: str
    username: str
    unanswered: int  # updates in the inbox
    unsent: int  # messages in the outbox


def health(transaction: Transaction) -> TelegramHealth:
    """Reads the connection's last reported state, and counts what waits in the queues."""
    return TelegramHealth(
        *_last_report(transaction), inbox.waiting(transaction, CHANNEL), outbox.waiting(transaction, CHANNEL)
    )


def connected_bot(transaction: Transaction) -> str | None:
    """Gives the bot's username, while any server has it working."""
    state, _, username = _last_report(transaction)
    return username if state is ConnectionState.WORKING else None


def staff_link(transaction: Transaction) -> str:
    """Gives the link that opens a ticket on Telegram. It is empty while no server has the bot working."""
    bot = connected_bot(transaction)
    return ticket_link(bot) if bot else ""


def _last_report(transaction: Transaction) -> tuple[ConnectionState, str, str]:
    """Reads the state, its detail and the bot's username."""
    if not (last := switches.read(transaction, Switch.HEALTH)):
        return ConnectionState.OFF, "", ""
    if now() - datetime.fromisoformat(last["at"]) > 3 * REPORT_EVERY:  # a killed server cannot say that it is off
        return ConnectionState.OFF, "", last["username"]
    return ConnectionState(last["state"]), last["detail"], last["username"]


def report(transaction: Transaction, state: ConnectionState, detail: str, username: str) -> None:
    """Stores the connection's state for every process to see. It lapses unless it is reported again."""
    value = {"state": state, "detail": detail, "username": username, "at": now().isoformat()}
    switches.put(transaction, Switch.HEALTH, value)


def store_token(transaction: Transaction, token: str | None) -> None:
    """Stores the token, or with None stops the channel.

    Running servers take it up in a second or so, unless LOKET_TELEGRAM_TOKEN is set.
    Try it with `bot.channels.telegram.api.check_token` first.
    """
    if token:
        switches.put(transaction, Switch.TOKEN, {"token": token})
    else:
        switches.clear(transaction, Switch.TOKEN)


def stored_token(transaction: Transaction) -> str | None:
    """Gives the token that an admin stored, whatever the settings say."""
    stored = switches.read(transaction, Switch.TOKEN)
    return str(stored["token"]) if stored else None


def token_of(transaction: Transaction, settings: Settings) -> str | None:
    """Gives the token from the settings, or else the stored one."""
    fixed = settings.telegram_token
    return fixed.get_secret_value() if fixed else stored_token(transaction)


def token_in_use(transaction: Transaction, settings: Settings) -> str | None:
    """Gives the token, unless this server must stay off Telegram."""
    return token_of(transaction, settings) if settings.telegram and may_use_chat_services(transaction) else None
