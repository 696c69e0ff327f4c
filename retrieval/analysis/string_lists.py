"""Many lists of strings, held as numbers, so that NumPy does in one step what would be a loop over every word."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlu.text.phrases import Meaning, Phrases, Words, without_nya

Ids = NDArray[np.int32]
Places = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Addition(NamedTuple):
    """A string to put into the list `row`, before the place `at` of all the lists laid end to end."""

    row: int
    at: int
    string: str


@dataclass(frozen=True, eq=False)
class StringLists:
    """Lists laid end to end. Strings are numbered as they first occur, so equal lists always have equal arrays."""

    vocabulary: list[str]
    ids: Ids
    bounds: Places  # the place at which each list starts, and the place after the last

    @classmethod
    def of(cls, lists: Iterable[Iterable[str]]) -> "StringLists":
        """Numbers the strings of some lists."""
        return cls.columns_of(([one] for one in lists), 1)[0]

    @classmethod
    def columns_of(cls, rows: Iterable[Iterable[Iterable[str]]], width: int) -> list["StringLists"]:
        """Reads rows that each have a list for every column. Only one row's strings are held at a time."""
        columns = [(defaultdict[str, int](count().__next__), array("i"), [0]) for _ in range(width)]
        for row in rows:
            for (numbers, ids, bounds), strings in zip(columns, row, strict=True):
                ids.extend(map(numbers.__getitem__, strings))
                bounds.append(len(ids))
        return [cls(list(numbers), np.asarray(ids, np.int32), np.array(bounds)) for numbers, ids, bounds in columns]

    @classmethod
    def gathered(cls, sources: Sequence["StringLists"], rows: Places) -> "StringLists":
        """Picks lists in any order. The rows count on from each source's last to the next one's first."""
        pool, ids, lengths = list[str](), [], []
        for source in sources:
            ids.append(source.ids + len(pool))
            lengths.append(np.diff(source.bounds))
            pool += source.vocabulary
        starts, picked = np.cumsum(np.concatenate([[0], *lengths]))[rows], np.concatenate(lengths)[rows]
        bounds = np.append(0, np.cumsum(picked))
        places = np.repeat(starts - bounds[:-1], picked) + np.arange(bounds[-1])
        return cls._renumbered(pool, np.concatenate(ids)[places], bounds)

    @classmethod
    def _renumbered(cls, pool: Sequence[str], ids: Ids, bounds: Places) -> "StringLists":
        """Numbers strings afresh. `ids` point into `pool`, which may hold a string twice, or one that is not used."""
        first = np.full(len(pool), len(ids), np.int32)
        np.minimum.at(first, ids, np.arange(len(ids), dtype=np.int32))
        used = np.argsort(first)[: np.count_nonzero(first < len(ids))]
        numbers, renumbering = defaultdict[str, int](count().__next__), np.zeros(len(pool), np.int32)
        renumbering[used] = [numbers[pool[id]] for id in used.tolist()]
        return cls(list(numbers), renumbering[ids], bounds)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int) -> list[str]:
        return self.between(self.bounds[row], self.bounds[row + 1])

    def between(self, start: int, end: int | None) -> list[str]:
        """Gives the strings between two places of all the lists laid end to end."""
        return [self.vocabulary[id] for id in self.ids[start:end].tolist()]

    def strings(self) -> list[str]:
        """Gives the strings of all the lists, end to end."""
        return self.between(0, None)

    def counts(self) -> Counter[str]:
        """Counts each string over all the lists."""
        return Counter(dict(zip(self.vocabulary, np.bincount(self.ids).tolist(), strict=True)))

    def rows_at(self, places: Sequence[int]) -> list[int]:
        """Finds the list that each place lies in."""
        rows: list[int] = (np.searchsorted(self.bounds, places, side="right") - 1).tolist()
        return rows

    def where(self, is_wanted: Callable[[str], bool]) -> Mask:
        """Marks each place whose string is wanted. Each different string is tested once."""
        return np.fromiter(map(is_wanted, self.vocabulary), np.bool_)[self.ids]

    def mapped(self, change: Callable[[str], str]) -> "StringLists":
        """Changes every string. Each different string is changed once."""
        changed = StringLists.of([map(change, self.vocabulary)])
        return StringLists(changed.vocabulary, changed.ids[self.ids], self.bounds)

    def edited(self, dropped: Mask, added: Sequence[Addition]) -> "StringLists":
        """Leaves some places out, and puts some strings in. The additions must be in order."""
        at, new = np.array([one.at for one in added], np.int64), StringLists.of([(one.string for one in added)])
        ids = np.insert(self.ids, at, len(self.vocabulary) + new.ids)[~np.insert(dropped, at, False)]
        lost = np.searchsorted(np.flatnonzero(dropped), self.bounds)
        gained = np.searchsorted([one.row for one in added], np.arange(len(self.bounds)))
        return self._renumbered(self.vocabulary + new.vocabulary, ids, self.bounds - lost + gained)

    def rewritten(self, phrases: Phrases[Words]) -> "StringLists":
        """Does to each list what `nlu.text.phrases.rewrite` does."""
        found, dropped = list(self.find(phrases)), np.zeros(len(self.ids), np.bool_)
        added = []
        for row, (start, end, meaning) in zip(self.rows_at([start for start, _, _ in found]), found, strict=True):
            dropped[start:end] = True
            added += [Addition(row, start, word) for word in meaning]
        return self.edited(dropped, added)

    def find(self, phrases: Phrases[Meaning]) -> Iterator[tuple[int, int, Meaning]]:
        """Yields what `phrases.find` does in each list without its "-nya", reading only where a phrase could be."""
        known = {word: id for id, word in enumerate({word for phrase in phrases.meanings for word in phrase}, start=1)}
        bare = without_nya(tuple(self.vocabulary))
        ids = np.array([known.get(word, 0) for word in bare], np.int32)[self.ids]
        places, size = np.flatnonzero(ids), len(known) + 1
        pairs = [known[one] * size + known[other] for phrase in phrases.meanings for one, other in pairwise(phrase)]
        words, next_places = ids[places].astype(np.int64), places[1:]
        goes_on = _among(words[:-1] * size + words[1:], pairs) & (next_places - places[:-1] == 1)
        goes_on &= ~_among(next_places, self.bounds)
        has_before, has_after = np.insert(goes_on, 0, False), np.append(goes_on, False)
        is_read = has_before | has_after | _among(words, [known[one[0]] for one in phrases.meanings if len(one) == 1])
        starts, ends = (np.compress(is_read & ~joins, places).tolist() for joins in (has_before, has_after))
        for start, last in zip(starts, ends, strict=True):
            for begin, end, meaning in phrases.find(tuple(bare[id] for id in self.ids[start : last + 1].tolist())):
                yield start + begin, start + end, meaning


def _among(values: NDArray[Any], members: Iterable[int]) -> Mask:
    return np.isin(values, np.fromiter(members, np.int64))
