"""Reads the history of changes and undoes one, unless a later change touched the same records."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, func, select, true

from knowledge_base.content.categories import entry_counts
from knowledge_base.content.editing import Edit
from knowledge_base.content.merging import merge
from knowledge_base.content.record_stores import (
    ARTICLES,
    CATEGORIES,
    ENTRIES,
    OUT_OF_SCOPE,
    PREFERENCES,
    SYNONYMS,
    Record,
    RecordStore,
)
from knowledge_base.errors import LoketError
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction

RECORD_STORES: dict[str, RecordStore[Any]] = {
    record_store.table.name: record_store
    for record_store in (CATEGORIES, ENTRIES, ARTICLES, SYNONYMS, OUT_OF_SCOPE, PREFERENCES)
}

_changes, _items = tables.changes.c, tables.change_items.c


@dataclass(frozen=True)
class Change:
    """One saved edit of the base, as the history lists it."""

    revision: int
    at: datetime
    author: str
    summary: str
    size: int  # records touched


@dataclass(frozen=True)
class Item:
    """What one change did to one record. None stands for no record."""

    kind: str  # a key of RECORD_STORES
    id: str
    before: Any
    after: Any


class Overtaken(LoketError):
    """Raised when undoing would throw away a later change to these records."""

    def __init__(self, items: Collection[Item]) -> None:
        super().__init__(f"Undo the later changes to {', '.join(item.id for item in items)} first.")
        self.items = tuple(items)


def fingerprint(value: object) -> str:
    """Makes a short digest of a value. A form carries its record's, to notice that the record has changed since."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]


def count_changes(transaction: Transaction, of: tuple[str, str] | None = None) -> int:
    """Counts all changes, or with `of` those to the record of that kind and id."""
    return transaction.execute(select(func.count()).select_from(tables.changes).where(_touching(of))).scalar_one()


def list_changes(
    transaction: Transaction, of: tuple[str, str] | None = None, *, offset: int = 0, limit: int
) -> list[Change]:
    """Lists changes, the newest first. `of` is the kind and id of one record."""
    return _load(transaction, _touching(of), offset, limit)


def find_change(transaction: Transaction, revision: int) -> Change | None:
    """Finds a change by its revision. Any number may be asked for, however large."""
    return next(iter(_load(transaction, _changes.revision == revision)), None) if 0 < revision < 2**63 else None


def last_change_by(transaction: Transaction, author: str) -> Change | None:
    """Finds an author's latest change."""
    return next(iter(_load(transaction, _changes.author == author)), None)


def items_of(transaction: Transaction, revision: int, *, offset: int = 0, limit: int | None = None) -> list[Item]:
    """Lists what one change did to each record, by kind and id."""
    query = select(_items.kind, _items.key, _items.before, _items.after).where(_items.revision == revision)
    rows = transaction.execute(query.order_by(_items.kind, _items.key).offset(offset).limit(limit))
    return [Item(kind, key, stored_record(kind, old), stored_record(kind, new)) for kind, key, old, new in rows]


def records_at(
    transaction: Transaction, record_store: RecordStore[Record], revision: int, ids: Collection[str] | None = None
) -> dict[str, Record]:
    """Gives the records as they stood at a revision, by id: all of them, or those with these ids."""
    now = (
        {record.id: record for record in record_store.all(transaction)}
        if ids is None
        else record_store.find(transaction, ids)
    )
    later = select(_items.key, _items.before).where(_items.kind == record_store.table.name, _items.revision > revision)
    rows = transaction.execute(later.order_by(_items.revision.desc()))
    first_changes = {id: before for id, before in rows if ids is None or id in ids}
    then = now | {id: stored_record(record_store.table.name, before) for id, before in first_changes.items()}
    return {id: record for id, record in then.items() if record}


def unused_id(transaction: Transaction, kind: str, wanted: str) -> str:
    """Makes an id that no record has ever had, so that a new one inherits nobody's history or exchanges."""
    similar = select(_items.key).where(_items.kind == kind, _items.key.startswith(wanted, autoescape=True))
    taken = set(transaction.scalars(similar))
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def undo(edit: Edit, items: Collection[Item]) -> None:
    """Puts back what the change altered, field by field, so that later edits to other fields stay."""
    overtaken = []
    for kind, record_store in RECORD_STORES.items():
        own = [item for item in items if item.kind == kind]
        stored = record_store.find(edit.transaction, [item.id for item in own])
        restored = {}
        for item in own:
            try:
                restored[item.id] = _reverted(item, stored.get(item.id))
            except Overtaken:
                overtaken.append(item)
        edit.put(record_store, filter(None, restored.values()))
        if record_store is not CATEGORIES:
            edit.remove(record_store, [id for id, record in restored.items() if record is None])
    if overtaken:
        raise Overtaken(overtaken)
    _drop_categories(edit, items)


def _reverted(item: Item, now: Any) -> Any:
    if now in (item.before, item.after):
        return item.before
    if None in (now, item.before, item.after) or (merged := merge(item.after, item.before, now)).conflicts:
        raise Overtaken([item])
    return merged.record


def _drop_categories(edit: Edit, items: Collection[Item]) -> None:
    """Removes the categories that the change made, unless an entry has moved in since.

    A category that was made by naming it in an entry has no history of its own.
    """
    made = {item.id for item in items if item.kind == "categories" and item.before is None}
    named = {item.after.category for item in items if item.kind == "entries" and item.after}
    named -= set(edit.transaction.scalars(select(_items.key).where(_items.kind == "categories")))
    counts = entry_counts(edit.transaction)
    edit.remove(CATEGORIES, [name for name in made | named if counts.get(name) == 0])


def _touching(record: tuple[str, str] | None) -> ColumnElement[bool]:
    if record is None:
        return true()
    return _changes.revision.in_(select(_items.revision).where(_items.kind == record[0], _items.key == record[1]))


def _load(transaction: Transaction, condition: ColumnElement[bool], offset: int = 0, limit: int = 1) -> list[Change]:
    size = select(func.count()).where(_items.revision == _changes.revision).scalar_subquery()
    query = select(tables.changes, size).where(condition).order_by(_changes.revision.desc())
    return [Change(*row) for row in transaction.execute(query.offset(offset).limit(limit))]


def stored_record(kind: str, stored: dict[str, Any] | None) -> Any:
    """Rebuilds a record from the JSON that the history keeps. None stays None."""
    return stored and _reader(kind).validate_python(stored)


@cache
def _reader(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(RECORD_STORES[kind].kind)
