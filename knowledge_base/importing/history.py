"""What editors did by hand, which an import must not undo. It is read from the history of changes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from knowledge_base.content.shelves import Record, Shelf
from knowledge_base.records import Status
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction

_IMPORT = "Impor "  # how the history knows an import: its summary starts with this


@dataclass(frozen=True)
class Handiwork:
    phrasings: dict[str, set[str]]  # by entry id
    retired: set[str]


def import_summary(names: Iterable[str]) -> str:
    return _IMPORT + ", ".join(dict.fromkeys(names))


def handiwork(transaction: Transaction, shelf: Shelf[Record]) -> Handiwork:
    items, changes = tables.change_items.c, tables.changes.c
    query = (
        select(items.key, items.before, items.after)
        .join_from(tables.change_items, tables.changes)
        .where(items.kind == shelf.table.name, ~changes.summary.startswith(_IMPORT))
        .order_by(items.revision)
    )
    found = Handiwork(defaultdict(set), set())
    for id, before, after in transaction.execute(query):
        if after:
            found.phrasings[id] |= set(after.get("phrasings", ())) - set((before or {}).get("phrasings", ()))
            if after["status"] != Status.RETIRED:
                found.retired.discard(id)
            elif not before or before["status"] != Status.RETIRED:
                found.retired.add(id)
    return found
