"""Finds the answers whose written dates have all passed, and remembers which of them staff say are still right."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from sqlalchemy import select

from knowledge_base.content.record_stores import ENTRIES, batches
from knowledge_base.formats.mentioned_dates import DateMention, mentioned_dates
from knowledge_base.markup import unmarked
from knowledge_base.records import Entry
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.upsert import upsert

# A date with no year is taken to be still to come when it was written, unless it had passed this lately.
_STALE_WHEN_WRITTEN = timedelta(days=90)
_ONE_SCHEDULE = timedelta(days=366)  # a coming date that is further from a passed one is about something else
_HISTORY = timedelta(days=10 * 366)  # no answer in use has a deadline so long ago

_items = tables.change_items.c


@dataclass(frozen=True)
class PassedDate:
    """An answer that students still get, and the last of its dates to have passed."""

    entry: Entry
    written: str
    day: date


def passed_dates(transaction: Transaction, entries: Iterable[Entry], today: date) -> list[PassedDate]:
    """Lists them with the most recent first. An answer whose replacement is scheduled is being seen to already."""
    sent = (one for one in entries if one.is_current(today) and (one.next_answer_from or today) <= today)
    dated = [(entry, mentions) for entry in sent if (mentions := _mentions(entry.answer_on(today)))]
    answers = _past_answers(transaction, [one.id for one, mentions in dated if not all(m.year for m in mentions)])
    checks = {(id, written): day for id, written, day in transaction.execute(select(tables.date_checks))}
    found = []
    for entry, mentions in dated:
        days = {}
        for one in mentions:
            written = _written_on(one, answers.get(entry.id, [])) or today
            days[one] = one.last_day(max(written - _STALE_WHEN_WRITTEN, checks.get((entry.id, one.written), date.min)))
        if (last := last_passed(days, today)) and days[last] >= checks.get((entry.id, last.written), date.min):
            found.append(PassedDate(entry, last.written, days[last]))
    return sorted(found, key=lambda one: one.day, reverse=True)


def last_passed(days: Mapping[DateMention, date], today: date) -> DateMention | None:
    """Finds the date by which an answer is out of date, given the last day of each.

    A schedule is current until its last date. Days and months say more than the year that they are in, so years count
    only where there is nothing else.
    """
    recent = [one for one, day in days.items() if today - day < _HISTORY]
    telling = [one for one in recent if one.first_day is None] or recent
    last = max((one for one in telling if days[one] < today), key=days.__getitem__, default=None)
    if last is None or any(today <= days[one] <= days[last] + _ONE_SCHEDULE for one in telling):
        return None
    return last


def confirm_dates(transaction: Transaction, entry: Entry, today: date) -> None:
    """Notes that an answer is right despite its passed dates. One with no year is asked about again in a year."""
    for mention in _mentions(entry.answer_on(today)):
        upsert(transaction, tables.date_checks, {"entry": entry.id, "written": mention.written, "day": today})


@lru_cache(maxsize=20_000)
def _mentions(answer: str) -> tuple[DateMention, ...]:
    return tuple(mentioned_dates(unmarked(answer)))


def _past_answers(transaction: Transaction, ids: Collection[str]) -> dict[str, list[tuple[date, str]]]:
    """Gives what each entry has said after each change, the oldest first, scheduled answers included."""
    query = select(_items.key, tables.changes.c.at, _items.after["answer"], _items.after["next_answer"])
    query = query.join(tables.changes).where(_items.kind == ENTRIES.table.name).order_by(_items.revision)
    found: dict[str, list[tuple[date, str]]] = {}
    for batch in batches(ids):
        for id, at, answer, scheduled in transaction.execute(query.where(_items.key.in_(batch))):
            found.setdefault(id, []).append((at.date(), f"{answer or ''}\n{scheduled or ''}"))
    return found


def _written_on(mention: DateMention, answers: list[tuple[date, str]]) -> date | None:
    """Finds the day since which an entry has named a date, whatever else was edited."""
    since = None
    for day, answer in reversed(answers):
        if all(one.written != mention.written for one in _mentions(answer)):
            break
        since = day
    return since
