"""Stores tuning's results beside the base. They have no history, and changing them rebuilds nothing."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import select

from knowledge_base.storage import switches, tables
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import take_turns

_PREFIX = "tuning "


def read_results(transaction: Transaction, name: str) -> dict[str, Any] | None:
    """Reads what was saved under a name, or None if nothing was."""
    return switches.read(transaction, _PREFIX + name)


def save_results(transaction: Transaction, name: str, value: dict[str, Any]) -> None:
    """Saves a result under a name, in place of the last."""
    switches.put(transaction, _PREFIX + name, value)


def claim_replay(transaction: Transaction, now: datetime, *, every: timedelta) -> bool:
    """Claims this period's replay. Only one process gets True in each period."""
    take_turns(transaction, _PREFIX + "replay", now)
    last = read_results(transaction, "replay")
    if last and now < datetime.fromisoformat(last["at"]) + every:
        return False
    save_results(transaction, "replay", {"at": now.isoformat()})
    return True


def earlier_value(transaction: Transaction, preference: str, *, undo_summary: str) -> str | None:
    """Finds what a preference was before its latest change that still stands. Gives None if none stands.

    A change with `undo_summary` cancels the one before it, so undoing twice goes further back.
    """
    item = tables.change_items.c
    query = (
        select(item.before, tables.changes.c.summary)
        .join_from(tables.change_items, tables.changes)
        .where(item.kind == tables.preferences.name, item.key == preference)
        .order_by(item.revision)
    )
    values: list[str] = []
    for before, summary in transaction.execute(query):
        if summary != undo_summary:
            values.append(before["value"] if before else "")
        elif values:
            values.pop()
    return values[-1] if values else None
