"""Makes the entry that an import stores, from what the file states and what the base already has."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from knowledge_base.formats.entries.gathering import Incoming
from knowledge_base.formats.entries.rows import name_key
from knowledge_base.formats.notices import Kind, Notice
from knowledge_base.importing.history import ManualEdits
from knowledge_base.importing.matching import Matching, phrasing_key
from knowledge_base.markup import shorten
from knowledge_base.records import Entry, Status

_WORDS_IN_AN_ID = 6


@dataclass
class Merger:
    """Applies each incoming entry to the stored one that it was paired with, or makes a new one of it."""

    matching: Matching
    manual_edits: ManualEdits
    today: date
    notes: list[Notice]
    refused: list[Notice]
    _uses: Counter[str] = field(default_factory=Counter)

    def result(self, index: int) -> Entry:
        one, old = self.matching.incoming[index], self.matching.pairs.get(index)
        if old and _has_lost_first_row(one, old):
            given = {name: value for name, value in one.stated.items() if value}
            one = replace(one, answer=one.answer or old.answer, stated={"status": old.status, **given})
        if old is None:
            id = one.name or self._new_id(one)
            entry = Entry(id=id, phrasings=one.phrasings, answer=one.answer, origin=self._origins[one.origin])
            entry = replace(entry, given_title=one.title or "", **one.stated)
            status = Status.LIVE
        else:
            is_renamed = one.id or index in self.matching.reused or old.id in self._names
            id = (one.name or self._new_id(one)) if is_renamed else old.id
            entry = replace(old, id=id, phrasings=self._phrasings(index, old), answer=one.answer)
            entry = self._with_answer_in_sight(replace(entry, **one.stated), one, old)
            entry = replace(entry, given_title=self._title(index, old))
            status = self._status(one, old)
        self._check_dates(entry, one, old)
        if entry.category and entry.category not in self._stored_categories:
            entry = replace(entry, category=self._spellings.get(name_key(entry.category), entry.category))
        if not (entry.answer or entry.next_answer) and status is Status.LIVE:
            status = Status.DRAFT
            if "status" not in one.stated:
                self.notes.append(one.place.notice(Kind.DRAFT, title=shorten(entry.title)))
        return replace(entry, status=one.stated.get("status", status))

    def _with_answer_in_sight(self, entry: Entry, one: Incoming, old: Entry) -> Entry:
        """Cancels a scheduled answer that is in force and would hide a new answer, or refuses if that is unclear."""
        start, baseline = entry.next_answer_from, self.matching.baseline
        is_new = entry.answer not in ("", old.answer, old.next_answer)
        if not (is_new and start and start <= self.today and entry.next_answer == old.next_answer):
            return entry
        if "next_answer" not in one.stated or (baseline and baseline.is_exact and start <= baseline.stamp.day):
            return replace(entry, next_answer="", next_answer_from=None)
        self.refused.append(one.place.notice(Kind.HIDDEN_ANSWER))
        return entry

    def _check_dates(self, entry: Entry, one: Incoming, old: Entry | None) -> None:
        """Refuses dates that make no sense together, whether the file gives both or only one of them."""
        if (flaw := _flaw(entry)) and not (old and _flaw(old) is flaw):
            # A whole base that is being moved arrives as it was.
            is_moved = old is None and one.id and one.stated.keys() >= {"category", "valid_from", "valid_until"}
            (self.notes if is_moved else self.refused).append(one.place.notice(flaw))

    def _phrasings(self, index: int, old: Entry) -> tuple[str, ...]:
        """Merges an entry's phrasings.

        An export lists them all, a new edition drops only what an import brought, and any other file adds to them.
        """
        one = self.matching.incoming[index]
        if self.matching.is_exported(index):
            places = {text: place for place, text in enumerate(old.phrasings if self._is_sorted else ())}
            return tuple(sorted(one.phrasings, key=lambda text: places.get(text, len(places))))
        is_edition = old.origin in self.matching.editions
        by_hand = self.manual_edits.phrasings.get(old.id, set())
        kept = [
            text
            for text in old.phrasings
            if (text in by_hand or not is_edition) and phrasing_key(text) not in self.matching.asked
        ]
        if kept:
            self.notes.append(one.place.notice(Kind.KEPT_PHRASINGS, id=old.id, count=len(kept)))
        merged = (*one.phrasings, *kept)
        return old.phrasings if kept and set(merged) == set(old.phrasings) else merged

    def _title(self, index: int, old: Entry) -> str:
        """Keeps what an editor made of the title, unless the file is an export or brings a title that is new."""
        one = self.matching.incoming[index]
        if one.title is None or (not one.title and _has_lost_first_row(one, old)):
            return old.given_title
        if self.matching.is_exported(index) or one.title not in self.manual_edits.outdated_titles.get(old.id, ()):
            return one.title
        if one.title and old.given_title not in ("", one.title):
            self.notes.append(one.place.notice(Kind.KEPT_TITLE, id=old.id, title=old.title))
        return old.given_title

    def _status(self, one: Incoming, old: Entry) -> Status:
        """Decides the status of an entry whose file states none."""
        if old.status is Status.RETIRED and old.id in self.manual_edits.retired:
            if "status" not in one.stated:
                self.notes.append(one.place.notice(Kind.STAYS_RETIRED, id=old.id))
            return Status.RETIRED
        return Status.DRAFT if old.status is Status.DRAFT and old.answer else Status.LIVE

    @cached_property
    def _is_sorted(self) -> bool:
        """Whether the rows were sorted by question, which is a way to look at them and no change of their order."""
        runs = [one.phrasings for one in self.matching.incoming]
        runs.append(tuple(run[0] for run in runs if run))
        keys = [[phrasing_key(text) for text in run] for run in runs]
        return any(all(run == sorted(run, reverse=way) for run in keys) for way in (False, True))

    @cached_property
    def _stored_categories(self) -> set[str | None]:
        return {entry.category for entry in self.matching.stored.values()}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """How the entries outside the files spell their categories, so that "biaya" joins their "Biaya"."""
        names = (entry.category for id, entry in self.matching.stored.items() if id not in self.matching.claimed)
        return {name_key(name): name for name in dict.fromkeys(names) if name}

    @cached_property
    def _origins(self) -> dict[str, str]:
        """The new entries of "faq-final2.xlsx" join those of "faq.xlsx", so the next edition answers for them all."""
        incoming, editions = self.matching.incoming, self.matching.editions
        sizes = Counter(one.origin for one in incoming)
        earlier = Counter((incoming[index].origin, old.origin) for index, old in self.matching.pairs.items())
        joined = {new: old for (new, old), count in earlier.items() if old in editions and 2 * count >= sizes[new]}
        return {origin: joined.get(origin) or origin for origin in sizes}

    @cached_property
    def _names(self) -> set[str]:
        return {one.name for one in self.matching.incoming}

    @cached_property
    def _taken(self) -> set[str]:
        return {*self.matching.stored, *self._names}

    def _new_id(self, one: Incoming) -> str:
        words = re.findall(r"[a-z\d]+", unicodedata.normalize("NFKD", one.phrasings[0]).lower())
        id = stem = "-".join(words[:_WORDS_IN_AN_ID])[:60] or "entri"
        while id in self._taken:
            self._uses[stem] += 1
            id = f"{stem}-{self._uses[stem] + 1}"
        self._taken.add(id)
        return id


def _has_lost_first_row(one: Incoming, old: Entry) -> bool:
    """Whether the row that held its values was deleted from an xlsx export. Then its empty cells clear nothing."""
    if one.stamp:
        return one.is_continuation
    return bool(one.id and old.answer and not one.answer and old.first_phrasing not in one.phrasings)


def _flaw(entry: Entry) -> Kind | None:
    end = entry.valid_until or date.max
    if end < (entry.valid_from or end):
        return Kind.ENDS_BEFORE_START
    return Kind.SCHEDULE_TOO_LATE if end < (entry.next_answer_from or end) else None
