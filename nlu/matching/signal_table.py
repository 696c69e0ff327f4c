"""Sets named signals out as the table that a network reads."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from nlu.matching.features import Floats

Names = tuple[str, ...]
# A name has a value for each entry, or one for them all. Several names together have a row each.
Signals = dict[str | Names, ArrayLike]


def tabulate(signals: Signals, entries: int) -> tuple[Names, Floats]:
    """Gives the names, and a table with a row for each name and a column for each entry."""
    names, places = _layout(tuple(signals))
    table = np.empty((len(names), entries), dtype=np.float32)
    for place, values in zip(places, signals.values(), strict=True):
        table[place] = values
    return names, table


@cache
def _layout(keys: tuple[str | Names, ...]) -> tuple[Names, list[int | slice]]:
    names: list[str] = []
    places: list[int | slice] = []
    for key in keys:
        places.append(len(names) if isinstance(key, str) else slice(len(names), len(names) + len(key)))
        names += [key] if isinstance(key, str) else key
    return tuple(names), places
