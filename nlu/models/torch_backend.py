"""The `torch` extra's backend: sentence-transformers runs any model, and is the reference for the ONNX path."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from nlu.errors import ModelError, first_line
from nlu.models.defaults import REVISIONS
from nlu.models.lazy import Lazy
from nlu.models.protocols import Encoder, Reranker, Vector
from nlu.models.sources import fingerprint

# Loading changes global state in transformers, and a model's tokenizer may not be used by two threads at once.
one_at_a_time = Lock()


@contextmanager
def loading(name: str) -> Iterator[str]:
    """Gives what to load a model from, and turns whatever goes wrong into one line."""
    folder = Path(name).expanduser()
    try:
        yield str(folder) if folder.is_dir() else name
    except ImportError as error:
        raise ModelError("This needs the torch extra: pip install '.[torch]' in Loket's folder.") from error
    except Exception as error:  # The hub, transformers and torch share no base class.
        raise ModelError(
            f"Could not load the model {name} ({first_line(error)}): check its name and the connection to "
            "huggingface.co and try again, or copy its files here and name their folder as the model."
        ) from error


def sparing_torch() -> Any:
    """Imports PyTorch and leaves it one core short: on busy cores, two threads take three times as long as one."""
    torch = import_module("torch")
    torch.set_num_threads(min(torch.get_num_threads(), max((os.cpu_count() or 1) - 1, 1)))
    return torch


def load_with_torch(kind: str, name: str) -> Any:
    """Loads a class of sentence-transformers. In bfloat16, most processors are slow and training's steps are lost."""
    with loading(name) as source:
        model = getattr(import_module("sentence_transformers"), kind)
        return model(source, revision=REVISIONS.get(name), model_kwargs={"dtype": "float32"})


class TorchEncoder(Encoder):
    """A sentence encoder run by sentence-transformers."""

    def __init__(self, name: str, *, query_prefix: str, passage_prefix: str) -> None:
        self._name = f"torch {fingerprint(name)}{REVISIONS.get(name, '')} {query_prefix!r} {passage_prefix!r}"
        self._query_prefix = query_prefix
        self._passage_prefix = passage_prefix
        self._model = Lazy(lambda: load_with_torch("SentenceTransformer", name))
        self._dimension = Lazy(lambda: len(self.encode_query("")))

    @property
    def name(self) -> str:
        return self._name

    @property
    def dimension(self) -> int:
        return self._dimension()

    def encode_query(self, text: str) -> Vector:
        return self._encode(text, self._query_prefix)

    def encode_passage(self, text: str) -> Vector:
        return self._encode(text, self._passage_prefix)

    def word_vector(self, word: str) -> Vector:
        with one_at_a_time:
            model = self._model()
            ids = model.tokenizer.encode(word, truncation=True)
            rows = model.transformers_model.get_input_embeddings().weight[ids[1:-1] or ids]
        return np.asarray(rows.detach().float().mean(dim=0).cpu())

    def _encode(self, text: str, prefix: str) -> Vector:
        with one_at_a_time:
            vector = self._model().encode(text, prompt=prefix, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vector, dtype=np.float32)


class TorchReranker(Reranker):
    """A cross-encoder run by sentence-transformers."""

    def __init__(self, name: str) -> None:
        self._model = Lazy(lambda: load_with_torch("CrossEncoder", name))

    def logit(self, question: str, text: str) -> float:
        with one_at_a_time:
            model = self._model()
            return float(model.predict([(question, text)], activation_fn=lambda raw: raw, show_progress_bar=False)[0])
