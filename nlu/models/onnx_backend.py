"""The default backend: int8 graphs on ONNX Runtime, with no PyTorch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlu.errors import ModelError, first_line
from nlu.models.build_format import FORMAT, GRAPH, TOKENIZER, WORDS
from nlu.models.builds import Build, find_or_build
from nlu.models.lazy import Lazy
from nlu.models.protocols import Encoder, Reranker, Vector
from nlu.models.tokenizer import Tokenizer, shared_tokenizer

# A longer question is cut, so that it leaves the text most of the reranker's tokens.
LONGEST_QUESTION = 500
WORDS_KEPT = 16_384


@dataclass(frozen=True)
class OnnxNetwork:
    """A graph that is ready to run, with its word table and tokenizer."""

    session: Any
    words: NDArray[np.float16]
    tokenizer: Tokenizer
    token_limit: int

    @classmethod
    def load(cls, build: Build, graph: Path | None = None) -> "OnnxNetwork":
        """Loads a build, or another graph that uses the build's words."""
        try:
            session = _session(graph or build.folder / GRAPH)
            # Mapped, not read: of a multilingual table, only the rows in use ever take memory.
            words = np.asarray(np.load(build.folder / WORDS, mmap_mode="r"))
            tokenizer = shared_tokenizer(build.folder / TOKENIZER, build.manifest.tokenizer)
        except Exception as error:  # ONNX Runtime and tokenizers raise plain exceptions.
            raise ModelError(
                f"Could not load a model ({first_line(error)}): delete {build.folder}, and it will be built again."
            ) from error
        return cls(session, words, tokenizer, build.manifest.token_limit)

    def note(self, name: str) -> str:
        """Gives a text that was saved in the graph."""
        return str(self.session.get_modelmeta().custom_metadata_map[name])

    @cached_property
    def ids_of(self) -> Callable[[str], Sequence[int]]:
        """Gives a word's token ids, between the opening and the closing mark. Texts share most of their words."""
        tokens = partial(self.tokenizer.tokens, limit=self.token_limit)
        return lru_cache(WORDS_KEPT)(lambda word: tuple(tokens(word).ids))

    def word_vector(self, word: str) -> Vector:
        ids = self.ids_of(word)
        rows = self.words.take(ids[1:-1] or ids, axis=0)
        return np.asarray(rows.sum(axis=0, dtype=np.float32) / len(rows))

    def run(self, *texts: str) -> Vector:
        tokens = self.tokenizer.tokens(*texts, limit=self.token_limit)
        inputs = {"words": self.words[tokens.ids].astype(np.float32), "types": np.array(tokens.types, dtype=np.int64)}
        output: Vector = self.session.run(None, inputs)[0]
        return output


def _session(graph: Path) -> Any:
    import onnxruntime  # Slow to import, and a run that finds all its embeddings cached never needs it.

    options = onnxruntime.SessionOptions()
    # One thread a call: callers run texts side by side, which scales better, and no worker is left to spin.
    options.intra_op_num_threads = 1
    # Each text has another length, so there is no memory plan to reuse.
    options.enable_mem_pattern = False
    # Without VNNI instructions, products of signed int8 weights can overflow, and this picks an exact kernel. With
    # them, it gives the same results in 1.7 times as long.
    options.add_session_config_entry("session.x64quantprecision", "0" if _has_vnni() else "1")
    # The fused operator is slower than the Add and LayerNormalization that it replaces.
    slower = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)


def _has_vnni() -> bool:
    """Whether the processor has VNNI instructions. Outside Linux it says no, which is always safe."""
    try:
        return not {"avx512_vnni", "avx_vnni"}.isdisjoint(Path("/proc/cpuinfo").read_text().split())
    except OSError:
        return False


class OnnxEncoder(Encoder):
    """A sentence encoder on ONNX Runtime."""

    def __init__(self, name: str, cache_dir: Path, *, query_prefix: str, passage_prefix: str) -> None:
        self._query_prefix = query_prefix
        self._passage_prefix = passage_prefix
        self._build = Lazy(lambda: find_or_build(name, "encoder", cache_dir))
        self._network = Lazy(lambda: OnnxNetwork.load(self._build()))

    @property
    def name(self) -> str:
        return f"onnx-{FORMAT} {self._build().manifest.weights} {self._query_prefix!r} {self._passage_prefix!r}"

    @property
    def dimension(self) -> int:
        return self._build().manifest.dimension

    def encode_query(self, text: str) -> Vector:
        return self._encode(self._query_prefix + text)

    def encode_passage(self, text: str) -> Vector:
        return self._encode(self._passage_prefix + text)

    def word_vector(self, word: str) -> Vector:
        return self._network().word_vector(word)

    def _encode(self, text: str) -> Vector:
        vector = self._network().run(text)
        vector /= np.linalg.norm(vector)
        return vector


class OnnxReranker(Reranker):
    """A cross-encoder on ONNX Runtime."""

    def __init__(self, name: str, cache_dir: Path) -> None:
        self._network = Lazy(lambda: OnnxNetwork.load(find_or_build(name, "reranker", cache_dir)))

    def logit(self, question: str, text: str) -> float:
        return float(self._network().run(question[:LONGEST_QUESTION], text)[0])
