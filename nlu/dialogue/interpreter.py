"""Decides what a message means in its conversation, by weighing its readings against each other.

A message may be a new question, ask for a neighbouring entry or a detail of the last answer, correct the last
question, or be a piece of one. A network scores the detail and each entry that some reading finds, and a softmax
sets them against "none of them", as for a question on its own. `python -m benchmarks.fit_dialogue` fits it.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from nlu.dialogue.cues import Cues, Kind
from nlu.dialogue.options import OptionFinder, Options
from nlu.dialogue.state import Move, State
from nlu.dialogue.utterance import Utterance
from nlu.matching.confidence import DOUBTED, Network
from nlu.matching.features import Floats
from nlu.matching.match import SURE, WORTH_A_BUTTON, Candidate, Doubt, Match
from nlu.matching.matcher import HybridMatcher
from nlu.models.provenance import FittedWith

WEIGHTS_FILE = Path(__file__).with_name("dialogue.json")

# These were chosen on the practice dialogues, and are chances by the message's wording alone.
STANDS_ALONE = 0.9  # from which a question with a sure answer is read in no other way
IS_A_PIECE = 0.4  # from which the student is asked to go on, and is not offered choices
IS_SURELY_A_PIECE = 0.8  # from which that beats a sure answer too
# Sentences are added to a detail's reply until one of them is this likely to hold it.
HOLDS_THE_DETAIL = 0.85
_MOST_PIECES = 3


@dataclass(frozen=True)
class Weights:
    """All that is fitted: the cues, and the networks that choose a reading and a sentence."""

    cues: Cues
    readings: Network
    sentences: Network
    models: FittedWith


@cache
def fitted() -> Weights:
    saved = json.loads(WEIGHTS_FILE.read_bytes())
    readings, sentences = (
        Network(parts.pop("names"), **{part: np.array(values, np.float32) for part, values in parts.items()})
        for parts in (saved["readings"], saved["sentences"])
    )
    return Weights(Cues(saved["cues"]), readings, sentences, saved["models"])


@dataclass(frozen=True)
class Interpretation:
    """The likeliest meaning of a message."""

    move: Move
    question: str  # written out in full, to search the articles with
    match: Match
    detail: float = 0.0  # the chance that the last answer holds what it asks
    sentences: tuple[int, ...] = ()  # the places of those in the last answer that are likeliest to hold it


@dataclass(frozen=True)
class Interpreter:
    """Reads messages in the light of their conversations, for one base."""

    finder: OptionFinder
    weights: Weights

    @classmethod
    def for_matcher(cls, matcher: HybridMatcher) -> Self:
        return cls(OptionFinder.for_matcher(matcher), fitted())

    def interpret(self, message: Utterance, alone: Match, state: State, *, may_wait: bool) -> Interpretation:
        """Finds what a question means. `alone` is its match with no conversation.

        It can be a piece of a question only if `may_wait` says that the rest could follow.
        """
        if state.is_empty and not may_wait:
            return Interpretation(Move.NEW, message.question, alone)
        kinds = self.weights.cues.chances(message.text)
        has_subject = bool(state.read(message.question).known_subject)
        stands_alone = (alone.is_stored and has_subject) or (alone.is_sure and kinds[Kind.NEW] >= STANDS_ALONE)
        if state.is_empty or (stands_alone and not state.piece.subject):
            found = Interpretation(Move.NEW, message.question, alone)
        else:
            found = self.weigh(message, self.finder.options(message.question, alone, state), kinds, state)
        is_sure = found.match.is_sure or found.move is Move.DETAIL
        goes_on = may_wait and kinds[Kind.PIECE] >= (IS_SURELY_A_PIECE if is_sure else IS_A_PIECE)
        return replace(found, move=Move.PIECE) if goes_on and len(state.pieces) < _MOST_PIECES else found

    def weigh(self, message: Utterance, options: Options, kinds: dict[Kind, float], state: State) -> Interpretation:
        """Chooses among a message's options."""
        network = self.weights.readings
        probabilities = network.probabilities(options.table(network.names, kinds))
        detail = (
            float(probabilities[0]) * (DOUBTED if options.detail.get("other details") else 1) * bool(options.detail)
        )
        last = state.answer.id if state.answer else None
        reads_as_new = kinds[Kind.NEW] > 0.5 and not state.piece.subject
        is_last = np.array(options.ids, dtype=object) == last
        candidates = _candidates(options, probabilities[1:] + detail * is_last, leans=not reads_as_new)
        match = replace(options.matches[Move.NEW], candidates=candidates, is_stored=False)
        best = match.best.id if match.best else None
        if detail >= SURE or (match.is_sure and best == last and detail > match.confidence / 2):
            return Interpretation(Move.DETAIL, message.question, match, detail, self._sentences(options))
        meant = state.read(message.question)
        move = Move.NEW if reads_as_new else state.leaning(meant)
        if match.is_sure and _chance(options.matches.get(move), best) < SURE:
            move = max(options.matches, key=lambda move: _chance(options.matches[move], best))
        question = message.question if move is Move.NEW else " ".join(state.written_out(meant, move))
        return Interpretation(move, question, match, detail, self._sentences(options))

    def next_best(self, state: State) -> list[Candidate]:
        """Lists the entries for the last question that are worth a button, given that those turned down are wrong."""
        found = self.finder.match(("tanya", *state.as_asked.words)).candidates if state.as_asked.words else ()
        left = 1 - sum(one.probability for one in found if one.id in state.turned_down)
        return [one for one in found if one.id not in state.turned_down and one.probability >= WORTH_A_BUTTON * left]

    def _sentences(self, options: Options) -> tuple[int, ...]:
        if not options.sentences:
            return ()
        chances = self.weights.sentences.probabilities(options.sentence_table())
        likeliest = np.argsort(-chances, kind="stable")
        count = np.searchsorted(np.cumsum(chances[likeliest]), HOLDS_THE_DETAIL * chances.sum()) + 1
        return tuple(sorted(likeliest[:count].tolist()))


def _chance(match: Match | None, id: str | None) -> float:
    return next((one.probability for one in match.candidates if one.id == id), 0.0) if match else 0.0


def _candidates(options: Options, probabilities: Floats, *, leans: bool) -> tuple[Candidate, ...]:
    """Gives each entry the evidence of the reading that suits it best. A doubt that every reading has still holds."""
    candidates = []
    for place, id in enumerate(options.ids):
        found = [one for match in options.matches.values() for one in match.candidates if one.id == id]
        best = max(found, key=lambda one: (one.doubt is None, one.probability), default=Candidate(id, 0, "", 0))
        doubt = Doubt.CONFLICT if np.asarray(options.entries["other details"])[place] else best.doubt
        doubt = None if doubt is Doubt.THIN else doubt
        doubt = Doubt.CONFLICT if leans and np.asarray(options.entries["assumes a subject"])[place] else doubt
        candidates.append(
            replace(best, probability=float(probabilities[place]) * (DOUBTED if doubt else 1), doubt=doubt)
        )
    return tuple(sorted(candidates, key=lambda one: -one.probability))
