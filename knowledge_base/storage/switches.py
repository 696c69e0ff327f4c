"""Stores running state that every process shares. Unlike preferences, it has no history and rebuilds nothing."""

from enum import StrEnum
from typing import Any

from sqlalchemy import bindparam, select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import switches
from knowledge_base.storage.upsert import upsert

# Every question needs it, and making a statement takes longer than running it.
_VALUE = select(switches.c.value).where(switches.c.name == bindparam("name"))


class Switch(StrEnum):
    """The name under which each piece of state is stored."""

    TOKEN = "token"
    HEALTH = "health"
    WHATSAPP_ACCOUNT = "whatsapp_account"
    WHATSAPP_HEALTH = "whatsapp_health"
    STAFF_GROUP = "staff_group"
    LINK_CODE = "link_code"
    PAUSE = "pause"
    BACKUP = "backup"
    SET_UP = "set_up"
    RESTORED_COPY = "restored_copy"


def read(transaction: Transaction, switch: Switch | str) -> dict[str, Any] | None:
    """Reads a switch's value, or None if it is not set."""
    value: dict[str, Any] | None = transaction.scalar(_VALUE, {"name": switch})
    return value


def put(transaction: Transaction, switch: Switch | str, value: dict[str, Any]) -> None:
    """Sets a switch, in place of its last value."""
    upsert(transaction, switches, {"name": switch, "value": value})


def clear(transaction: Transaction, switch: Switch) -> bool:
    """Unsets a switch, and says whether it was set."""
    return bool(transaction.execute(switches.delete().where(switches.c.name == switch)).rowcount)
