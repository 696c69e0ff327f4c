"""Finds the stored entry that each incoming one is a new version of."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from knowledge_base.formats.entries.gathering import Incoming
from knowledge_base.importing.rewording import Rewordings, years
from knowledge_base.records import Entry, Status

_CROWD = 20  # a phrasing under more entries than this tells nothing about which one is meant
_COUNTER = re.compile(r"\D{0,4}\d+")  # an id such as 7 or Q07, which any office may have used


def phrasing_key(text: str) -> str:
    return " ".join(re.findall(r"[\w+#]+", unicodedata.normalize("NFKC", text).casefold())) or text


@dataclass
class Matching:
    """Incoming entries are known by their position."""

    incoming: Sequence[Incoming]
    stored: dict[str, Entry]
    pairs: dict[int, Entry] = field(default_factory=dict)
    claimed: set[str] = field(default_factory=set)
    clashes: dict[int, Entry] = field(default_factory=dict)  # its name belongs to an unrelated entry
    reused: set[int] = field(default_factory=set)  # the file was renumbered, so its phrasings say which entry it is
    editions: set[str] = field(default_factory=set)  # origins that the files are a new edition of
    replaced: dict[str, int] = field(default_factory=dict)  # stored entries whose question a new answer has taken

    def run(self) -> "Matching":
        self._by_name()
        self._by_phrasing()
        self._find_editions()
        self._by_wording()
        self._by_answer(lambda answer: answer)
        self._by_answer(_without_figures)
        self._find_replaced()
        return self

    def splits(self) -> Iterator[tuple[int, int]]:
        """A new entry with no name that takes a question from a live one, and the entry that keeps the old answer."""
        kept = {old.id: i for i, old in self.pairs.items() if _is_live(self.incoming[i]) and old.status is Status.LIVE}
        for index, one in self._unpaired():
            for id in self._overlaps(index) if not one.name and _is_live(one) else ():
                old = self.incoming[kept[id]] if id in kept else None
                if old and one.answer != old.answer == self.stored[id].answer and one.stated == old.stated:
                    yield index, kept[id]
                    break

    @cached_property
    def keys(self) -> list[set[str]]:
        return [set(map(phrasing_key, one.phrasings)) for one in self.incoming]

    @cached_property
    def stored_keys(self) -> dict[str, set[str]]:
        return {id: set(map(phrasing_key, entry.phrasings)) for id, entry in self.stored.items()}

    @cached_property
    def asked(self) -> set[str]:
        return set().union(*self.keys)

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for id, keys in self.stored_keys.items():
            for key in keys:
                holders[key].append(id)
        return holders

    def _pair(self, index: int, entry: Entry) -> None:
        self.pairs[index] = entry
        self.claimed.add(entry.id)

    def _unpaired(self) -> Iterator[tuple[int, Incoming]]:
        return ((i, one) for i, one in enumerate(self.incoming) if i not in self.pairs and i not in self.clashes)

    def _by_name(self) -> None:
        """Two offices' files both count from 1, so a name alone is not enough: the entry or its file must be known."""
        named = {index: self.stored[one.name] for index, one in enumerate(self.incoming) if one.name in self.stored}
        known: dict[tuple[str, str], list[bool]] = defaultdict(list)
        for index, entry in named.items():
            is_known = self._is_related(index, entry) or bool(self.stored_keys[entry.id] & self.asked)
            known[self.incoming[index].origin, entry.origin].append(is_known)
        trusted = {
            origins
            for origins, found in known.items()
            if 2 * sum(found) > len(found) or (origins[0] == origins[1] and (any(found) or len(found) < 3))
        }
        for index, entry in named.items():
            if not self._is_related(index, entry):
                if (self.incoming[index].origin, entry.origin) not in trusted:
                    self.clashes[index] = entry
                    continue
                if self.stored_keys[entry.id] & self.asked or self._overlaps(index):
                    self.reused.add(index)
                    continue
            self._pair(index, entry)

    def _is_related(self, index: int, entry: Entry) -> bool:
        """Many entries say "ask at the desk", so the answer counts only if the questions have not moved elsewhere."""
        one, theirs = self.incoming[index], self.stored_keys[entry.id]
        if theirs & self.asked:
            return bool(theirs & self.keys[index])
        may_be_chance = one.phrasings and one.origin != entry.origin and _COUNTER.fullmatch(entry.id)
        return one.answer == entry.answer and bool(one.answer or not one.phrasings) and not may_be_chance

    def _overlaps(self, index: int) -> Counter[str]:
        """How many phrasings it shares with each stored entry that could be current on the same day."""
        one = self.incoming[index]
        holders = (self._holders.get(key, []) for key in self.keys[index])
        return Counter(id for ids in holders if len(ids) <= _CROWD for id in ids if _coincide(one, self.stored[id]))

    def _by_phrasing(self) -> None:
        exact = defaultdict(list)
        for entry in self.stored.values():
            if entry.id not in self.claimed and entry.status is not Status.RETIRED:
                exact[entry.answer, frozenset(self.stored_keys[entry.id])].append(entry)
        for index, one in list(self._unpaired()):
            twins = exact.get((one.answer, frozenset(self.keys[index])), [])
            if _may_take_over(one) and (twin := next((e for e in twins[:_CROWD] if _coincide(one, e)), None)):
                twins.remove(twin)
                self._pair(index, twin)
        candidates = [
            (entry.status is Status.RETIRED, entry.answer != one.answer, -shared, index, entry.id)
            for index, one in self._unpaired()
            if _may_take_over(one)
            for id, shared in self._overlaps(index).items()
            if (entry := self.stored[id]).id not in self.claimed
        ]
        for *_, index, id in sorted(candidates):
            if index not in self.pairs and id not in self.claimed:
                self._pair(index, self.stored[id])

    def _find_editions(self) -> None:
        """A file is an edition of one with its name or, since people rename files, of one that it half covers.

        With any other file's entry, one shared phrasing among many is a coincidence, and the pair is undone.
        """
        active = [entry for entry in self.stored.values() if entry.status is not Status.RETIRED]
        sizes = Counter(entry.origin for entry in active)
        covered = Counter(entry.origin for entry in active if entry.id in self.claimed)
        names = {one.origin for one in self.incoming}
        least = 1 if len(self.incoming) == 1 else 0.5  # a file of one entry is a correction
        self.editions = names | {origin for origin, count in covered.items() if count >= least * sizes[origin]}
        for index, entry in list(self.pairs.items()):
            mine, theirs = self.keys[index], self.stored_keys[entry.id]
            is_slight = not _is_much(len(mine & theirs), min(len(mine), len(theirs)), self.incoming[index])
            if is_slight and entry.origin not in self.editions and self.incoming[index].name != entry.id:
                del self.pairs[index]
                self.claimed.remove(entry.id)

    def _dropped(self) -> Iterator[Entry]:
        """What earlier editions had, and nothing has matched so far."""
        for entry in self.stored.values():
            if entry.id not in self.claimed and entry.origin in self.editions and entry.status is not Status.RETIRED:
                yield entry

    def _by_wording(self) -> None:
        """For a question that was touched up along with its answer. Another year's takes the old one's place."""
        dropped = Rewordings((key, entry.id) for entry in self._dropped() for key in self.stored_keys[entry.id])
        for index, one in list(self._unpaired()) if dropped else ():
            found = {id for key in self.keys[index] for id in dropped.like(key)} - self.claimed
            if len(found) == 1 and _is_live(one) and _coincide(one, old := self.stored[found.pop()]):
                if years(one.phrasings) == years(old.phrasings):
                    self._pair(index, old)
                elif not one.stated.get("valid_from"):
                    self.replaced[old.id] = index

    def _by_answer(self, gist: Callable[[str], str]) -> None:
        """For an entry whose only question was reworded. The answer must single it out on both sides."""
        old, new = defaultdict(list), defaultdict(list)
        for entry in self._dropped():
            old[gist(entry.answer)].append(entry)
        for index, one in self._unpaired():
            if not one.id:
                new[gist(one.answer)].append(index)
        for text, (index, *others) in new.items():
            if text and not others and len(old[text]) == 1 and _coincide(self.incoming[index], old[text][0]):
                self._pair(index, old[text][0])

    def _find_replaced(self) -> None:
        """An unmatched entry would go on giving the old answer to a question that now has a new one."""
        for index, one in enumerate(self.incoming):
            if index in self.clashes or not _is_live(one):
                continue
            had = self.stored_keys[self.pairs[index].id] if index in self.pairs else set()
            for id in self._overlaps(index):
                entry, theirs = self.stored[id], self.stored_keys[id]
                if id in self.claimed or entry.status is not Status.LIVE:
                    continue
                taken = (self.keys[index] - had) & theirs
                in_edition = entry.origin in self.editions and (taken or theirs <= self.asked)
                if in_edition or _is_much(len(taken), len(theirs), one):
                    self.replaced.setdefault(id, index)


def _is_much(shared: int, phrasings: int, one: Incoming) -> bool:
    """Half will do, unless an id of its own says that it is another entry."""
    return 2 * shared > phrasings if one.id else 2 * shared >= phrasings


def _may_take_over(one: Incoming) -> bool:
    """A draft or a retired entry with a new id of its own is no new version of a live one."""
    return not one.id or _is_live(one)


def _is_live(one: Incoming) -> bool:
    return bool(one.answer) and one.stated.get("status", Status.LIVE) is Status.LIVE


def _coincide(one: Incoming, entry: Entry) -> bool:
    """Next year's entry may stand beside this year's. Without an id, though, new dates are an edit."""
    start, end = one.stated.get("valid_from") or date.min, one.stated.get("valid_until") or date.max
    return not one.id or (start <= (entry.valid_until or date.max) and (entry.valid_from or date.min) <= end)


def _without_figures(answer: str) -> str:
    """Empty if too little is left to know it by."""
    words = [word for word in phrasing_key(answer).split() if not word.removeprefix("rp").isdigit() and word != "rp"]
    return " ".join(words) if len(words) > 2 else ""
