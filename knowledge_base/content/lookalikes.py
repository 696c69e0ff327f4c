"""Finds the documents that have much of their wording in common."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_MOST_HOLDERS = 20  # a run of words in more documents than this is a letterhead
_FEWEST_RUNS = 5
_WORD = re.compile(r"[^\W\d]+")

Runs = NDArray[np.int64]  # hashes, each of three words in a row

# Of the texts that were last compared, so that after an edit only the text that changed is read.
_last_runs: dict[str, Runs] = {}


def lookalikes(texts: Sequence[str], *, least: float) -> dict[tuple[int, int], float]:
    """Gives the positions of each two texts that share at least this part of their runs of words, and that part."""
    global _last_runs
    if len(texts) < 2:
        return {}
    known = _last_runs
    _last_runs = read = {text: known[text] if text in known else _runs(text) for text in texts}
    runs = [read[text] for text in texts]
    sizes, (ones, others, counts) = np.array(list(map(len, runs))), _shared(runs)
    shares = 2 * counts / (sizes[ones] + sizes[others])
    is_alike = (shares >= least) & (counts >= np.minimum(sizes[ones], sizes[others]).clip(max=_FEWEST_RUNS))
    pairs = zip(ones[is_alike].tolist(), others[is_alike].tolist(), strict=True)
    return dict(zip(pairs, shares[is_alike].tolist(), strict=True))


def _runs(text: str) -> Runs:
    """Hashes each three words in a row. Figures are left out, since they are what changes between editions."""
    words = _WORD.findall(text.casefold())
    return np.fromiter(set(map(hash, zip(words, words[1:], words[2:], strict=False))), np.int64)


def _shared(runs: Sequence[Runs]) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Finds each two texts that share any run: the earlier's position, the later's, and how many they share."""
    # A text's position takes the place of a hash's last bits, so that one sort gathers each run's holders.
    bits = len(runs).bit_length()
    held = np.concatenate([own >> bits << bits | position for position, own in enumerate(runs)])
    held.sort()
    has_next = (held[:-1] ^ held[1:]) >> bits == 0
    held = held[(np.append(has_next, False) | np.insert(has_next, 0, False))[: len(held)]]
    _, run_of, holders = np.unique(held >> bits, return_inverse=True, return_counts=True)
    cells = (holders[run_of] <= _MOST_HOLDERS).astype(np.int32), (run_of, held & (1 << bits) - 1)
    table = sparse.csr_array(cells, shape=(len(holders), len(runs)))
    table.eliminate_zeros()
    shared = sparse.triu(table.T @ table, k=1)
    return shared.row, shared.col, shared.data
