"""Gives the probability of each need. `python -m benchmarks.fit_care` fits its weights.

There are two stages. A linear model reads every message's words. Only where that leaves doubt does a second read the
message's embedding, and the two scores are added.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np

from nlu.care.features import features_of, scale_of
from nlu.models.protocols import Matrix, Vector
from nlu.models.provenance import FittedWith
from nlu.softmax import softmax

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
# The encoder is spared where the words give all needs together less than this.
WORTH_EMBEDDING = 0.1
# What each stage's scores count for when both have read. Chosen on voices left out of the fit.
WORDS_SHARE, MEANING_SHARE = 0.85, 0.5


class Need(StrEnum):
    """What a message may call for, other than an answer from the base."""

    DANGER = "danger"
    VIOLENCE = "violence"
    STAFF = "staff"
    RECORDS = "records"


@dataclass(frozen=True)
class NeedClassifier:
    """The two stages' weights. Each has a column for "no need" and then one for each need, and its bias last."""

    rows: dict[str, int]  # of each feature in `by_words`
    by_words: Matrix
    by_meaning: Matrix
    models: FittedWith

    def probabilities(self, text: str, embed: Callable[[], Vector] | None = None) -> dict[Need, float]:
        """Weighs a text. `embed` gives its embedding; without it the words decide alone."""
        features = features_of(text)
        known = [row for row in map(self.rows.get, features) if row is not None]
        scores = self.by_words.take(known, axis=0).sum(axis=0) * scale_of(features) + self.by_words[-1]
        shares = softmax(scores.tolist())
        if embed and 1 - shares[0] >= WORTH_EMBEDDING:
            meaning = embed() @ self.by_meaning[:-1] + self.by_meaning[-1]
            shares = softmax((WORDS_SHARE * scores + MEANING_SHARE * meaning).tolist())
        return dict(zip(Need, shares[1:], strict=True))

    def save(self) -> None:
        """Writes these weights in place of those that ship with Loket."""
        np.savez_compressed(
            WEIGHTS_FILE,
            about=np.frombuffer(json.dumps([list(self.rows), self.models]).encode(), dtype=np.uint8),
            by_words=self.by_words.astype(np.float16),
            by_meaning=self.by_meaning,
        )


@cache
def fitted() -> NeedClassifier:
    """Loads the weights that ship with Loket."""
    with np.load(WEIGHTS_FILE) as stored:
        features, models = json.loads(stored["about"].tobytes())
        rows = {feature: row for row, feature in enumerate(features)}
        return NeedClassifier(rows, stored["by_words"].astype(np.float32), stored["by_meaning"], models)
