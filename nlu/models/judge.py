"""The judge: a small network, trained on campus questions, that says whether a question asks what an entry answers.

It is a cross-encoder whose two sides meet only at the top (late interaction). Its six layers read each text alone, and
give a vector for the whole, and for each token a vector and how much that token matters. Each token is then set
against the closest one on the other side. So an entry is read once, and a question once for all its entries.

The layers are in `judge.onnx`, which `python -m benchmarks.judge` trains. They use the default encoder's word table.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from nlu.models.builds import Build
from nlu.models.lazy import Lazy
from nlu.models.onnx_backend import OnnxNetwork
from nlu.models.protocols import Encoder, Matrix, Vector

GRAPH_FILE = Path(__file__).with_name("judge.onnx")
TOKEN_LIMIT = 48
# What `compare` measures. Training weighs these five into one logit.
PARTS = ("closeness", "closeness to the answer", "question phrased", "question held", "phrasing asked")
TEXTS_KEPT = 8192  # of the base, at about 6 kB each
QUESTIONS_KEPT = 32  # so that the steps of one reply share a reading
LEAST_WEIGHT = 1e-3  # keeps a text whose tokens all weigh nothing from dividing by zero


@dataclass(frozen=True)
class ReadText:
    """A text as the judge has read it."""

    whole: Vector
    tokens: Matrix  # a unit vector for each
    # A row for each token: the cost of finding it in no phrasing, in no part of the entry, or in no question.
    weights: Matrix


class Judge:
    """Compares questions with entries. It remembers the base's texts as read, and only the last few questions."""

    def __init__(self, build: Callable[[], Build], graph: Path = GRAPH_FILE) -> None:
        self.network = Lazy(lambda: OnnxNetwork.load(build(), graph))
        self.name = Lazy(lambda: f"judge {zlib.crc32(graph.read_bytes())}")
        self.read: Callable[[str], ReadText] = lru_cache(QUESTIONS_KEPT)(self._read)
        self.read_stored: Callable[[str], ReadText] = lru_cache(TEXTS_KEPT)(self._read)
        self._blend = Lazy(lambda: np.array(self.network().note("blend").split(), dtype=np.float32))

    def _read(self, text: str) -> ReadText:
        network = self.network()
        # Its tokenizer splits at spaces first, so a text's tokens are those of its words.
        opening, closing = network.ids_of("")
        pieces = [id for word in text.split()[:TOKEN_LIMIT] for id in network.ids_of(word)[1:-1]]
        ids = np.array([opening, *pieces[: TOKEN_LIMIT - 2], closing])
        inputs = {"words": network.words.take(ids, axis=0).astype(np.float32), "types": 0 * ids, "ids": ids}
        whole, tokens, weights = network.session.run(None, inputs)
        inner = slice(1, max(len(ids) - 1, 2))  # without the opening and closing marks, unless there is nothing else
        weights = weights[inner]
        return ReadText(whole[0], tokens[inner], weights / np.sqrt(weights.sum(axis=0) + LEAST_WEIGHT))

    def compare(self, question: ReadText, pairs: Sequence[tuple[str, str]]) -> Matrix:
        """Gives a row for each pair of a phrasing and its answer: the logit that it fits, and then the `PARTS`."""
        places: dict[str, int] = {}  # an answer comes with each of its phrasings, and is compared once
        listed = np.array([places.setdefault(text, len(places)) for text in chain.from_iterable(pairs)])
        texts = list(map(self.read_stored, places))
        starts = np.array([0, *accumulate([len(text.tokens) for text in texts[:-1]])])
        likeness = question.tokens @ np.concatenate([text.tokens for text in texts]).T
        # For each token of the question and each text, by how much the text falls short of holding it.
        lacking = np.maximum.reduceat(likeness, starts, axis=1).take(listed, axis=1) - 1
        unasked = np.concatenate([text.weights for text in texts])[:, 2] * (likeness.max(axis=0) - 1)
        closeness = (np.array([text.whole for text in texts]) @ question.whole)[listed]
        parts = np.array(
            [
                closeness[::2],
                closeness[1::2],
                question.weights[:, 0] @ lacking[:, ::2],
                question.weights[:, 1] @ np.maximum(lacking[:, ::2], lacking[:, 1::2]),
                np.add.reduceat(unasked, starts)[listed[::2]],
            ]
        )
        blend = self._blend()
        return np.concatenate([blend[np.newaxis, :-1] @ parts + blend[-1], parts]).T

    def best_of(self, question: ReadText, groups: Sequence[Sequence[tuple[str, str]]]) -> tuple[Matrix, Vector]:
        """Gives, for each group of pairs, the row of `compare` with the highest logit, and the group's mean logit."""
        verdicts = self.compare(question, [pair for group in groups for pair in group])
        counts = np.array([len(group) for group in groups])
        starts = counts.cumsum() - counts
        best = verdicts[np.lexsort((-verdicts[:, 0], starts.repeat(counts)))[starts]]
        return best, np.add.reduceat(verdicts[:, 0], starts) / counts


@dataclass(frozen=True)
class JudgeEncoder(Encoder):
    """The judge's vector for a whole text, as an embedding. A question is then read once for both purposes."""

    judge: Judge
    read: Callable[[str], ReadText]  # the judge's `read` for questions, or its `read_stored` for the base

    @property
    def name(self) -> str:
        return self.judge.name()

    @property
    def dimension(self) -> int:
        return int(self.judge.network().words.shape[1])

    def encode_query(self, text: str) -> Vector:
        return self.read(text).whole

    def encode_passage(self, text: str) -> Vector:
        return self.read(text).whole

    def word_vector(self, word: str) -> Vector:
        return self.judge.network().word_vector(word)
