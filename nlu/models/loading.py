"""The way in: names and a backend go in, and two models that load at first use come out."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER
from nlu.models.onnx_backend import OnnxEncoder, OnnxReranker
from nlu.models.protocols import Encoder, Reranker
from nlu.models.torch_backend import TorchEncoder, TorchReranker


@dataclass(frozen=True)
class Backend:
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
        """The prefixes belong to the main encoder."""
        return Backend(self.kind, self.cache_dir).encoder(name)

    def tuned_encoder(self, folder: Path) -> Encoder:
        """Always on ONNX. Its graph is built inside its own folder, so the two are deleted together."""
        return replace(self, kind="onnx", cache_dir=folder).encoder(str(folder))


@dataclass(frozen=True)
class Models:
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
    """Each name is a Hugging Face id or a local folder. `cache_dir` keeps the int8 graphs built from them."""
    chosen = Backend(backend, cache_dir, query_prefix, passage_prefix)
    return Models(chosen.encoder(encoder), chosen.reranker(reranker), chosen)
