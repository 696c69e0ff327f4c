"""Asks what an import cannot settle alone: whether the file's version of an entry should replace the stored one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from knowledge_base.content.merging import merge, with_schedule_applied
from knowledge_base.formats.notices import Kind, Notice, Place
from knowledge_base.importing.exports import Baseline
from knowledge_base.importing.history import ManualEdits
from knowledge_base.markup import shorten
from knowledge_base.records import Entry


@dataclass(frozen=True)
class Decision:
    """A question for the person who imports, with the stored entry as either reply would leave it."""

    id: str  # of the stored entry
    notice: Notice
    kept: Entry
    overwritten: Entry
    overwrite: bool | None  # the reply that the plan follows; None for a conflict that nobody has settled

    @property
    def is_conflict(self) -> bool:
        """Whether the file is known to mean this entry. Otherwise the question is whether it does."""
        return self.notice.kind is not Kind.MAY_BE_SAME


@dataclass
class Reconciler:
    """Joins what a file changes with what was changed in the base that the file does not know of."""

    current: Mapping[str, Entry]
    baseline: Baseline | None
    manual_edits: ManualEdits
    overwrite: Mapping[str, bool]  # the replies so far, by the stored entry's id
    today: date
    notes: list[Notice]
    decisions: list[Decision] = field(default_factory=list)

    def result(self, old: Entry, new: Entry, place: Place) -> Entry | None:
        """Gives the entry to store when the file turns `old` into `new`, or None for one that stays removed."""
        now = self.current.get(old.id)
        if now is None:
            return None if new == old else new
        if self.baseline is None:
            if new.answer not in self.manual_edits.outdated_answers.get(old.id, ()):
                return new
            kept = replace(new, answer=now.answer, next_answer=now.next_answer, next_answer_from=now.next_answer_from)
            return self._decide(Kind.OUTDATED_ANSWER, place, old.id, kept, new, default=False)
        if old.id not in self.baseline.entries:
            kept = replace(now, id=new.id, phrasings=new.phrasings)
            return self._decide(Kind.CONFLICT, place, old.id, kept, new)
        if now in (old, new):
            return new
        if new == old:
            self.notes.append(place.notice(Kind.CHANGED_SINCE, id=old.id))
            return now
        # An answer that was scheduled meanwhile and is in force counts as a changed answer.
        base, mine, theirs = (with_schedule_applied(entry, self.today) for entry in (old, new, now))
        merged = merge(base, mine, theirs)
        if merged.conflicts:
            return self._decide(Kind.CONFLICT, place, old.id, merge(base, theirs, mine).record, merged.record)
        self.notes.append(place.notice(Kind.CHANGED_SINCE, id=old.id))
        return merged.record

    def _decide(
        self, kind: Kind, place: Place, id: str, kept: Entry, overwritten: Entry, default: bool | None = None
    ) -> Entry:
        if kept == overwritten:
            return overwritten
        reply = self.overwrite.get(id, default)
        self.decisions.append(Decision(id, place.notice(kind, title=shorten(kept.title)), kept, overwritten, reply))
        return overwritten if reply else kept
