"""Writes a stamped export, and later finds the entries that its editor started from."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from knowledge_base.content.history import find_change, list_changes, records_at
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.formats.entries.gathering import Incoming
from knowledge_base.formats.entries.stamps import Stamp
from knowledge_base.formats.notices import Kind, Notice
from knowledge_base.importing.history import imported_entries
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction

_NUMBER = re.compile(r"\+?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Baseline:
    """The entries that an export is compared with, to tell its editor's changes from everyone else's."""

    stamp: Stamp
    entries: Mapping[str, Entry]
    is_exact: bool  # False for an export from another base, or from a history that a restore has replaced


def new_stamp(transaction: Transaction, today: date) -> Stamp | None:
    """Makes the stamp for an export of the base as it is now. A base that has never been changed has none."""
    return next((Stamp(today, last.revision, last.at) for last in list_changes(transaction, limit=1)), None)


def find_baseline(transaction: Transaction, incoming: Sequence[Incoming]) -> Baseline | None:
    """Finds the baseline of entries that come from an export. Rows pasted in from a second export keep their own."""
    stamps = [stamp for stamp, _ in Counter(one.stamp for one in incoming).most_common() if stamp]
    if not stamps:
        return None
    main = _baseline(transaction, stamps[0])
    entries = dict(main.entries)
    for stamp in filter(lambda stamp: _is_in_history(transaction, stamp), stamps[1:]):
        entries |= records_at(transaction, ENTRIES, stamp.revision, {one.id for one in incoming if one.stamp == stamp})
    return Baseline(main.stamp, entries, main.is_exact)


def spreadsheet_damage(one: Incoming, old: Entry) -> Iterator[Notice]:
    """Finds values in a CSV export that a spreadsheet has rewritten: 250.000 as 250, or 4 August as 8 April."""
    values = {"id": one.id, "answer": one.answer, **one.stated} if one.origin.lower().endswith(".csv") else {}
    for name, new in values.items():
        before = getattr(old, name)
        if one.stamp and new != before and _is_rewritten(before, new):
            yield one.place.notice(Kind.REWRITTEN, before=before, after=new)


def _is_rewritten(before: object, after: object) -> bool:
    if isinstance(before, date) and isinstance(after, date):
        return (before.year, before.month, before.day) == (after.year, after.day, after.month)
    texts = (str(before), str(after))
    return all(map(_NUMBER.fullmatch, texts)) and Decimal(texts[0]) == Decimal(texts[1])


def _baseline(transaction: Transaction, stamp: Stamp) -> Baseline:
    if _is_in_history(transaction, stamp):
        return Baseline(stamp, records_at(transaction, ENTRIES, stamp.revision), is_exact=True)
    # Such a file may replace what earlier files brought. It may not know of edits by hand, or of later imports.
    return Baseline(stamp, imported_entries(transaction, until=stamp.changed_at), is_exact=False)


def _is_in_history(transaction: Transaction, stamp: Stamp) -> bool:
    change = find_change(transaction, stamp.revision)
    return change is not None and change.at == stamp.changed_at
