"""Merges two people's edits of one record, given the version that both started from."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, Generic

from knowledge_base.content.record_stores import Record
from knowledge_base.records import Entry

# Two sound edits can add up to nonsense, as when one moves the first day and the other the last.
_SOUND_TOGETHER: dict[tuple[str, ...], Callable[..., bool]] = {
    ("valid_from", "valid_until"): lambda start, end: not (start and end) or start <= end,
    ("next_answer", "next_answer_from"): lambda text, start: bool(text) == bool(start),
    ("next_answer_from", "valid_until"): lambda start, end: not (start and end) or start <= end,
    ("phrasings",): bool,
}


@dataclass(frozen=True)
class Merged(Generic[Record]):
    """A record with both sides' edits. The fields named in `conflicts` could not take both, and hold mine."""

    record: Record
    conflicts: tuple[str, ...]


def merge(base: Record, mine: Record, theirs: Record) -> Merged[Record]:
    """Takes each field from the side that changed it. A tuple, such as the phrasings, merges item by item.

    To settle the conflicts the other way, swap `mine` and `theirs`.
    """
    values: dict[str, Any] = {}
    conflicts = set()
    for name in (field.name for field in fields(base)):
        was, own, other = (getattr(record, name) for record in (base, mine, theirs))
        if own == was:
            values[name] = other
        elif other in (was, own):
            values[name] = own
        elif isinstance(own, tuple):
            values[name] = _merge_items(was, own, other)
        else:
            values[name] = own
            conflicts.add(name)
    while unsound := _unsound_fields(values, vars(mine), vars(theirs)):
        values |= {name: getattr(mine, name) for name in unsound}
        conflicts |= unsound
    return Merged(replace(base, **values), tuple(name for name in values if name in conflicts))


def with_schedule_applied(entry: Entry, today: date) -> Entry:
    """Makes a scheduled answer that is already being sent into the entry's plain answer."""
    if entry.next_answer_from and entry.next_answer_from <= today:
        return replace(entry, answer=entry.next_answer, next_answer="", next_answer_from=None)
    return entry


def _merge_items(base: tuple[str, ...], mine: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...]:
    """Drops what either side removed, and keeps what either added. A side that changed the first sets the order."""
    removed = set(base) - (set(mine) & set(theirs))
    ordered = (*theirs, *mine) if mine[:1] == base[:1] else (*mine, *theirs)
    return tuple(item for item in dict.fromkeys(ordered) if item not in removed)


def _unsound_fields(merged: dict[str, Any], mine: dict[str, Any], theirs: dict[str, Any]) -> set[str]:
    """Finds the fields whose merged values make no sense together, and are neither side's own."""
    found: set[str] = set()
    for names, is_sound in _SOUND_TOGETHER.items():
        if merged.keys() >= set(names):
            values, *sides = ([side[name] for name in names] for side in (merged, mine, theirs))
            if values not in sides and not is_sound(*values):
                found.update(names)
    return found
