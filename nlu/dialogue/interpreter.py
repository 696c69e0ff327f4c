"""Decides what a message means in its conversation, by weighing its readings against each other.

A message may be a new question, ask for a neighbouring entry or a detail of the last answer, correct the last
question, or be a piece of one. A network scores the detail and each entry that some reading finds, and a softmax
sets them against "none of them", as for a question on its own. `python -m benchmarks.fit_dialogue` fits it.
"""

import json
from collections.abc import Callable, Set
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Self

import numpy as np

from nlu.dialogue.completion import Question
from nlu.dialogue.cues import Cues, TurnKind
from nlu.dialogue.options import OptionFinder, Options
from nlu.dialogue.state import LEANING, Answer, Move, State
from nlu.dialogue.utterance import Utterance
from nlu.matching.confidence import DOUBTED, Network
from nlu.matching.features import Floats
from nlu.matching.match import SURE, WORTH_A_BUTTON, Candidate, Doubt, Match
from nlu.matching.matcher import HybridMatcher
from nlu.models.provenance import FittedWith

WEIGHTS_FILE = Path(__file__).with_name("dialogue.json")

# These were chosen on the practice dialogues, and are chances by the message's wording alone.
STANDS_ALONE = 0.9  # from which a question with a sure answer is read in no other way
MAY_STAND_ALONE = 0.2  # from which the articles are first searched for a question with a subject as it was typed
IS_A_PIECE = 0.4  # from which the student is asked to go on, and is not offered choices
IS_SURELY_A_PIECE = 0.8  # from which that beats a sure answer too
# Sentences are added to a detail's reply until one of them is this likely to hold it.
HOLDS_THE_DETAIL = 0.85
_MOST_PIECES = 3
_DOUBT_SIGNALS = ("other details", "takes the subject for granted", "agrees with given details")


@dataclass(frozen=True)
class DialogueWeights:
    """All that is fitted: the cues, and the networks that choose a reading and a sentence."""

    cues: Cues
    readings: Network
    sentences: Network
    models: FittedWith


@cache
def fitted() -> DialogueWeights:
    """Loads the weights that ship with Loket."""
    saved = json.loads(WEIGHTS_FILE.read_bytes())
    readings, sentences = (Network.from_json(saved[name]) for name in ("readings", "sentences"))
    return DialogueWeights(Cues(saved["cues"]), readings, sentences, saved["models"])


@dataclass(frozen=True)
class DetailFound:
    """The chance that an answer holds what a message asks, and the places of the sentences that are likeliest to."""

    chance: float
    sentences: tuple[int, ...]


@dataclass(frozen=True)
class Interpretation:
    """The likeliest meaning of a message."""

    move: Move
    match: Match
    questions: dict[str, Move]  # the ways of writing it out, to search the articles with in turn
    held_by: Callable[[Answer], DetailFound]

    @property
    def leans(self) -> bool:
        return self.move in LEANING


