"""Puts labelled questions to the bot: those of a file, or the base's own phrasings, each held out in its turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.answering.building import Builder
from bot.answering.cascade import Cascade
from bot.answering.reply import Outcome, Reply
from bot.conversation import respond
from bot.office.hours import office_day
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.errors import LoketError
from knowledge_base.formats.labelled import Labelled

FOLDS = 5


@dataclass(frozen=True)
class Trial:
    question: str
    expected: str | None  # the right entry, or None where the base has none
    category: str | None  # the RVM's class for that entry
    reply: Reply

    @property
    def best_is_right(self) -> bool:
        return self.expected is not None and self.reply.id == self.expected

    @property
    def answered_rightly(self) -> bool:
        return self.reply.outcome is Outcome.ANSWER and self.best_is_right

    @property
    def reached(self) -> bool:
        return self.answered_rightly or self.expected in [choice.id for choice in self.reply.choices]

    @property
    def classified_rightly(self) -> bool:
        return any(name == self.category for name, _ in self.reply.match.likeliest_categories(1))


def try_questions(cascade: Cascade, questions: Sequence[Labelled]) -> Iterator[Trial]:
    entries, categories = cascade.wording.entries, cascade.matcher.categories
    if strays := [labelled for labelled in questions if labelled.entry and labelled.entry not in entries]:
        raise LoketError(f'"{strays[0].question}" is labelled {strays[0].entry}, and no live entry has that id.')
    for labelled in questions:
        category = categories.get(labelled.entry or "")
        yield Trial(labelled.question, labelled.entry, category, respond(cascade, labelled.question))


def cross_validate(builder: Builder, snapshot: Snapshot) -> Iterator[Trial]:
    """Entries with one phrasing stay in the base as rivals, but have nothing to hold out."""
    day = office_day(snapshot.preferences)
    tested = {entry.id for entry in snapshot.entries if entry.is_current(day) and len(entry.phrasings) > 1}
    if not tested:
        raise LoketError("No entry has two phrasings, so none can be held out. Give a file of labelled questions.")
    for fold in range(FOLDS):
        entries, held_out = [], []
        for turn, entry in enumerate(snapshot.entries):
            held = entry.phrasings[(fold + turn) % FOLDS :: FOLDS] if entry.id in tested else ()
            entries.append(replace(entry, phrasings=tuple(text for text in entry.phrasings if text not in held)))
            held_out += [Labelled(text, entry.id) for text in held]
        yield from try_questions(builder.cascade(replace(snapshot, entries=tuple(entries)), day), held_out)
