"""Arrays on disk, by key: texts' vectors, and articles' analyses.

A shard is a file that is put in place whole and never changed, so processes need no lock. The worst that a race, a
deletion, a damaged file or a full disk can do is have something computed again.
"""

import hashlib
import logging
import os
import time
import uuid
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

logger = logging.getLogger(__name__)

Arrays = dict[str, NDArray[Any]]

KEY_BYTES = 16

# Each edit leaves a small shard. A lookup that has to draw on more than this many writes what it used as one.
MERGE_AFTER = 16
SMALL_SHARD_BYTES = 256 * 1024
# Past either limit, the shards that were used longest ago are deleted. The second is about 690,000 vectors.
MOST_SMALL_SHARDS = 128
MOST_BYTES = 1024**3


def key_of(content: str) -> bytes:
    """Hashes the content that a cached result was computed from."""
    return hashlib.blake2b(content.encode(errors="surrogatepass"), digest_size=KEY_BYTES).digest()


@dataclass(frozen=True)
class Shard:
    """One file's arrays, and the row in them of each key that was looked for."""

    rows: dict[bytes, int]
    arrays: Arrays


@dataclass(frozen=True)
class ShardFolder:
    """A folder of shards, which drops the least recently used when it grows too large."""

    path: Path
    names: Sequence[str]  # of the arrays in each shard

    def find(self, keys: Set[bytes]) -> Iterator[Shard]:
        """Yields the shards that hold any of the keys. No key is given twice."""
        wanted = set(keys)
        # Newest first, so that a merged shard is used and its parts fall out of use.
        for file in sorted(self.path.glob("*.npz"), reverse=True):
            if wanted and (shard := _read(file, self.names, wanted)):
                wanted.difference_update(shard.rows)
                yield shard

    def add(self, keys: Sequence[bytes], arrays: Arrays) -> None:
        """Saves arrays as a new shard, with a row for each key. A failure costs only a warning."""
        partial = self.path / f"{time.time_ns():020}-{uuid.uuid4().hex}.part"
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                np.savez(file, allow_pickle=False, keys=np.array(keys, dtype=f"V{KEY_BYTES}"), **arrays)
            partial.replace(partial.with_suffix(".npz"))
            self._evict()
        except OSError as error:
            logger.warning("Could not save to the cache %s, so the next start will be slower: %s", self.path, error)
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


def _read(path: Path, names: Sequence[str], wanted: Set[bytes]) -> Shard | None:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            if not (rows := {key: row for row, key in enumerate(stored["keys"].tolist()) if key in wanted}):
                return None
            shard = Shard(rows, {name: stored[name] for name in names})
    except Exception:  # The archive's checksum catches damage, which zipfile and NumPy then report in a dozen ways.
        return None
    with suppress(OSError):
        os.utime(path)
    return shard