@dataclass(frozen=True)
class Interpreter:
    """Reads messages in the light of their conversations, for one base."""

    finder: OptionFinder
    weights: DialogueWeights

    @classmethod
    def for_matcher(cls, matcher: HybridMatcher) -> Self:
        return cls(OptionFinder.for_matcher(matcher), fitted())

    def interpret(self, message: Utterance, alone: Match, state: State, *, may_wait: bool) -> Interpretation:
        """Finds what a question means. `alone` is its match with no conversation.

        It can be a piece of a question only if `may_wait` says that the rest could follow.
        """
        held_by = partial(self._held_by, message, state)
        if state.is_empty and not may_wait:
            return Interpretation(Move.NEW, alone, {message.question: Move.NEW}, held_by)
        kinds, meant = self.weights.cues.chances(message.text), state.read(message.question)
        stands_alone = (alone.is_stored and meant.known_subject) or (
            alone.is_sure and kinds[TurnKind.NEW] >= STANDS_ALONE
        )
        if state.is_empty or meant.is_only_a_number or (stands_alone and not state.piece.has_subject):
            move, match = Move.NEW, alone
        else:
            move, match = self._weigh(meant, self.finder.options(message.question, alone, state), kinds, state)
        is_sure = match.is_sure or move is Move.DETAIL
        # A stored phrasing is a whole question, and so is a bare keyword such as "beasiswa".
        is_whole = match.is_stored or message.all_words in (meant.subject, meant.known_subject)
        if may_wait and len(state.pieces) < _MOST_PIECES and not is_whole:
            move = Move.PIECE if kinds[TurnKind.PIECE] >= (IS_SURELY_A_PIECE if is_sure else IS_A_PIECE) else move
        may_stand_alone = move is Move.NEW or (meant.has_subject and kinds[TurnKind.NEW] >= MAY_STAND_ALONE)
        as_typed = {" ".join([message.question, *state.student.qualifiers_beside(meant)]): Move.NEW}
        questions = (as_typed if may_stand_alone else {}) | ({} if move is Move.NEW else state.ways_to_put(meant, move))
        return Interpretation(move, match, questions, held_by)

    def _weigh(
        self, meant: Question, options: Options, kinds: dict[TurnKind, float], state: State
    ) -> tuple[Move, Match]:
        """Scores the options, and gives the likeliest move with the entries that it leads to."""
        detail, probabilities = self._chances(options, kinds)
        # The last entry has the chance of a detail and of being asked for again, since either would send its words.
        is_last = np.asarray(options.entries.get("is the last answer", []), dtype=bool)
        candidates = _candidates(options, probabilities, detail * is_last)
        match = replace(options.matches[Move.NEW], candidates=candidates, is_stored=False, prediction=None)
        alone = options.matches[Move.NEW]
        is_agreed = alone.is_sure and alone.offers[0].id == candidates[0].id and not candidates[0].doubt
        if is_agreed and options.turn["leaves the subject"]:
            return Move.NEW, alone
        if state.is_asked_again(meant):
            return Move.NEW, match
        if detail >= SURE or (match.is_sure and detail > match.confidence / 2):
            return Move.DETAIL, match
        likeliest = Move.NEW if kinds[TurnKind.NEW] > 0.5 and not state.piece.has_subject else state.leaning(meant)
        return _move_that_found(match, options, likeliest), match

    def _chances(self, options: Options, kinds: dict[TurnKind, float]) -> tuple[float, Floats]:
        """Gives the chance of a detail, and those of the entries."""
        network = self.weights.readings
        probabilities = network.probabilities(options.table(network.names, kinds))
        detail = float(probabilities[0]) if options.detail else 0.0
        return detail * (DOUBTED if options.detail.get("other details") else 1), probabilities[1:]

    def _held_by(self, message: Utterance, state: State, answer: Answer) -> DetailFound:
        """Finds whether an answer holds what a message asks, and in which sentences."""
        options, network = self.finder.in_answer(message.question, state, answer), self.weights.sentences
        chances = network.probabilities(options.sentence_table(network.names))
        likeliest = np.argsort(-chances, kind="stable")
        count = np.searchsorted(np.cumsum(chances[likeliest]), HOLDS_THE_DETAIL * chances.sum()) + 1
        chance, _ = self._chances(options, self.weights.cues.chances(message.text))
        return DetailFound(chance, tuple(sorted(likeliest[:count].tolist())))

    def next_best(self, state: State) -> list[Candidate]:
        """Lists the entries for the last question that are worth a button, given that those turned down are wrong."""
        found = self.finder.matcher.nearest(state.as_asked.words).candidates if state.as_asked.words else ()
        left = 1 - sum(one.probability for one in found if one.id in state.turned_down)
        return [one for one in found if one.id not in state.turned_down and one.probability >= WORTH_A_BUTTON * left]


def _move_that_found(match: Match, options: Options, likeliest: Move) -> Move:
    """Gives the move that found a sure entry. That is the likeliest by wording, unless only another one is sure."""
    if not (match.is_sure and (best := match.best)):
        return likeliest
    chances = {
        move: sum(one.probability for one in found.candidates if one.id == best.id)
        for move, found in options.matches.items()
    }
    if chances.get(likeliest, 0) >= min(SURE, max(chances.values())):
        return likeliest
    return max(chances, key=chances.__getitem__)


def _candidates(options: Options, probabilities: Floats, as_details: Floats) -> tuple[Candidate, ...]:
    """Gives each entry the evidence of the reading that suits it best."""
    candidates = []
    for place, id in enumerate(options.ids):
        found = [one for match in options.matches.values() for one in match.candidates if one.id == id]
        best = max(found, key=lambda one: (one.doubt is None, one.probability), default=Candidate(id, 0, "", 0))
        doubt = _doubt(best.doubt, {name for name in _DOUBT_SIGNALS if np.asarray(options.entries[name])[place]})
        probability = float(probabilities[place]) * (DOUBTED if doubt else 1) + float(as_details[place])
        candidates.append(replace(best, probability=probability, doubt=doubt))
    return tuple(sorted(candidates, key=lambda one: -one.probability))


def _doubt(of_every_reading: Doubt | None, signals: Set[str]) -> Doubt | None:
    """Keeps a doubt unless the conversation settles it, as the student's degree settles which twin is meant."""
    if "other details" in signals or "takes the subject for granted" in signals:
        return Doubt.CONFLICT
    if of_every_reading is Doubt.UNSPECIFIED and "agrees with given details" in signals:
        return None
    return None if of_every_reading in (Doubt.THIN, Doubt.VAGUE) else of_every_reading
