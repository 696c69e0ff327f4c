"""What the rest of Loket asks of a model. Every method may be called from several threads at once."""

import math
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Matrix = NDArray[np.float32]


class Encoder(Protocol):
    """Turns a text into a vector of unit length. One text a call, because an int8 result depends on its batch."""

    @property
    def name(self) -> str:
        """Changes whenever the vectors would: with the weights, the backend or the prefixes."""

    @property
    def dimension(self) -> int: ...

    def encode_query(self, text: str) -> Vector: ...

    def encode_passage(self, text: str) -> Vector: ...

    def word_vector(self, word: str) -> Vector:
        """Averages the word's rows in the model's input table, with no layer run. The result is not of unit length."""


class Reranker(Protocol):
    """Reads a question and a text together, and judges whether the text answers it."""

    def logit(self, question: str, text: str) -> float: ...

    def score(self, question: str, text: str) -> float:
        """Gives the logit on a scale from 0 to 1."""
        return sigmoid(self.logit(question, text))


def sigmoid(logit: float) -> float:
    """Turns a logit into a probability, with no overflow however large it is."""
    return 0.5 + 0.5 * math.tanh(logit / 2)
