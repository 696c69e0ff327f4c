"""The token that an admin has stored, and how the channel is doing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from bot.office.clock import now
from knowledge_base.delivery import inbox, outbox
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

REPORT_EVERY = timedelta(seconds=30)


class State(StrEnum):
    OFF = "off"  # no server is running the channel
    WORKING = "working"
    UNREACHABLE = "unreachable"
    CONFLICT = "conflict"  # another program takes this bot's updates
    TOKEN_REFUSED = "token_refused"
    WEBHOOK_FAILING = "webhook_failing"


@dataclass(frozen=True)
class Health:
    state: State
    detail: str
    username: str
    unanswered: int  # updates in the inbox
    unsent: int  # messages in the outbox


def health(transaction: Transaction) -> Health:
    return Health(*_last_report(transaction), inbox.waiting(transaction), outbox.waiting(transaction))


def connected_bot(transaction: Transaction) -> str | None:
    """The bot's username, while any server has it working."""
    state, _, username = _last_report(transaction)
    return username if state is State.WORKING else None


def _last_report(transaction: Transaction) -> tuple[State, str, str]:
    """The state, its detail and the bot's username."""
    if not (last := switches.read(transaction, Switch.HEALTH)):
        return State.OFF, "", ""
    if now() - datetime.fromisoformat(last["at"]) > 3 * REPORT_EVERY:  # a killed server cannot say that it is off
        return State.OFF, "", last["username"]
    return State(last["state"]), last["detail"], last["username"]


def report(transaction: Transaction, state: State, detail: str, username: str) -> None:
    value = {"state": state, "detail": detail, "username": username, "at": now().isoformat()}
    switches.put(transaction, Switch.HEALTH, value)


def store_token(transaction: Transaction, token: str | None) -> None:
    """Running servers take it up in a second or so, unless LOKET_TELEGRAM_TOKEN is set. None stops the channel.

    Try it with `bot.channels.telegram.api.check_token` first.
    """
    if token:
        switches.put(transaction, Switch.TOKEN, {"token": token})
    else:
        switches.clear(transaction, Switch.TOKEN)


def stored_token(transaction: Transaction) -> str | None:
    stored = switches.read(transaction, Switch.TOKEN)
    return str(stored["token"]) if stored else None
