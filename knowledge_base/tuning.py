"""What tuning keeps beside the base: its tables of results, which have no history and rebuild nothing."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import select

from knowledge_base import tables
from knowledge_base.database import Transaction
from knowledge_base.delivery.leases import take_turns
from knowledge_base.delivery.tables import switches
from knowledge_base.upsert import upsert

_PREFIX = "tuning "


def read_results(transaction: Transaction, name: str) -> dict[str, Any] | None:
    value: dict[str, Any] | None = transaction.scalar(select(switches.c.value).where(switches.c.name == _PREFIX + name))
    return value


def save_results(transaction: Transaction, name: str, value: dict[str, Any]) -> None:
    upsert(transaction, switches, {"name": _PREFIX + name, "value": value})


def claim_replay(transaction: Transaction, now: datetime, *, every: timedelta) -> bool:
    """True for one process, once in each period."""
    take_turns(transaction, _PREFIX + "replay", now)
    last = read_results(transaction, "replay")
    if last and now < datetime.fromisoformat(last["at"]) + every:
        return False
    save_results(transaction, "replay", {"at": now.isoformat()})
    return True


def earlier_value(transaction: Transaction, preference: str, *, undo_summary: str) -> str | None:
    """What a preference was before its latest change that still stands, or None if none stands.

    A change with `undo_summary` cancels the one before it, so undoing twice goes further back.
    """
    item = tables.change_items.c
    query = (
        select(item.before, tables.changes.c.summary)
        .join_from(tables.change_items, tables.changes)
        .where(item.kind == tables.preferences.name, item.key == preference)
        .order_by(item.revision)
    )
    standing: list[str] = []
    for before, summary in transaction.execute(query):
        standing = standing[:-1] if summary == undo_summary else [*standing, before["value"] if before else ""]
    return standing[-1] if standing else None
