"""Makes the encoder and the reranker from their names. Each loads at its first use."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER
from nlu.models.onnx_backend import OnnxEncoder, OnnxReranker
from nlu.models.protocols import Encoder, Reranker
from nlu.models.torch_backend import TorchEncoder, TorchReranker


@dataclass(frozen=True)
class Backend:
    """How models are run: on ONNX Runtime or PyTorch, and with which prefixes."""

    kind: Literal["onnx", "torch"]
    cache_dir: Path
    query_prefix: str = ""
    passage_prefix: str = ""

    def encoder(self, name: str) -> Encoder:
        prefixes = {"query_prefix": self.query_prefix, "passage_prefix": self.passage_prefix}
        if self.kind == "torch":
            return TorchEncoder(name, **prefixes)
        return OnnxEncoder(name, self.cache_dir, **prefixes)

    def reranker(self, name: str) -> Reranker:
        return TorchReranker(name) if self.kind == "torch" else OnnxReranker(name, self.cache_dir)

    def further_encoder(self, name: str) -> Encoder:
        """Loads an extra encoder for article search. It gets no prefixes, which belong to the main one."""
        return Backend(self.kind, self.cache_dir).encoder(name)

    def tuned_encoder(self, folder: Path) -> Encoder:
        """Loads a fine-tuned encoder, always on ONNX. It is built in its own folder, so both are deleted together."""
        return replace(self, kind="onnx", cache_dir=folder).encoder(str(folder))


@dataclass(frozen=True)
class Models:
    """The two models that answering needs."""

    encoder: Encoder
    reranker: Reranker
    backend: Backend

    def warm_up(self) -> None:
        """Loads both models now, so that no question waits for them. Raises `ModelError` if either fails."""
        self.encoder.encode_query("halo")
        self.reranker.logit("halo", "halo")


def load_models(
    *,
    encoder: str = DEFAULT_ENCODER,
    reranker: str = DEFAULT_RERANKER,
    cache_dir: Path,
    backend: Literal["onnx", "torch"] = "onnx",
    query_prefix: str = "",
    passage_prefix: str = "",
) -> Models:
    """Loads the models, each named by a Hugging Face id or a folder.

    `cache_dir` keeps the int8 graphs built from them.
    """
    chosen = Backend(backend, cache_dir, query_prefix, passage_prefix)
    return Models(chosen.encoder(encoder), chosen.reranker(reranker), chosen)
