"""From a shortlist's signals to the probability that each entry is the right answer.

A small network scores each entry, and a softmax sets the scores against each other and against "none of them".
Where that leaves doubt, the cross-encoder reads the likeliest entries, and a second network hears its opinion too.
`python -m benchmarks.fit_confidence` fits both, and writes `confidence.json`.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from nlu.match import Doubt
from nlu.matching.features import Floats

WEIGHTS_FILE = Path(__file__).with_name("confidence.json")

# The cross-encoder costs several times the rest, so it reads only where it could change the outcome.
DOUBTFUL = (0.1, 0.95)
WORTH_READING = 0.06
MOST_READ = 3
# An entry under a doubt keeps this share of its probability, which leaves it below `nlu.match.SURE`.
DOUBTED = 0.7


@dataclass(frozen=True)
class Network:
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probabilities(self, signals: Floats) -> Floats:
        scores = np.tanh(signals @ self.hidden + self.hidden_bias) @ self.output + self.output_bias
        odds = np.exp(scores, dtype=np.float64)
        return np.asarray(odds / (1 + odds.sum()), dtype=np.float32)


@dataclass(frozen=True)
class Confidence:
    names: list[str]  # of the signals that it was fitted on
    first: Network
    second: Network

    def probabilities(self, signals: Floats, read: Callable[[int], float]) -> Floats:
        """`read` gives the cross-encoder's logit for a place on the shortlist."""
        first = self.first.probabilities(signals)
        if not DOUBTFUL[0] < first.max() < DOUBTFUL[1]:
            return first
        return self.second.probabilities(with_readings(signals, first, read))


@cache
def fitted() -> Confidence:
    stored = json.loads(WEIGHTS_FILE.read_bytes())
    first, second = (
        Network(**{part: np.array(values, dtype=np.float32) for part, values in stored[name].items()})
        for name in ("first", "second")
    )
    return Confidence(stored["names"], first, second)


def with_readings(signals: Floats, probabilities: Floats, read: Callable[[int], float]) -> Floats:
    """Adds whether each entry was read, its logit, and how far that lies below the best."""
    places = [place for place in np.argsort(-probabilities)[:MOST_READ] if probabilities[place] >= WORTH_READING]
    logits = [read(place) for place in places]
    readings = np.zeros((len(signals), 3), dtype=np.float32)
    for place, logit in zip(places, logits, strict=True):
        readings[place] = 1, logit, logit - max(logits)
    return np.hstack([signals, readings])


def with_doubts(probabilities: Floats, doubts: Sequence[Doubt | None]) -> Floats:
    """Twins that the question does not choose between are about equally likely."""
    adjusted = probabilities.copy()
    if twins := [place for place, doubt in enumerate(doubts) if doubt is Doubt.UNSPECIFIED]:
        adjusted[twins] = 0.8 * adjusted[twins] + 0.2 * adjusted[twins].mean()
    adjusted[[doubt is not None for doubt in doubts]] *= DOUBTED
    return adjusted
