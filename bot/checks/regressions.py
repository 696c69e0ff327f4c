"""Reviewed questions that an unsaved edit would spoil, found by putting them to the bot as it would then be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from bot.building import Builder
from bot.cascade import Cascade
from bot.conversation import respond
from bot.desk import Desk
from bot.reply import Outcome
from knowledge_base.formats.labelled import Labelled
from knowledge_base.grades import regression_set
from knowledge_base.records import Entry, Status, SynonymGroup
from knowledge_base.shelves import ENTRIES, OUT_OF_SCOPE, SYNONYMS
from knowledge_base.snapshot import Snapshot, current_revision

# These keep the check to a few seconds. Past them, it tries the questions and entries that are nearest to the edit.
MOST_QUESTIONS = 100
MOST_QUESTIONS_IN_A_LARGE_BASE = 25  # where each is put to three matchers
MOST_PHRASINGS = 2000
_MOST_EDITED_TEXTS = 100


@dataclass(frozen=True)
class Regression:
    question: str
    right: Entry | None  # None where the bot should send no entry
    sent: Entry | None  # None where it would send none


def regressions(desk: Desk, entries: Sequence[Entry] = (), synonyms: Sequence[SynonymGroup] = ()) -> list[Regression]:
    """The records stand for the stored ones of the same id. Wrong answers come first, then lost ones."""
    live = desk.cascade
    day = max(live.office.today(), entries[0].valid_from or date.min) if len(entries) == 1 else live.office.today()
    before, reviewed = _stored(desk, day)
    if not reviewed:
        return []
    known = {entry.id: entry for entry in (*before.entries, *entries)}
    groups = {group.id: group for group in (*before.synonyms, *synonyms)}
    after = replace(before, entries=tuple(known.values()), synonyms=tuple(groups.values()))
    reviewed = _nearest(desk, reviewed, entries, synonyms)
    kept, reviewed = _neighbourhood(live, known, [entry.id for entry in entries], reviewed)
    builder = Builder(desk.builder.runtime, desk.builder.method)  # the desk's own would lose its cached build
    trial = builder.cascade(_only(after, kept), day)
    wrong = [(one, sent) for one in reviewed if (sent := _sent(trial, one.question)) != _due(trial, one)]
    if not wrong:
        return []
    is_live = len(kept) == len(known) and (live.revision, live.wording.day) == (before.revision, day)
    today = replace(live, articles=trial.articles) if is_live else builder.cascade(_only(before, kept), day)
    found = [
        Regression(one.question, known.get(one.entry or ""), known.get(sent or ""))
        for one, sent in wrong
        if (was := _sent(today, one.question)) != sent and (sent or was == one.entry)
    ]
    return sorted(found, key=lambda one: one.sent is None)


def _stored(desk: Desk, day: date) -> tuple[Snapshot, list[Labelled]]:
    """Without its articles, which have no say in whether an entry is sent."""
    with desk.database.read() as transaction:
        snapshot = Snapshot(
            current_revision(transaction),
            entries=tuple(ENTRIES.all(transaction)),
            synonyms=tuple(SYNONYMS.all(transaction)),
            out_of_scope=tuple(OUT_OF_SCOPE.all(transaction)),
        )
        declined = [Labelled(question, None) for mark in snapshot.out_of_scope for question in mark.questions]
        return snapshot, [*regression_set(transaction, day), *declined]


def _nearest(
    desk: Desk, reviewed: list[Labelled], entries: Sequence[Entry], synonyms: Sequence[SynonymGroup]
) -> list[Labelled]:
    texts = [text for entry in entries for text in entry.phrasings[::-1]]  # the newest are last
    texts += [term for group in synonyms for term in group.terms]
    if len(reviewed) <= MOST_QUESTIONS_IN_A_LARGE_BASE or not texts:
        return reviewed[-MOST_QUESTIONS:]
    embed, edited = desk.builder.runtime.embeddings.queries, {entry.id for entry in entries}
    spread = texts[:: -(-len(texts) // _MOST_EDITED_TEXTS)]
    nearness = (embed([one.question for one in reviewed]) @ embed(spread).T).max(axis=1)
    nearness += 0.2 * np.array([one.entry in edited for one in reviewed])
    return [reviewed[index] for index in np.argsort(-nearness)[:MOST_QUESTIONS]]


def _neighbourhood(
    live: Cascade, known: dict[str, Entry], edited: list[str], reviewed: list[Labelled]
) -> tuple[set[str], list[Labelled]]:
    """The entries to build on and the questions to try. A large base gives those that compete for each question."""
    sizes = {id: len(entry.phrasings) if entry.status is Status.LIVE else 0 for id, entry in known.items()}
    if sum(sizes.values()) <= MOST_PHRASINGS:
        return set(known), reviewed
    kept, room = set(edited), MOST_PHRASINGS
    reviewed = reviewed[:MOST_QUESTIONS_IN_A_LARGE_BASE]
    for count, one in enumerate(reviewed):
        if room <= 0:
            return kept, reviewed[:count]
        rivals = [one.entry, *(found.id for found in live.matcher.match(one.question).candidates[:3])]
        new = {id for id in rivals if id and id in known} - kept
        kept, room = kept | new, room - sum(sizes[id] for id in new)
    return kept, reviewed


def _only(snapshot: Snapshot, ids: set[str]) -> Snapshot:
    return replace(snapshot, entries=tuple(entry for entry in snapshot.entries if entry.id in ids))


def _sent(cascade: Cascade, question: str) -> str | None:
    reply = respond(cascade, question)
    return reply.id if reply.outcome is Outcome.ANSWER else None


def _due(cascade: Cascade, labelled: Labelled) -> str | None:
    """Once its entry is withdrawn, a question should get no answer."""
    return labelled.entry if labelled.entry in cascade.wording.entries else None
