"""Makes every change to the base: all or nothing, with an author, a time and a new revision number."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import select

from knowledge_base.content.record_stores import Record, RecordStore
from knowledge_base.storage import tables
from knowledge_base.storage.database import Database, Transaction


@dataclass(frozen=True)
class EditCounts:
    """How many records a `put` added, changed and left as they were."""

    added: int
    changed: int
    unchanged: int


@dataclass(frozen=True)
class Edit:
    """Writes records within one change, and remembers what each was for the history."""

    transaction: Transaction
    # (table, id) -> the record before and after, None where there is none
    touched: dict[tuple[str, str], tuple[object, object]] = field(default_factory=dict)

    def put(self, record_store: RecordStore[Record], records: Iterable[Record]) -> EditCounts:
        """Adds each record, or replaces the one with its id."""
        new = {record.id: record for record in records}
        old = record_store.find(self.transaction, new)
        added: list[Record] = [record for id, record in new.items() if id not in old]
        changed: list[Record] = [record for id, record in new.items() if old.get(id, record) != record]
        record_store.store(self.transaction, added=added, changed=changed)
        for record in [*added, *changed]:
            self._note(record_store, record.id, old.get(record.id), record)
        return EditCounts(len(added), len(changed), len(new) - len(added) - len(changed))

    def remove(self, record_store: RecordStore[Record], ids: Collection[str]) -> int:
        old = record_store.find(self.transaction, ids)
        record_store.discard(self.transaction, old)
        for id, record in old.items():
            self._note(record_store, id, record, None)
        return len(old)

    def _note(self, record_store: RecordStore[Record], id: str, before: object, after: object) -> None:
        key = (record_store.table.name, id)
        self.touched[key] = (self.touched[key][0] if key in self.touched else before, after)


@contextmanager
def editing(database: Database, *, author: str, summary: str) -> Iterator[Edit]:
    """Opens one change. Edits run one at a time, so what is read inside one is still true when it commits."""
    with database.write() as transaction:
        revision = transaction.execute(select(tables.state.c.revision).with_for_update()).scalar_one() + 1
        edit = Edit(transaction)
        yield edit
        items = [
            {"revision": revision, "kind": kind, "key": key, "before": as_json(before), "after": as_json(after)}
            for (kind, key), (before, after) in edit.touched.items()
            if before != after
        ]
        if items:
            change = {"revision": revision, "at": datetime.now(UTC), "author": author, "summary": summary}
            transaction.execute(tables.changes.insert(), change)
            transaction.execute(tables.change_items.insert(), items)
            transaction.execute(tables.state.update().values(revision=revision))


def as_json(record: object) -> dict[str, Any] | None:
    """Gives a record as the history keeps it."""
    if record is None:
        return None
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in vars(record).items()}
