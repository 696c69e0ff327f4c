"""Embeddings kept by content, so that a start embeds nothing and an edit embeds only what changed."""

import hashlib
import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from nlu.models.parallel import on_all_cores
from nlu.models.protocols import Encoder, Matrix, Vector
from nlu.models.shards import KEY_BYTES, ShardFolder

# A long job is saved in steps of this many texts, so that an interrupted one resumes.
TEXTS_A_STEP = 2048
SECONDS_BEFORE_PROGRESS = 2


class EmbeddingCache:
    """Encodes texts and keeps the vectors in a folder, which processes may share, or else in a temporary one."""

    def __init__(self, encoder: Encoder, folder: Path | None) -> None:
        if folder is None:
            folder = Path(tempfile.mkdtemp(prefix="loket-embeddings-"))
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.encoder = encoder
        self.folder = folder
        self._shards = ShardFolder(folder)

    def queries(self, texts: Sequence[str]) -> Matrix:
        """Gives a row for each text, exactly as `encoder.encode_query` gives it."""
        return self._embed(texts, "query", self.encoder.encode_query)

    def passages(self, texts: Sequence[str]) -> Matrix:
        """Gives a row for each text, exactly as `encoder.encode_passage` gives it."""
        return self._embed(texts, "passage", self.encoder.encode_passage)

    def _embed(self, texts: Sequence[str], kind: str, encode: Callable[[str], Vector]) -> Matrix:
        if not texts:
            return np.empty((0, self.encoder.dimension), dtype=np.float32)
        scope = f"{self.encoder.name}\n{kind}\n"
        keys = [_key(scope + text) for text in texts]
        vectors = self._shards.find(set(keys))
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        if missing:
            vectors |= self._encode_and_save(missing, encode)
        return np.stack([vectors[key] for key in keys])

    def _encode_and_save(self, texts: dict[bytes, str], encode: Callable[[str], Vector]) -> dict[bytes, Vector]:
        keys = list(texts)
        vectors: dict[bytes, Vector] = {}
        with tqdm(
            total=len(keys), desc="Embedding", unit=" texts", delay=SECONDS_BEFORE_PROGRESS, mininterval=1
        ) as bar:
            for start in range(0, len(keys), TEXTS_A_STEP):
                step = keys[start : start + TEXTS_A_STEP]
                for key, vector in zip(step, on_all_cores(encode, [texts[key] for key in step]), strict=True):
                    vectors[key] = vector
                    bar.update()
                self._shards.add({key: vectors[key] for key in step})
        return vectors


def _key(content: str) -> bytes:
    return hashlib.blake2b(content.encode(errors="surrogatepass"), digest_size=KEY_BYTES).digest()
