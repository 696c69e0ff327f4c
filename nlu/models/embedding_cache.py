"""Embeddings kept by content, so that a start embeds nothing and an edit embeds only what changed."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path
from typing import Self

import numpy as np
from tqdm import tqdm

from nlu.models.parallel import on_all_cores
from nlu.models.protocols import Encoder, Matrix, Vector
from nlu.models.shards import MERGE_AFTER, SMALL_SHARD_BYTES, ShardFolder, key_of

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
        self._shards = ShardFolder(folder, ["vectors"])

    def using(self, encoder: Encoder) -> Self:
        """Gives a cache in the same folder for another encoder."""
        other = copy(self)
        other.encoder = encoder
        return other

    def queries(self, texts: Sequence[str]) -> Matrix:
        """Gives a row for each text, exactly as `encoder.encode_query` gives it."""
        return self._embed(texts, "query", self.encoder.encode_query)

    def passages(self, texts: Sequence[str]) -> Matrix:
        """Gives a row for each text, exactly as `encoder.encode_passage` gives it."""
        return self._embed(texts, "passage", self.encoder.encode_passage)

    def _embed(self, texts: Sequence[str], kind: str, encode: Callable[[str], Vector]) -> Matrix:
        scope = f"{self.encoder.name}\n{kind}\n"
        keys = [key_of(scope + text) for text in texts]
        rows = {key: row for row, key in enumerate(keys)}
        vectors = np.empty((len(texts), self.encoder.dimension), dtype=np.float32)
        if missing := self._load(rows, vectors):
            self._encode_and_save(missing, vectors, lambda row: encode(texts[row]))
        repeats = [row for row, key in enumerate(keys) if rows[key] != row]
        vectors[repeats] = vectors[[rows[keys[row]] for row in repeats]]
        return vectors

    def _load(self, rows: dict[bytes, int], vectors: Matrix) -> dict[bytes, int]:
        """Fills in the rows whose keys are stored, and returns the others."""
        missing, scattered = dict(rows), list[list[bytes]]()
        for shard in self._shards.find(rows.keys()):
            found = shard.arrays["vectors"][list(shard.rows.values())]
            vectors[list(map(missing.pop, shard.rows))] = found
            if found.nbytes < SMALL_SHARD_BYTES:
                scattered.append(list(shard.rows))
        if len(scattered) > MERGE_AFTER:
            self._save({key: rows[key] for keys in scattered for key in keys}, vectors)
        return missing

    def _encode_and_save(self, rows: dict[bytes, int], vectors: Matrix, encode: Callable[[int], Vector]) -> None:
        keys = list(rows)
        with tqdm(
            total=len(keys), desc="Embedding", unit=" texts", delay=SECONDS_BEFORE_PROGRESS, mininterval=1
        ) as bar:
            for start in range(0, len(keys), TEXTS_A_STEP):
                step = {key: rows[key] for key in keys[start : start + TEXTS_A_STEP]}
                for row, vector in zip(step.values(), on_all_cores(encode, list(step.values())), strict=True):
                    vectors[row] = vector
                    bar.update()
                self._save(step, vectors)

    def _save(self, rows: dict[bytes, int], vectors: Matrix) -> None:
        self._shards.add(list(rows), {"vectors": vectors[list(rows.values())]})
