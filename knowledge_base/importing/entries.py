"""Plans an import of Q&A, and applies the plan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from knowledge_base.content.editing import editing
from knowledge_base.content.shelves import ENTRIES
from knowledge_base.formats.entries.gathering import Incoming
from knowledge_base.formats.entries.reading import Reading
from knowledge_base.formats.notices import Kind, Notice, Place, Refused
from knowledge_base.importing.history import handiwork, import_summary
from knowledge_base.importing.matching import Matching, phrasing_key
from knowledge_base.importing.merging import Merger
from knowledge_base.markup import shorten
from knowledge_base.records import Entry, Status
from knowledge_base.storage.database import Database, Transaction


@dataclass(frozen=True)
class Change:
    old: Entry
    new: Entry


@dataclass(frozen=True)
class Plan:
    files: tuple[str, ...]
    added: tuple[Entry, ...]
    changed: tuple[Change, ...]  # with the entries that are retired because another has taken their place
    unchanged: tuple[Entry, ...]
    missing: tuple[Entry, ...]  # in an earlier edition of the file, and not in this one
    skipped: tuple[Notice, ...]
    refused: tuple[Notice, ...]  # with any of these, the plan cannot be applied
    notes: tuple[Notice, ...]


def plan_import(transaction: Transaction, reading: Reading, *, today: date) -> Plan:
    incoming, refused = _one_for_each_name(reading.entries)
    matching = Matching(incoming, {entry.id: entry for entry in ENTRIES.all(transaction)}).run()
    for index, entry in matching.clashes.items():
        refused.append(incoming[index].place.notice(Kind.ID_TAKEN, id=entry.id, title=shorten(entry.title)))
    notes = list(reading.notes)
    for notice in _left_behind(matching):
        (refused if notice.kind is Kind.HALF_EDITED else notes).append(notice)
    merger = Merger(matching, handiwork(transaction, ENTRIES), today, notes)
    results = {index: merger.result(index) for index in range(len(incoming)) if index not in matching.clashes}
    replaced = matching.replaced | {
        old.id: index for index, old in matching.pairs.items() if results[index].id != old.id
    }
    retired, written = [], {entry.id for entry in results.values()}
    for id, index in replaced.items():
        if id not in written and matching.stored[id].status is not Status.RETIRED:
            notes.append(incoming[index].place.notice(Kind.REPLACED, id=id, by=results[index].id))
            retired.append(replace(matching.stored[id], status=Status.RETIRED))
    new, stored = [*results.values(), *retired], matching.stored
    after = stored | {entry.id: entry for entry in new}
    notes += _shared_questions([(incoming[index].place, entry) for index, entry in results.items()], after)
    accounted = {entry.id for entry in (*new, *matching.clashes.values())}
    return Plan(
        files=tuple(dict.fromkeys(one.origin for one in incoming)),
        added=tuple(entry for entry in new if entry.id not in stored),
        changed=tuple(Change(stored[entry.id], entry) for entry in new if stored.get(entry.id, entry) != entry),
        unchanged=tuple(entry for entry in new if stored.get(entry.id) == entry),
        missing=tuple(
            entry
            for entry in stored.values()
            if entry.origin in matching.editions and entry.id not in accounted and entry.status is not Status.RETIRED
        ),
        skipped=reading.skipped,
        refused=(*reading.refused, *refused),
        notes=tuple(notes),
    )


def apply_import(database: Database, plan: Plan, *, author: str, retire_missing: bool = False) -> None:
    """All or nothing. A plan is refused if an entry that it touches has been edited since it was made."""
    if plan.refused:
        raise Refused(plan.refused)
    changes = [*plan.changed]
    if retire_missing:
        changes += [Change(entry, replace(entry, status=Status.RETIRED)) for entry in plan.missing]
    entries = [*plan.added, *(change.new for change in changes)]
    with editing(database, author=author, summary=import_summary(plan.files)) as edit:
        if ENTRIES.find(edit.transaction, [entry.id for entry in entries]) != {c.old.id: c.old for c in changes}:
            raise Place(", ".join(plan.files)).refusal(Kind.STALE_PLAN)
        edit.put(ENTRIES, entries)


def _one_for_each_name(entries: Sequence[Incoming]) -> tuple[list[Incoming], list[Notice]]:
    """Several files in one import may hold the same entry, but not two versions of it."""
    kept: dict[object, Incoming] = {}
    refused = []
    for one in entries:
        key = one.name or (one.answer, one.phrasings, *one.stated.items())
        first = kept.setdefault(key, one)
        if first.answer != one.answer:
            refused.append(one.place.notice(Kind.TWO_ANSWERS, id=one.name, other=first.place))
        elif first is not one:
            phrasings = tuple(dict.fromkeys([*first.phrasings, *one.phrasings]))
            kept[key] = replace(first, phrasings=phrasings, stated={**one.stated, **first.stated})
    return list(kept.values()), refused


def _left_behind(matching: Matching) -> Iterator[Notice]:
    """In a table with no ids, a fee that is changed on one row can stay as it was on another."""
    for index, kept in matching.splits():
        new, old, entry = matching.incoming[index], matching.incoming[kept], matching.pairs[kept]
        is_one_entry = (
            matching.keys[index] <= matching.keys[kept]
            or (new.place.sheet == old.place.sheet and not new.numbers.isdisjoint(old.numbers))
            or new.broad_tag == old.broad_tag == entry.id
        )
        if is_one_entry:
            yield new.place.notice(Kind.HALF_EDITED, title=shorten(new.phrasings[0]), other=old.place)
        else:
            yield new.place.notice(Kind.SPLIT, title=shorten(new.phrasings[0]), kept=shorten(old.phrasings[0]))


def _shared_questions(imported: Sequence[tuple[Place, Entry]], base: dict[str, Entry]) -> Iterator[Notice]:
    holders: dict[str, list[Entry]] = {}
    for entry in base.values():
        if entry.status is Status.LIVE:
            for text in entry.phrasings:
                holders.setdefault(phrasing_key(text), []).append(entry)
    for place, entry in imported:
        rivals = ((text, holders[phrasing_key(text)][:2]) for text in entry.phrasings if entry.status is Status.LIVE)
        shared = ((text, other) for text, others in rivals for other in others if other.answer != entry.answer)
        if found := next(shared, None):
            yield place.notice(Kind.SHARED_QUESTION, title=shorten(found[0]), id=found[1].id)
