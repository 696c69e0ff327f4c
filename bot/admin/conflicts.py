"""Merges a posted form with what colleagues have saved since it was opened.

Such a form carries, as `versi`, the revision of the base that it was filled in from.
"""

from dataclasses import replace
from typing import Any

from bot.admin.request import StaffRequest
from knowledge_base.content.history import records_at
from knowledge_base.content.merging import merge
from knowledge_base.content.record_stores import Record, RecordStore
from knowledge_base.storage.database import Transaction


class Conflict(Exception):
    """Raised when two people changed one field. `merged` has all their changes, with this editor's in that field."""

    def __init__(self, merged: Any, theirs: Any, fields: tuple[str, ...]) -> None:
        super().__init__()
        self.merged, self.theirs = merged, theirs
        self.overwritten = replace(theirs, **{name: getattr(merged, name) for name in fields})


def opened_at(request: StaffRequest) -> int:
    """Reads the revision that the posted form was filled in from. A form that names none has seen no change."""
    version = request.text("versi")
    return int(version) if version.isdecimal() and len(version) < 18 else 0


def as_opened(
    request: StaffRequest, transaction: Transaction, record_store: RecordStore[Record], id: str
) -> Record | None:
    """Gives a record as it was when the posted form was opened."""
    return records_at(transaction, record_store, opened_at(request), [id]).get(id)


def merged(opened: Record, mine: Record, theirs: Record) -> Record:
    """Merges both sides' changes, or raises `Conflict`. If the record was removed, `theirs` is a blank one."""
    if opened.id and not theirs.id:
        raise Conflict(mine, theirs, ())
    result = merge(opened, mine, theirs)
    if result.conflicts:
        raise Conflict(result.record, theirs, result.conflicts)
    return result.record
