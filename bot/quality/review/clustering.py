"""Groups questions that ask the same thing, by average linkage on their likeness.

`python -m benchmarks.fit_clustering` fits the weights and cuts on invented campuses, and writes `clustering.json`.
"""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from bot.quality.review.likeness import FeatureReader, Features, cosines, twins
from nlu.matching.features import Floats
from nlu.models.loading import Models

RULES_FILE = Path(__file__).with_name("clustering.json")
# A page waits for this many new questions to be read, at about 1 ms each. The rest are read behind it.
READ_AT_ONCE = 300
_REMEMBERED = 10_000


@dataclass(frozen=True)
class Rule:
    """How the cosines add up to a likeness, and how alike a cluster must be.

    Among more questions, more are alike by chance. So the cut is fitted for a few sizes, and interpolated.
    """

    weights: list[float]
    sizes: list[int]
    cuts: list[float]

    def cut(self, size: int) -> float:
        return float(np.interp(np.log(size), np.log(self.sizes), self.cuts))


def merge_tree(questions: Sequence[Features], weights: Sequence[float]) -> Floats:
    """Links two or more questions. Twins are set so far apart that no average can put them in one cluster."""
    likeness = sum(weight * cosine for weight, cosine in zip(weights, cosines(questions), strict=True))
    distances = np.where(twins(questions), np.float32(len(questions) ** 2), np.maximum(1 - likeness, 0))
    tree: Floats = linkage(squareform(distances, checks=False), "average")
    return tree


def cluster_numbers(tree: Floats, cut: float) -> list[int]:
    """Numbers each question's cluster, where clusters merge for as long as their mean likeness reaches the cut."""
    return [int(number) for number in fcluster(tree, 1 - cut, "distance")]


class Clusterer:
    """Groups questions. It keeps what it has read in memory only, where expiry and erasure need not reach a file."""

    def __init__(self, models: Models) -> None:
        self._reader = FeatureReader(models)
        self._rule = Rule(**json.loads(RULES_FILE.read_bytes())["judge" if models.judge else "encoder"])
        self._features: dict[str, Features] = {}
        self._busy = threading.Lock()

    def clusters(self, texts: Sequence[str]) -> list[list[int]]:
        """Returns each cluster as positions in `texts`. A text that has not been read yet stands alone."""
        self._read_all(self.unread(texts)[:READ_AT_ONCE])
        known = dict(self._features)
        read = [place for place, text in enumerate(texts) if text in known]
        members: dict[int, list[int]] = {}
        for place, number in zip(read, self._numbers([known[texts[place]] for place in read]), strict=True):
            members.setdefault(number, []).append(place)
        return [*members.values(), *([place] for place, text in enumerate(texts) if text not in known)]

    def unread(self, texts: Sequence[str]) -> list[str]:
        """Lists the texts that have not been read yet."""
        return [text for text in dict.fromkeys(texts) if text not in self._features]

    def read_ahead(self, texts: Sequence[str]) -> None:
        """Reads the remaining texts, after the page has been sent. Does nothing while another call is running."""
        if self._busy.acquire(blocking=False):
            try:
                if len(self._features) > _REMEMBERED:
                    known = self._features
                    self._features = {text: known[text] for text in texts if text in known}
                self._read_all(self.unread(texts))
            finally:
                self._busy.release()

    def _read_all(self, texts: Sequence[str]) -> None:
        for text in texts:
            self._features[text] = self._reader.features(text)

    def _numbers(self, questions: Sequence[Features]) -> list[int]:
        if len(questions) < 2:
            return [0] * len(questions)
        return cluster_numbers(merge_tree(questions, self._rule.weights), self._rule.cut(len(questions)))
