"""Puts labelled questions to the bot: those of a file, or the base's own phrasings, each held out in its turn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.answering.building import Builder
from bot.answering.cascade import Cascade
from bot.answering.reply import Reply
from bot.conversation import respond
from bot.office.hours import office_day, read_office
from bot.quality.evaluation.figures import QuestionResult
from knowledge_base.chats.grades import regression_set
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.errors import LoketError
from knowledge_base.formats.labelled import Labelled
from knowledge_base.storage.database import Database

FOLDS = 5


@dataclass(frozen=True)
class Trial:
    """One labelled question, the bot's reply, and how that reply did."""

    question: str
    expected: str | None  # the right entry, or None where the base has none
    reply: Reply
    result: QuestionResult


def graded_questions(database: Database) -> list[Labelled]:
    """Lists the graded chats that can be replayed today."""
    with database.read() as transaction:
        return regression_set(transaction, read_office(transaction).today())


def try_questions(cascade: Cascade, questions: Sequence[Labelled]) -> Iterator[Trial]:
    """Asks each question on its own. Refuses a label that names no live entry."""
    entries, categories = cascade.wording.entries, cascade.matcher.categories
    if strays := [labelled for labelled in questions if labelled.entry and labelled.entry not in entries]:
        raise LoketError(f'"{strays[0].question}" is labelled {strays[0].entry}, and no live entry has that id.')
    for labelled in questions:
        reply, right = respond(cascade, labelled.question), labelled.entry
        result = QuestionResult.of(reply, [right] if right else [], categories.get(right or ""))
        yield Trial(labelled.question, right, reply, result)


def cross_validate(builder: Builder, snapshot: Snapshot) -> Iterator[Trial]:
    """Holds out each phrasing once and asks it. An entry with only one phrasing stays in the base, untested."""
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


def confused_entries(trials: Sequence[Trial]) -> list[tuple[tuple[str, ...], int]]:
    """Counts the pairs of entries that were taken for each other, the commonest first."""
    wrong = (one for one in trials if not one.result.is_best_right)
    return Counter(
        tuple(sorted((one.expected, one.reply.id))) for one in wrong if one.expected and one.reply.id
    ).most_common()


def failures(trials: Sequence[Trial]) -> list[Trial]:
    """Lists the wrong answers, the most confident first, and then the answers that were missed."""
    failed = [one for one in trials if (one.result.is_sent or one.expected) and not one.result.is_reached]
    return sorted(failed, key=lambda one: (not one.result.is_sent, -one.reply.confidence))
