"""Turns a shortlist's signals into the probability that each entry is the right answer.

A small network scores each entry, and a softmax sets the scores against each other and against "none of them".
There are three networks: one uses the words alone, the next adds the embedding, and the last adds the cross-encoder.
Each costs several times the one before, so the next runs only while the result is in doubt.
`python -m benchmarks.fit_confidence` fits all three, and writes `confidence.json`.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from nlu.matching.features import Floats
from nlu.matching.match import Doubt
from nlu.matching.recipe import EntryRecipe
from nlu.matching.shortlist import Shortlist
from nlu.models.parallel import on_all_cores
from nlu.models.provenance import FittedWith

WEIGHTS_FILE = Path(__file__).with_name("confidence.json")

# From this probability up, the words alone decide. That costs up to 0.4 points of precision (campus and HINT3 suites).
DECISIVE = 0.87
# The cross-encoder runs only within this band of probability. On the suites, running it above the band stopped no
# more than one wrong answer in 800.
DOUBTFUL = (0.1, 0.9)
WORTH_READING = 0.06  # the cross-encoder skips entries that are less likely than this
# An entry under a doubt keeps this share of its probability, which leaves it below `nlu.matching.match.SURE`.
DOUBTED = 0.7

Read = Callable[[Shortlist, int], float]  # the cross-encoder's logit for a place on a shortlist
Opinion = Callable[[Shortlist, Floats], Floats]  # adjusts the probabilities with a second classifier


@dataclass(frozen=True)
class Network:
    """A neural network with one hidden layer, which scores each shortlisted entry from its signals."""

    names: list[str]  # of the signals that it was fitted on
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probabilities(self, signals: Floats) -> Floats:
        scores = np.tanh(signals @ self.hidden + self.hidden_bias) @ self.output + self.output_bias
        odds: Floats = np.exp(scores, dtype=np.float64)
        return odds / (1 + float(odds.sum()))


@dataclass(frozen=True)
class Confidence:
    """The three networks, from the cheapest to the one that uses the cross-encoder."""

    words: Network
    meaning: Network
    reading: Network
    models: FittedWith

    def judge(
        self,
        by_words: Shortlist,
        by_meaning: Callable[[], Shortlist],
        read: Read,
        *,
        depth: int = EntryRecipe.depth,
        opinion: Opinion | None = None,
    ) -> tuple[Shortlist, Floats]:
        probabilities = with_doubts(self.words.probabilities(by_words.signals), by_words.doubts)
        if probabilities.max() >= DECISIVE:
            return by_words, probabilities
        listed = by_meaning()
        probabilities = self.meaning.probabilities(listed.signals)
        if DOUBTFUL[0] < probabilities.max() < DOUBTFUL[1]:
            if depth:
                probabilities = self.reading.probabilities(with_readings(listed, probabilities, read, depth))
            if opinion:
                probabilities = opinion(listed, probabilities)
        return listed, with_doubts(probabilities, listed.doubts)


@cache
def fitted() -> Confidence:
    saved = json.loads(WEIGHTS_FILE.read_bytes())
    models = saved.pop("models")
    networks = {
        depth: Network(parts.pop("names"), **{part: np.array(values, np.float32) for part, values in parts.items()})
        for depth, parts in saved.items()
    }
    return Confidence(**networks, models=models)


def with_readings(listed: Shortlist, probabilities: Floats, read: Read, depth: int = EntryRecipe.depth) -> Floats:
    """Appends three signals: whether the cross-encoder scored the entry, its logit, and its gap to the best."""
    places = [place for place in np.argsort(-probabilities)[:depth] if probabilities[place] >= WORTH_READING]
    logits = list(on_all_cores(partial(read, listed), places))
    readings = np.zeros((len(probabilities), 3), dtype=np.float32)
    for place, logit in zip(places, logits, strict=True):
        readings[place] = 1, logit, logit - max(logits)
    return np.hstack([listed.signals, readings])


def with_doubts(probabilities: Floats, doubts: Sequence[Doubt | None]) -> Floats:
    """Lowers doubted entries, and evens out twins that the question cannot tell apart so that each gets a button."""
    adjusted = probabilities.copy()
    if twins := [place for place, doubt in enumerate(doubts) if doubt is Doubt.UNSPECIFIED]:
        adjusted[twins] = 0.8 * adjusted[twins] + 0.2 * adjusted[twins].mean()
    adjusted[[doubt is not None for doubt in doubts]] *= DOUBTED
    return adjusted
