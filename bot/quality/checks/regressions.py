"""Finds the reviewed questions that an unsaved edit would spoil, by putting them to the bot as it would then be."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from bot.answering.building import Builder
from bot.answering.cascade import Cascade
from bot.answering.live_base import LiveBase
from bot.answering.recipes import Recipes, live_recipes
from bot.answering.reply import Outcome
from bot.conversation import respond
from knowledge_base.chats.grades import regression_set
from knowledge_base.content.record_stores import ENTRIES, OUT_OF_SCOPE, SYNONYMS
from knowledge_base.content.snapshot import Snapshot, current_revision
from knowledge_base.formats.labelled import Labelled
from knowledge_base.records import Entry, OutOfScope, Status, SynonymGroup
from nlu.matching.matcher import HybridMatcher
from nlu.models.memory import Memory, RememberingEncoder, remembering_judge

# These keep the check to a few seconds. Past them, it tries the questions and entries that are nearest to the edit.
MOST_QUESTIONS = 100
MOST_QUESTIONS_IN_A_LARGE_BASE = 25  # where each is put to three matchers
MOST_PHRASINGS = 2000
_MOST_EDITED_TEXTS = 100
_OWN_QUESTION_BONUS = 0.2  # of cosine: an edited entry's own questions are tried even if they are worded far from it

_Miss = tuple[Labelled, str | None]  # a question, and the entry that it gets in place of its own


@dataclass(frozen=True)
class Regression:
    """A reviewed question that would get the wrong entry, or lose the right one."""

    question: str
    right: Entry | None  # None where the bot should send no entry
    sent: Entry | None  # None where it would send none


def regressions(
    live_base: LiveBase,
    entries: Sequence[Entry] = (),
    synonyms: Sequence[SynonymGroup] = (),
    out_of_scope: Sequence[OutOfScope] = (),
) -> list[Regression]:
    """Lists the reviewed questions that saving these records would spoil: wrong answers first, then lost ones.

    Entries and synonyms replace the stored ones of the same id, so a new entry needs its id already. Marks are added.
    """
    memory = Memory()  # the bots before and after the edit put nearly the same texts to the models
    live = _remembering(live_base.cascade, memory)
    day = _first_day(entries, live.office.today())
    before, reviewed = _stored(live_base, day)
    if not reviewed:
        return []
    known = {entry.id: entry for entry in (*before.entries, *entries)}
    groups = {group.id: group for group in (*before.synonyms, *synonyms)}
    marks = (*before.out_of_scope, *out_of_scope)
    after = replace(before, entries=tuple(known.values()), synonyms=tuple(groups.values()), out_of_scope=marks)
    texts = [term for group in synonyms for term in group.terms] + [
        text for one in out_of_scope for text in one.questions
    ]
    reviewed = _nearest(live_base, reviewed, entries, texts)
    kept, reviewed = _neighbourhood(live, known, [entry.id for entry in entries], reviewed)
    builder = Builder(live_base.builder.runtime, live_base.builder.method)  # the live one would lose its cached build

    def built(snapshot: Snapshot) -> Cascade:
        only_kept = tuple(entry for entry in snapshot.entries if entry.id in kept)
        return _remembering(builder.cascade(replace(snapshot, entries=only_kept), day), memory)

    trial = built(after)
    wrong = [(one, sent) for one in reviewed if (sent := _sent(trial, one.question)) != _expected(trial, one)]
    live_is_current = (live.revision, live.wording.day) == (before.revision, day)
    if live_is_current:
        wrong = _worse_than(replace(live, articles=trial.articles), wrong)
    if wrong and not (live_is_current and len(kept) == len(known)):  # like for like: on the same entries and day
        wrong = _worse_than(built(before), wrong)
    found = (Regression(one.question, known.get(one.entry or ""), known.get(sent or "")) for one, sent in wrong)
    return sorted(found, key=lambda one: one.sent is None)


def _first_day(entries: Sequence[Entry], today: date) -> date:
    """Picks the day to test on. A single entry that starts later is tested on the day that it starts."""
    return max(today, entries[0].valid_from or today) if len(entries) == 1 else today


def _stored(live_base: LiveBase, day: date) -> tuple[Snapshot, list[Labelled]]:
    """Loads the base and its reviewed questions. Articles are left out, as they never stop an entry being sent."""
    with live_base.database.read() as transaction:
        snapshot = Snapshot(
            current_revision(transaction),
            entries=tuple(ENTRIES.all(transaction)),
            synonyms=tuple(SYNONYMS.all(transaction)),
            out_of_scope=tuple(OUT_OF_SCOPE.all(transaction)),
        )
        tuning = Recipes(entries=live_recipes(transaction).entries)
        graded = regression_set(transaction, day)
    declined = [Labelled(question, None) for mark in snapshot.out_of_scope for question in mark.questions]
    return tuning.within(snapshot), [*graded, *declined]


def _remembering(cascade: Cascade, memory: Memory) -> Cascade:
    if not isinstance(matcher := cascade.matcher, HybridMatcher):
        return cascade
    encoder = RememberingEncoder(matcher.encoder, memory)
    judge = matcher.judge and remembering_judge(matcher.judge, memory)
    return replace(cascade, matcher=replace(matcher, encoder=encoder, judge=judge))


def _nearest(
    live_base: LiveBase, reviewed: list[Labelled], entries: Sequence[Entry], other_texts: list[str]
) -> list[Labelled]:
    """Picks the questions that are closest in meaning to what was edited."""
    texts = [text for entry in entries for text in entry.phrasings[::-1]] + other_texts  # the newest phrasings first
    if len(reviewed) <= MOST_QUESTIONS_IN_A_LARGE_BASE or not texts:
        return reviewed[-MOST_QUESTIONS:]
    embed, edited = live_base.builder.runtime.embeddings.queries, {entry.id for entry in entries}
    spread = texts[:: math.ceil(len(texts) / _MOST_EDITED_TEXTS)]
    nearness = (embed([one.question for one in reviewed]) @ embed(spread).T).max(axis=1)
    nearness += _OWN_QUESTION_BONUS * np.array([one.entry in edited for one in reviewed])
    return [reviewed[index] for index in np.argsort(-nearness)[:MOST_QUESTIONS]]


def _neighbourhood(
    live: Cascade, known: dict[str, Entry], edited: list[str], reviewed: list[Labelled]
) -> tuple[set[str], list[Labelled]]:
    """Picks the entries to build on and the questions to try. A large base is cut to each question's rivals."""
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


def _sent(cascade: Cascade, question: str) -> str | None:
    reply = respond(cascade, question)
    return reply.id if reply.outcome is Outcome.ANSWER else None


def _worse_than(unedited: Cascade, wrong: list[_Miss]) -> list[_Miss]:
    """Keeps the questions that get an entry which they did not get before, or lose the right one."""
    worse = []
    for one, sent in wrong:
        was = _sent(unedited, one.question)
        if sent != was and (sent or was == one.entry):
            worse.append((one, sent))
    return worse


def _expected(cascade: Cascade, labelled: Labelled) -> str | None:
    """Gives the entry that a question should get, which is none once its entry is withdrawn."""
    return labelled.entry if labelled.entry in cascade.wording.entries else None
