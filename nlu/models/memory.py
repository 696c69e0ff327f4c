"""Models that work each result out once, for experiments that ask the same things many times."""

import threading
import time
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, TypeVar

from nlu.models.judge import Judge
from nlu.models.protocols import Encoder, Reranker, Vector

T = TypeVar("T")


class Memory:
    """Remembers model calls and their cost. It grows without limit, so keep it for one experiment only."""

    def __init__(self) -> None:
        self.seconds_saved = 0.0  # of processor time
        self._results: dict[object, tuple[Any, float]] = {}
        self._lock = threading.Lock()

    def recall(self, work: Callable[..., T], *texts: str) -> T:
        """Calls `work`, or gives what it returned for the same texts before."""
        key = (work, texts)
        if key in self._results:
            with self._lock:
                self.seconds_saved += self._results[key][1]
        else:
            start = time.thread_time()
            self._results[key] = work(*texts), time.thread_time() - start
        result: T = self._results[key][0]
        return result


class RememberingEncoder(Encoder):
    """An encoder that encodes each question once."""

    def __init__(self, encoder: Encoder, memory: Memory) -> None:
        self._encoder, self._memory = encoder, memory

    @property
    def name(self) -> str:
        return self._encoder.name

    @property
    def dimension(self) -> int:
        return self._encoder.dimension

    def encode_query(self, text: str) -> Vector:
        return self._memory.recall(self._encoder.encode_query, text)

    def encode_passage(self, text: str) -> Vector:
        return self._encoder.encode_passage(text)

    def word_vector(self, word: str) -> Vector:
        return self._encoder.word_vector(word)


class RememberingReranker(Reranker):
    """A reranker that scores each pair once."""

    def __init__(self, reranker: Reranker, memory: Memory) -> None:
        self._reranker, self._memory = reranker, memory

    def logit(self, question: str, text: str) -> float:
        return self._memory.recall(self._reranker.logit, question, text)


def remembering_judge(judge: Judge, memory: Memory) -> Judge:
    """Copies a judge into one that reads each question once."""
    twin = copy(judge)
    twin.read = partial(memory.recall, judge.read)
    return twin
