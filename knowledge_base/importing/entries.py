"""Plans an import of Q&A, and applies the plan."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.formats.entries.gathering import Incoming
from knowledge_base.formats.entries.reading import EntriesRead
from knowledge_base.formats.notices import Kind, Notice, Place, Refused
from knowledge_base.importing.decisions import Decision, Reconciler
from knowledge_base.importing.exports import find_baseline, spreadsheet_damage
from knowledge_base.importing.history import import_summary, manual_edits
from knowledge_base.importing.matching import Matching, phrasing_key
from knowledge_base.importing.merging import Merger
from knowledge_base.markup import shorten
from knowledge_base.records import Entry, Status
from knowledge_base.storage.database import Database, Transaction


@dataclass(frozen=True)
class EntryUpdate:
    """A stored entry, and what the import makes of it."""

    old: Entry
    new: Entry


@dataclass(frozen=True)
class Plan:
    """All that an import would do, for a preview to show and `apply_import` to carry out."""

    files: tuple[str, ...]
    added: tuple[Entry, ...]
    changed: tuple[EntryUpdate, ...]  # with the entries that are retired because another has taken their place
    unchanged: tuple[Entry, ...]
    missing: tuple[Entry, ...]  # in an earlier edition of the file, and not in this one
    skipped: tuple[Notice, ...]
    refused: tuple[Notice, ...]  # with any of these, the plan cannot be applied
    notes: tuple[Notice, ...]
    decisions: tuple[Decision, ...]

    @property
    def unsettled(self) -> tuple[Notice, ...]:
        """The conflicts that must be settled before the plan can be applied."""
        return tuple(decision.notice for decision in self.decisions if decision.overwrite is None)


def plan_import(
    transaction: Transaction, reading: EntriesRead, *, today: date, overwrite: Mapping[str, bool] | None = None
) -> Plan:
    """Works out an import. `overwrite` replies to an earlier plan's decisions, each under its `id`.

    An export is first compared with the entries as they were exported, and what has changed since is then merged in.
    """
    incoming, refused = _one_for_each_name(reading.entries)
    notes, current = list(reading.notes), {entry.id: entry for entry in ENTRIES.all(transaction)}
    baseline, by_hand = find_baseline(transaction, incoming), manual_edits(transaction, ENTRIES)
    known = current | dict(baseline.entries if baseline else {})
    matching = Matching(incoming, known, baseline, overwrite or {}).run()
    files = tuple(dict.fromkeys(one.origin for one in incoming))
    if baseline and not baseline.is_exact and current:
        notes.append(Place(", ".join(files)).notice(Kind.FOREIGN_EXPORT))
    for index, entry in matching.clashes.items():
        refused.append(incoming[index].place.notice(Kind.ID_TAKEN, id=entry.id, title=shorten(entry.title)))
    for index, entry in matching.pairs.items():
        refused += spreadsheet_damage(incoming[index], entry)
    for notice in _left_behind(matching):
        (refused if notice.kind is Kind.HALF_EDITED else notes).append(notice)
    merger = Merger(matching, by_hand, today, notes, refused)
    reconciler = Reconciler(current, baseline, by_hand, overwrite or {}, today, notes)
    results = _results(matching, merger, reconciler)
    new = [*results.values(), *_replaced(matching, results, current, notes)]
    after = current | {entry.id: entry for entry in new}
    notes += _shared_questions([(incoming[index].place, entry) for index, entry in results.items()], after)
    accounted = {entry.id for entry in (*new, *matching.clashes.values())}
    missing = (current[id] for id in matching.expected if id in current and id not in accounted)
    return Plan(
        files=files,
        added=tuple(entry for entry in new if entry.id not in current),
        changed=tuple(EntryUpdate(current[entry.id], entry) for entry in new if current.get(entry.id, entry) != entry),
        unchanged=tuple(entry for entry in new if current.get(entry.id) == entry),
        missing=tuple(entry for entry in missing if entry.status is not Status.RETIRED),
        skipped=reading.skipped,
        refused=(*reading.refused, *refused),
        notes=tuple(notes),
        decisions=(*reconciler.decisions, *_lookalikes(matching)),
    )


def apply_import(database: Database, plan: Plan, *, author: str, retire_missing: bool = False) -> None:
    """Carries out a plan, all or nothing. It is refused if an entry that it touches has been edited since."""
    if plan.refused or plan.unsettled:
        raise Refused([*plan.refused, *plan.unsettled])
    changes = [*plan.changed]
    if retire_missing:
        changes += [EntryUpdate(entry, replace(entry, status=Status.RETIRED)) for entry in plan.missing]
    entries = [*plan.added, *(change.new for change in changes)]
    with editing(database, author=author, summary=import_summary(plan.files)) as edit:
        if ENTRIES.find(edit.transaction, [entry.id for entry in entries]) != {c.old.id: c.old for c in changes}:
            raise Place(", ".join(plan.files)).refusal(Kind.STALE_PLAN)
        edit.put(ENTRIES, entries)


def _results(matching: Matching, merger: Merger, reconciler: Reconciler) -> dict[int, Entry]:
    """Works out the entry to store for each incoming one."""
    results = {}
    for index, one in enumerate(matching.incoming):
        if index not in matching.clashes:
            new, old = merger.result(index), matching.pairs.get(index)
            if entry := reconciler.result(old, new, one.place) if old else new:
                results[index] = entry
    return results


def _replaced(
    matching: Matching, results: dict[int, Entry], current: dict[str, Entry], notes: list[Notice]
) -> Iterator[Entry]:
    """Retires each stored entry whose question now belongs to an entry with another id."""
    written = {entry.id for entry in results.values()}
    for id, index in (matching.replaced | {old.id: index for index, old in matching.pairs.items()}).items():
        if id not in written and id in current and index in results and current[id].status is not Status.RETIRED:
            notes.append(matching.incoming[index].place.notice(Kind.REPLACED, id=id, by=results[index].id))
            yield replace(current[id], status=Status.RETIRED)


def _lookalikes(matching: Matching) -> Iterator[Decision]:
    for index, old in matching.lookalikes.items():
        one = matching.incoming[index]
        notice = one.place.notice(Kind.MAY_BE_SAME, title=shorten(one.phrasings[0]), other=shorten(old.title))
        title = one.title or old.given_title
        overwritten = replace(old, phrasings=one.phrasings, answer=one.answer, given_title=title, **one.stated)
        yield Decision(old.id, notice, old, overwritten, overwrite=index in matching.pairs)


def _one_for_each_name(entries: Sequence[Incoming]) -> tuple[list[Incoming], list[Notice]]:
    """Joins an entry's copies. Several files in one import may hold the same entry, but not two versions of it."""
    kept: dict[object, Incoming] = {}
    refused = []
    for one in entries:
        key = one.name or (one.answer, one.phrasings, *one.stated.items())
        first = kept.setdefault(key, one)
        if first.answer != one.answer:
            refused.append(one.place.notice(Kind.TWO_ANSWERS, id=one.name, other=first.place))
        elif first is not one:
            phrasings = tuple(dict.fromkeys([*first.phrasings, *one.phrasings]))
            title = one.title if one.title and not first.title else first.title
            kept[key] = replace(first, phrasings=phrasings, title=title, stated={**one.stated, **first.stated})
    return list(kept.values()), refused


def _left_behind(matching: Matching) -> Iterator[Notice]:
    """Finds, in a table with no ids, a fee that was changed on one row and left as it was on another."""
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
