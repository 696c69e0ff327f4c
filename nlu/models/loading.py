"""Makes the encoder, the reranker and the judge from their names. Each loads at its first use."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from nlu.models.builds import find_or_build
from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER
from nlu.models.judge import Judge
from nlu.models.onnx_backend import OnnxEncoder, OnnxReranker
from nlu.models.protocols import Encoder, Reranker
from nlu.models.provenance import identity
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

    def judge(self, encoder: str) -> Judge | None:
        """Loads the judge, always on ONNX. It needs the default encoder's word table, so another encoder has none."""
        if identity(encoder) != identity(DEFAULT_ENCODER):
            return None
        return Judge(partial(find_or_build, encoder, "encoder", self.cache_dir))

    def further_encoder(self, name: str) -> Encoder:
        """Loads an extra encoder for article search. It gets no prefixes, which belong to the main one."""
        return Backend(self.kind, self.cache_dir).encoder(name)

    def tuned_encoder(self, folder: Path) -> Encoder:
        """Loads a fine-tuned encoder, always on ONNX. It is built in its own folder, so both are deleted together."""
        return replace(self, kind="onnx", cache_dir=folder).encoder(str(folder))


@dataclass(frozen=True)
class Models:
    """The models that answering needs."""

    encoder: Encoder
    reranker: Reranker
    backend: Backend
    judge: Judge | None = None

    def warm_up(self) -> None:
        """Loads the models now, so that no question waits for them. Raises `ModelError` if one fails."""
        self.encoder.encode_query("halo")
        self.reranker.logit("halo", "halo")
        if self.judge:
            self.judge.compare(self.judge.read("halo"), [("halo", "")])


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
    return Models(chosen.encoder(encoder), chosen.reranker(reranker), chosen, chosen.judge(encoder))
