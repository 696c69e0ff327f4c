"""The way in: names and a backend go in, and two models that load at first use come out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER
from nlu.models.onnx_backend import OnnxEncoder, OnnxReranker
from nlu.models.protocols import Encoder, Reranker
from nlu.models.torch_backend import TorchEncoder, TorchReranker


@dataclass(frozen=True)
class Models:
    encoder: Encoder
    reranker: Reranker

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
    prefixes = {"query_prefix": query_prefix, "passage_prefix": passage_prefix}
    if backend == "torch":
        return Models(TorchEncoder(encoder, **prefixes), TorchReranker(reranker))
    return Models(OnnxEncoder(encoder, cache_dir, **prefixes), OnnxReranker(reranker, cache_dir))
