"""Lists the ways in which a message may be meant, each with the signals that the fitted networks read."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np

from nlu.dialogue.completion import meant_and_ruled_out
from nlu.dialogue.cues import TurnKind
from nlu.dialogue.details import AnswerIndex, Signals
from nlu.dialogue.judging import JudgedMessage
from nlu.dialogue.signals import MATCHED_MOVES, EntryFit, WordCoverage, opinions
from nlu.dialogue.state import Answer, Move, State
from nlu.matching.features import Floats
from nlu.matching.index import EntryIndex
from nlu.matching.match import Doubt, Match
from nlu.matching.matcher import HybridMatcher
from nlu.matching.reading import Reader
from nlu.text.analyser import Analyser, standardise
from nlu.text.phrases import Words
from nlu.text.step_cache import shared_by_steps

_LISTED_BY_EACH_MATCH = 3
_ANSWERS_KEPT = 512
_COVERS_KEPT = 256


@dataclass(frozen=True)
class Options:
    """What a message may ask for: a detail of the last answer, or one of some entries."""

    matches: dict[Move, Match]  # for each way of writing the question out
    ids: list[str]
    entries: Signals  # a value for each id
    detail: Signals  # of the last answer as a whole; empty if there is none
    sentences: Signals  # a value for each sentence of that answer
    turn: Signals  # of the message and the conversation

    def table(self, names: list[str], kinds: Mapping[TurnKind, float]) -> Floats:
        """Sets the named signals out in rows: the first for the detail, and then one for each entry."""
        columns = dict(zip(names, range(len(names)), strict=True))
        table = np.zeros((1 + len(self.ids), len(names)), dtype=np.float32)
        table[1:, list(map(columns.__getitem__, self.entries))] = np.array(list(self.entries.values()), np.float32).T
        if (last := np.flatnonzero(self.entries.get("is the last answer", []))).size:
            table[0] = table[1 + last[0]]
        for rows, signals in ((table[0], self.detail), (table, self.turn | kind_signals(kinds))):
            rows[..., list(map(columns.__getitem__, signals))] = list(signals.values())
        return table

    def sentence_table(self, names: list[str]) -> Floats:
        """Gives a row for each sentence: the named signals, and by how much each trails the best sentence's."""
        absent = np.zeros_like(self.sentences["place"])
        table = np.array([self.sentences.get(name, absent) for name in names], dtype=np.float32).T
        return np.hstack([table, table - table.max(axis=0)])


def kind_signals(kinds: Mapping[TurnKind, float]) -> Signals:
    """Turns the chance of each kind of turn into signals."""
    logs = {f"log cue: {kind}": math.log(chance + 0.02) for kind, chance in kinds.items()}
    return {**{f"cue: {kind}": chance for kind, chance in kinds.items()}, **logs}


