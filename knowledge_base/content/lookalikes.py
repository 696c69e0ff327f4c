"""Finds the documents that have much of their wording in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

_CROWD = 20  # a run of words in more documents than this is a letterhead
_FEWEST_RUNS = 5


def lookalikes(texts: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    """Yields the positions of each two texts that share runs of three words, figures aside, and the share of them."""
    holders, sizes = defaultdict(list), []
    for index, text in enumerate(texts if len(texts) > 1 else ()):
        words = re.findall(r"[^\W\d]+", text.casefold())
        runs = set(map(hash, zip(words, words[1:], words[2:], strict=False)))
        sizes.append(len(runs))
        for run in runs:
            holders[run].append(index)
    shared: Counter[tuple[int, int]] = Counter()
    for group, count in Counter(tuple(one) for one in holders.values() if 1 < len(one) <= _CROWD).items():
        shared.update(dict.fromkeys(combinations(group, 2), count))
    for (one, other), count in shared.items():
        if count >= min(_FEWEST_RUNS, sizes[one], sizes[other]):
            yield one, other, 2 * count / (sizes[one] + sizes[other])
