"""Turns a shortlist's signals into the probability that each entry is the right answer.

A small network scores each entry, and a softmax sets the scores against each other and against "none of them".
There are three networks: one uses the words alone, the next adds the embedding, and the last adds the judge.
Each costs more than the one before, so the next runs only while the result is in doubt.
`python -m benchmarks.fit_confidence` fits all three, and writes `confidence.json`.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from nlu.matching.features import Floats
from nlu.matching.judging import overruled
from nlu.matching.match import Doubt
from nlu.matching.shortlist import Shortlist
from nlu.models.provenance import FittedWith

WEIGHTS_FILE = Path(__file__).with_name("confidence.json")

# From this probability up, no later network is asked. That costs up to 0.3 points of precision on the campus sources.
DECISIVE = 0.97
# Nor is the judge asked about a shortlist this unlikely, which spares it reading a large base.
HOPELESS = 0.02
# An entry under a doubt keeps this share of its probability, which leaves it below `nlu.matching.match.SURE`.
DOUBTED = 0.7

Opinion = Callable[[Shortlist, Floats], Floats]  # adjusts the probabilities with a second classifier


@dataclass(frozen=True)
class Network:
    """A neural network with one hidden layer, which scores each shortlisted entry from its signals."""

    names: list[str]  # of the signals that it was fitted on
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        weights = {part: np.array(values, np.float32) for part, values in saved.items() if part != "names"}
        return cls(saved["names"], **weights)

    def as_json(self) -> dict[str, Any]:
        weights = {part: values for part, values in vars(self).items() if part != "names"}
        return {"names": self.names} | {part: one.astype(float).round(4).tolist() for part, one in weights.items()}

    def probabilities(self, signals: Floats) -> Floats:
        """Gives each row's probability. What they leave of 1 belongs to "none of them"."""
        scores = np.tanh(signals @ self.hidden + self.hidden_bias) @ self.output + self.output_bias
        odds: Floats = np.exp(scores, dtype=np.float64)
        return odds / (1 + float(odds.sum()))


@dataclass(frozen=True)
class Confidence:
    """The three networks, from the cheapest to the one that uses the judge."""

    words: Network
    meaning: Network
    judged: Network
    models: FittedWith

    def weigh(
        self,
        by_words: Shortlist,
        by_meaning: Callable[[], Shortlist],
        judged: Callable[[Shortlist], Shortlist] | None,
        opinion: Opinion | None = None,
    ) -> tuple[Shortlist, Floats]:
        """Gives the first shortlist that leaves little doubt, with its probabilities before `with_doubts`."""
        probabilities = self.words.probabilities(by_words.signals)
        if with_doubts(probabilities, by_words.doubts).max() >= DECISIVE:
            return by_words, probabilities
        listed = by_meaning()
        probabilities = self.meaning.probabilities(listed.signals)
        if HOPELESS < with_doubts(probabilities, listed.doubts).max() < DECISIVE:
            if judged:
                listed = judged(listed)
                listed, probabilities = overruled(listed, self.judged.probabilities(listed.signals), probabilities)
            if opinion:
                probabilities = opinion(listed, probabilities)
        return listed, probabilities


@cache
def fitted() -> Confidence:
    """Loads the weights that ship with Loket."""
    saved = json.loads(WEIGHTS_FILE.read_bytes())
    models = saved.pop("models")
    return Confidence(**{stage: Network.from_json(parts) for stage, parts in saved.items()}, models=models)


def with_doubts(probabilities: Floats, doubts: Sequence[Doubt | None]) -> Floats:
    """Lowers doubted entries, and evens out twins that the question cannot tell apart so that each gets a button."""
    adjusted = probabilities.copy()
    if twins := [place for place, doubt in enumerate(doubts) if doubt is Doubt.UNSPECIFIED]:
        adjusted[twins] = 0.8 * adjusted[twins] + 0.2 * adjusted[twins].mean()
    adjusted[[doubt is not None for doubt in doubts]] *= DOUBTED
    return adjusted