@dataclass(frozen=True)
class OptionFinder:
    """Finds a message's options in one base."""

    matcher: HybridMatcher
    ids: list[str]  # of the matcher's entries
    places: dict[str, int]
    reader: Reader
    answer_index: Callable[[Answer], AnswerIndex]
    cover: Callable[[Words], WordCoverage] | None  # None for a base with no entries

    @classmethod
    def for_matcher(cls, matcher: HybridMatcher) -> Self:
        ids = [topic.id for topic in matcher.topics]
        reader = matcher.index.reader if matcher.index else Reader.for_base([], [], Analyser())
        answer_index = lru_cache(_ANSWERS_KEPT)(partial(AnswerIndex.build, reader=reader, encoder=matcher.encoder))
        places = {id: place for place, id in enumerate(ids)}
        # A conversation's questions and answers come back at each turn.
        cover = lru_cache(_COVERS_KEPT)(partial(WordCoverage.of, matcher.index)) if matcher.index else None
        return cls(matcher, ids, places, reader, answer_index, cover)

    def options(self, text: str, alone: Match, state: State) -> Options:
        """Lists the options of a question. `alone` is its match as it was typed."""
        message = state.read(text)
        # What the student has said of themselves settles which of several twins a question means.
        has_twins = any(one.doubt is Doubt.UNSPECIFIED for one in alone.offers)
        words = message.words + (state.student.qualifiers_beside(message) if has_twins else ())
        matches = {Move.NEW: alone if alone.is_stored or words == standardise(text) else self.match(words)}
        by_words = {message.words: matches[Move.NEW]}  # two moves may write it out alike
        for move in state.moves_for(message):
            words = state.written_out(message, move)
            matches[move] = by_words[words] = by_words.get(words) or self.match(words)
        return self._among(matches, self.matcher.index, text, state)

    def in_answer(self, text: str, state: State, answer: Answer) -> Options:
        """Gives a question one option: a detail of this answer, as if it had just been sent and no entry existed."""
        return self._among({}, None, text, replace(state, answer=answer, is_answered=True))

    def _among(self, matches: dict[Move, Match], index: EntryIndex | None, text: str, state: State) -> Options:
        """Works out the signals of the entries that some matches found, and of the last answer."""
        message, (_, ruled_out) = state.read(text), meant_and_ruled_out(text)
        before = state.leaned_on.words
        fit = EntryFit.of(index, self.cover, message, ruled_out, state) if index and self.cover else None
        ids, entries = self._entries(fit, state, matches, self._judged(message.words, before)) if fit else ([], {})
        sentences, detail = self._against_answer(state.answer, message.words, before) if state.answer else ({}, {})
        turn: Signals = {
            "judge is asked": bool(self.matcher.judge),
            "is stored": Move.NEW in matches and matches[Move.NEW].is_stored,
            "has a subject": np.log1p(len(message.subject)),
            "has a known subject": bool(message.known_subject),
            "leaves the subject": state.is_left_by(message),
            "has an action": bool(message.action),
            "asks": bool(message.asked),
            "has details": bool(message.qualifiers),
            "words": np.log1p(len(message.words)),
            "follows an answer": state.is_answered,
            "follows an excerpt": bool(state.answer and not (index and state.answer.is_entry)),
            "follows pieces": bool(state.pieces),
            "follows pieces with a subject": bool(state.piece.has_subject),
            **{f"{move}: best chance": matches[move].confidence if move in matches else 0 for move in MATCHED_MOVES},
        }
        return Options(matches, ids, entries, detail, sentences, turn)

    def _judged(self, words: Words, before: Words) -> JudgedMessage | None:
        judge = self.matcher.judge
        return JudgedMessage.of(judge, self.reader.repaired(words), self.reader.repaired(before)) if judge else None

    @cached_property
    def _against_answer(self) -> Callable[[Answer, Words, Words], tuple[Signals, Signals]]:
        """Compares a message with an answer: to tell whether it asks for a detail, and again to pick the sentences."""

        def compare(answer: Answer, words: Words, before: Words) -> tuple[Signals, Signals]:
            return self.answer_index(answer).compare(self.reader.repaired(words), self._judged(words, before))

        return shared_by_steps(compare)

    def match(self, words: Words) -> Match:
        """Matches a question that has been written out."""
        return self.matcher.match(" ".join(words), words)

    def _entries(
        self, fit: EntryFit, state: State, matches: dict[Move, Match], judged: JudgedMessage | None
    ) -> tuple[list[str], Signals]:
        """Lists the entries that are worth weighing, with their signals."""
        last = state.answer.id if state.answer else ""
        found = (one.id for match in matches.values() for one in match.candidates[:_LISTED_BY_EACH_MATCH])
        listed = (*found, *(self.ids[place] for place in fit.likeliest()), last, *state.offered)
        ids = [id for id in dict.fromkeys(listed) if id in self.places]
        places = np.array([self.places[id] for id in ids], dtype=np.intp)
        return ids, {
            **fit.signals(places, state),
            **opinions(matches, ids),
            **(judged.entries(fit.index, places) if judged and ids else {}),
            "is the last answer": np.array([id == last for id in ids]),
            "was sent": np.array([id in state.sent for id in ids]),
            "was offered": np.array([id in state.offered for id in ids]),
            **fit.nearness_to(self.places.get(last), places),
        }
