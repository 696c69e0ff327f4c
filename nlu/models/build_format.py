"""The files that make up a built model."""

from dataclasses import dataclass
from typing import Literal

ModelRole = Literal["encoder", "reranker"]

# Raise this with any change to the built files. It also retires the embeddings that the old ones made.
FORMAT = 1

GRAPH = "graph.onnx"
WORDS = "words.npy"
TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class Manifest:
    """What is known of a built model without loading it. `weights` and `tokenizer` are fingerprints."""

    weights: str
    tokenizer: str
    dimension: int
    token_limit: int
