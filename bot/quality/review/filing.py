"""What an editor can make of a cluster. Each is one edit, which the history can undo."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bot.tickets.wordings import bare_wording
from knowledge_base.chats.grades import wording_key
from knowledge_base.chats.review_queue import mark_reviewed
from knowledge_base.content.editing import Edit
from knowledge_base.content.record_stores import ENTRIES, OUT_OF_SCOPE
from knowledge_base.content.snapshot import current_revision
from knowledge_base.records import Entry, OutOfScope, Status
from knowledge_base.storage.database import Transaction


@dataclass(frozen=True)
class Selection:
    """The wordings that an editor has seen and ticked, and the exchanges that leave the queue with them."""

    wordings: Sequence[str]
    exchanges: Collection[int]

    @property
    def first(self) -> str:
        return bare_wording(self.wordings[0])


@dataclass(frozen=True)
class Filing:
    """What came of filing a selection."""

    learnt: int
    revision: int | None  # None where the base did not change
    taken: list[tuple[str, Entry]]  # wordings that were left out, each with the other entry that has it


def as_filed(transaction: Transaction, selection: Selection, entry: Entry) -> Entry:
    """Returns the entry as `file_under` would store it."""
    return replace(entry, phrasings=(*entry.phrasings, *_new_and_taken(transaction, selection, entry.id)[0]))


def file_under(edit: Edit, selection: Selection, entry: Entry) -> Filing:
    """Adds the selected wordings to an entry as phrasings."""
    fresh, taken = _new_and_taken(edit.transaction, selection, entry.id)
    if fresh:
        edit.put(ENTRIES, [replace(entry, phrasings=(*entry.phrasings, *fresh))])
    return _finish(edit, selection, fresh, taken)


def mark_out_of_scope(edit: Edit, selection: Selection, id: str) -> Filing:
    """Stores the selected wordings as one out-of-scope mark."""
    fresh, taken = _new_and_taken(edit.transaction, selection, None)
    if fresh:
        edit.put(OUT_OF_SCOPE, [OutOfScope(id, tuple(fresh))])
    return _finish(edit, selection, fresh, taken)


def _new_and_taken(
    transaction: Transaction, selection: Selection, own: str | None
) -> tuple[list[str], list[tuple[str, Entry]]]:
    """Sets aside the wordings that another live entry has, since the bot answers a shared phrasing with neither."""
    wordings = {wording_key(text): text for text in map(bare_wording, selection.wordings) if wording_key(text)}
    taken = []
    for entry in ENTRIES.all(transaction):
        if entry.id == own or entry.status is Status.LIVE:
            held = [wordings.pop(key) for key in map(wording_key, entry.phrasings) if key in wordings]
            taken += [(text, entry) for text in held if entry.id != own]
    return list(wordings.values()), taken


def _finish(edit: Edit, selection: Selection, fresh: list[str], taken: list[tuple[str, Entry]]) -> Filing:
    revision = current_revision(edit.transaction) + 1 if fresh else None
    if fresh or not taken:
        mark_reviewed(edit.transaction, selection.exchanges, revision or 0)
    return Filing(len(fresh), revision, taken)
