"""Vectors on disk, by key.

A shard is a file that is put in place whole and never changed, so processes need no lock. The worst that a race, a
deletion, a damaged file or a full disk can do is have a vector computed again.
"""

import logging
import os
import time
import uuid
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nlu.models.protocols import Vector

logger = logging.getLogger(__name__)

KEY_BYTES = 16

# Each edit leaves a small shard. A lookup that has to draw on more than this many writes their vectors as one.
MERGE_AFTER = 16
SMALL_SHARD_BYTES = 256 * 1024
# Past either limit, the shards that were used longest ago are deleted. The second is about 690,000 vectors.
MOST_SMALL_SHARDS = 128
MOST_BYTES = 1024**3


@dataclass(frozen=True)
class ShardFolder:
    """A folder of shards, which drops the least recently used when it grows too large."""

    path: Path

    def find(self, keys: Set[bytes]) -> dict[bytes, Vector]:
        """Gives the vectors of those keys that are stored."""
        wanted = set(keys)
        found: dict[bytes, Vector] = {}
        scattered: list[dict[bytes, Vector]] = []
        # Newest first, so that a merged shard is used and its parts fall out of use.
        for shard in sorted(self.path.glob("*.npz"), reverse=True):
            if wanted and (vectors := _read(shard, wanted)):
                found |= vectors
                wanted.difference_update(vectors)
                if sum(vector.nbytes for vector in vectors.values()) < SMALL_SHARD_BYTES:
                    scattered.append(vectors)
        if len(scattered) > MERGE_AFTER:
            self.add({key: vector for vectors in scattered for key, vector in vectors.items()})
        return found

    def add(self, vectors: dict[bytes, Vector]) -> None:
        partial = self.path / f"{time.time_ns():020}-{uuid.uuid4().hex}.part"
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                keys = np.array(list(vectors), dtype=f"V{KEY_BYTES}")
                np.savez(file, keys=keys, vectors=np.stack(list(vectors.values())))
            partial.replace(partial.with_suffix(".npz"))
            self._evict()
        except OSError as error:
            logger.warning("Could not save embeddings in %s, so the next start will be slower: %s", self.path, error)
            with suppress(OSError):
                partial.unlink()

    def _evict(self) -> None:
        shards: list[tuple[int, int, Path]] = []
        for shard in [*self.path.glob("*.npz"), *self.path.glob("*.part")]:
            with suppress(FileNotFoundError):
                status = shard.stat()
                shards.append((status.st_mtime_ns, status.st_size, shard))
        total = small = 0
        for _, size, shard in sorted(shards, reverse=True):
            is_small = size < SMALL_SHARD_BYTES
            total, small = total + size, small + is_small
            if total > MOST_BYTES or (is_small and small > MOST_SMALL_SHARDS):
                shard.unlink(missing_ok=True)


def _read(shard: Path, wanted: Set[bytes]) -> dict[bytes, Vector]:
    try:
        with shard.open("rb") as file, np.load(file) as arrays:
            rows = {key: row for row, key in enumerate(arrays["keys"].tolist()) if key in wanted}
            vectors = dict(zip(rows, arrays["vectors"][list(rows.values())], strict=True)) if rows else {}
    except Exception:  # The archive's checksum catches damage, which zipfile and NumPy then report in a dozen ways.
        return {}
    if vectors:
        with suppress(OSError):
            os.utime(shard)
    return vectors
