"""Says how unusual it is for so many of the latest questions to be missed ones about one subject."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import betabinom

# Before any question has been seen, a subject is taken to have had this many missed questions beside so many others.
# That lets a new office's first rush be noticed, and keeps a word that is merely new from looking like one.
PRIOR_MISSED, PRIOR_OTHERS = 0.5, 20
# A share that merely doubles from one day to the next is ordinary, though in a busy office it would be significant.
# The factor was checked with `python -m benchmarks.rushes --half fitted`.
ORDINARY_GROWTH = 2.5
_RUNS_TRIED = 12


def chance_of_run(places: Sequence[int], missed_before: int, asked: int, *, shortest: int) -> float:
    """Gives the chance of a subject's least likely run, if its share of all questions has grown only as usual.

    `places` are those of its recent missed questions among all that were `asked`, counted from the newest, in order.
    A run reaches from the newest question back to one of them. The questions before it give the usual share, which is
    itself uncertain where they are few, so the run's count is beta-binomial.
    """
    counts = np.unique(np.geomspace(shortest, len(places), _RUNS_TRIED).round().astype(int))
    lengths = np.array(places)[counts - 1] + 1
    missed = missed_before + len(places) - counts
    others = asked - lengths - missed
    return float(
        betabinom.sf(counts - 1, lengths, ORDINARY_GROWTH * missed + PRIOR_MISSED, others + PRIOR_OTHERS).min()
    )
