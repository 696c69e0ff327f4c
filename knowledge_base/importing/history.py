"""Reads from the history what imports brought, and what editors did by hand, which an import must not undo."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from knowledge_base.content.history import stored_record
from knowledge_base.content.record_stores import ENTRIES, Record, RecordStore, batches
from knowledge_base.records import Entry, Status
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction

_IMPORT = "Impor "  # how the history knows an import: its summary starts with this

_items, _changes = tables.change_items.c, tables.changes.c
_IS_IMPORT = _changes.summary.startswith(_IMPORT)


@dataclass(frozen=True)
class ManualEdits:
    """What editors have typed, retired and corrected, by the record's id."""

    phrasings: dict[str, set[str]]
    retired: set[str]
    outdated_answers: dict[str, set[str]]  # replaced by hand, with no import of an answer since
    outdated_titles: dict[str, set[str]]  # likewise; an empty one is always among them


def import_summary(names: Iterable[str]) -> str:
    """Writes the history's line for an import of these files."""
    return _IMPORT + ", ".join(dict.fromkeys(names))


def is_import(summary: str) -> bool:
    """Whether a line of the history is that of an import, or of undoing one."""
    return summary.startswith(_IMPORT)


def manual_edits(transaction: Transaction, record_store: RecordStore[Record]) -> ManualEdits:
    """Replays the history of each record that an editor has touched, to find what they did."""
    edited = select(_items.key).join(tables.changes).where(_items.kind == record_store.table.name, ~_IS_IMPORT)
    query = (
        select(_items.key, _items.before, _items.after, _IS_IMPORT)
        .join(tables.changes)
        .where(_items.kind == record_store.table.name, _items.key.in_(edited.correlate(None)))
        .order_by(_items.revision)
    )
    found = ManualEdits(defaultdict(set), set(), defaultdict(set), defaultdict(set))
    for id, before, after, by_import in transaction.execute(query):
        before = before or {}
        if not after or (by_import and before.get("answer") != after.get("answer")):
            found.outdated_answers.pop(id, None)
        old_title, new_title = (record.get("given_title", "") for record in (before, after or {}))
        if old_title != new_title and (by_import or not after):
            found.outdated_titles.pop(id, None)
        elif old_title != new_title:
            found.outdated_titles[id] |= {old_title, ""}
        if after and not by_import:
            found.phrasings[id] |= set(after.get("phrasings", ())) - set(before.get("phrasings", ()))
            found.outdated_answers[id].add(before.get("answer", ""))
            found.outdated_answers[id] -= {after.get("answer"), ""}
            if after["status"] != Status.RETIRED:
                found.retired.discard(id)
            elif before.get("status") != Status.RETIRED:
                found.retired.add(id)
    return found


def last_imported(
    transaction: Transaction, record_store: RecordStore[Record], ids: Collection[str]
) -> dict[str, Record]:
    """Gives each of these records as its last import left it. One that was never imported is left out."""
    kind = record_store.table.name
    query = select(_items.key, _items.after).join(tables.changes).where(_items.kind == kind, _IS_IMPORT)
    chosen = (query.where(_items.key.in_(batch)).order_by(_items.revision) for batch in batches(ids))
    latest = {id: after for one in chosen for id, after in transaction.execute(one) if after}
    return {id: stored_record(kind, after) for id, after in latest.items()}


def imported_entries(transaction: Transaction, *, until: datetime) -> dict[str, Entry]:
    """Gives each entry as the last import up to that moment left it, or as a later import first brought it."""
    query = (
        select(_items.key, _items.after)
        .join(tables.changes)
        .where(_items.kind == ENTRIES.table.name, _IS_IMPORT, (_changes.at <= until) | _items.before.is_(None))
        .order_by(_items.revision)
    )
    latest = {id: after for id, after in transaction.execute(query) if after}
    return {id: stored_record(ENTRIES.table.name, after) for id, after in latest.items()}
