"""Finds the stored entry that each incoming one is a new version of."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from knowledge_base.formats.entries.gathering import Incoming
from knowledge_base.importing.exports import Baseline
from knowledge_base.importing.rewording import Rewordings, wording, years
from knowledge_base.records import Entry, Status

_MOST_HOLDERS = 20  # a phrasing under more entries than this tells nothing about which one is meant
_COUNTER = re.compile(r"\D{0,4}\d+")  # an id such as 7 or Q07, which any office may have used


_TELLING = re.compile(r"\b[a-e]-(?![\w-])|[<>≤≥]=?(?= ?\d)|[\w+#]+")
_DASHES = str.maketrans("\u2212\u2013", "--")


def phrasing_key(text: str) -> str:
    """Drops a phrasing's case and punctuation, but for the signs in "B+", "B-" and "IPK >3"."""
    return " ".join(_TELLING.findall(unicodedata.normalize("NFKC", text).casefold().translate(_DASHES))) or text


@dataclass
class Matching:
    """Pairs incoming entries, which it knows by their position, with stored ones."""

    incoming: list[Incoming]
    stored: dict[str, Entry]
    baseline: Baseline | None
    is_same: Mapping[str, bool]  # a person's word on `lookalikes`, by the stored entry's id
    pairs: dict[int, Entry] = field(default_factory=dict)
    claimed: set[str] = field(default_factory=set)
    clashes: dict[int, Entry] = field(default_factory=dict)  # its name belongs to an unrelated entry
    reused: set[int] = field(default_factory=set)  # the file was renumbered, so its phrasings say which entry it is
    editions: set[str] = field(default_factory=set)  # origins that the files have the name or the content of
    covered: set[str] = field(default_factory=set)  # origins that they have the content of
    lookalikes: dict[int, Entry] = field(default_factory=dict)  # perhaps the same entry: only a person can tell
    _possible_matches: dict[int, Entry] = field(
        default_factory=dict
    )  # lookalikes, unless something better pairs either side
    replaced: dict[str, int] = field(default_factory=dict)  # stored entries whose question a new answer has taken

    def run(self) -> "Matching":
        """Pairs the entries by one kind of evidence after another, the strongest first."""
        self._by_export()
        self._by_name()
        self._by_phrasing()
        self._find_editions()
        self._by_wording()
        self._by_answer(lambda answer: answer)
        self._by_answer(_without_figures)
        self._find_lookalikes()
        self._find_replaced()
        return self

    def is_exported(self, index: int) -> bool:
        """Whether it is a row of an export that still has its id, and so lists all of its entry's phrasings."""
        return bool(self.baseline and self.incoming[index].stamp and self.incoming[index].id in self.baseline.entries)

    @cached_property
    def expected(self) -> list[str]:
        """The ids of the stored entries that the files had before."""
        if self.baseline and self.baseline.is_exact:
            return list(self.baseline.entries)
        return [id for id, entry in self.stored.items() if entry.origin in self.editions]

    def splits(self) -> Iterator[tuple[int, int]]:
        """Pairs each new, unnamed entry that takes a live one's question with the entry that keeps the old answer."""
        kept = {old.id: i for i, old in self.pairs.items() if _is_live(self.incoming[i]) and old.status is Status.LIVE}
        for index, one in self._unpaired():
            for id in self._overlaps(index) if not one.name and _is_live(one) else ():
                old = self.incoming[kept[id]] if id in kept else None
                if old and one.answer != old.answer == self.stored[id].answer and one.stated == old.stated:
                    yield index, kept[id]
                    break

    @cached_property
    def keys(self) -> list[set[str]]:
        """Each incoming entry's phrasings, as `phrasing_key` writes them."""
        return [set(map(phrasing_key, one.phrasings)) for one in self.incoming]

    @cached_property
    def stored_keys(self) -> dict[str, set[str]]:
        """The same for each stored entry, by its id."""
        return {id: set(map(phrasing_key, entry.phrasings)) for id, entry in self.stored.items()}

    @cached_property
    def asked(self) -> set[str]:
        """The keys of all the phrasings in the files."""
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

    def _by_export(self) -> None:
        for index, one in enumerate(self.incoming if self.baseline and self.baseline.is_exact else ()):
            if self.is_exported(index):
                self._pair(index, self.stored[one.id])

    def _by_name(self) -> None:
        """Pairs by id or tag. Two offices both count from 1, so the entry or most of its file must be known too."""
        named = {index: self.stored[one.name] for index, one in self._unpaired() if one.name in self.stored}
        related = {index for index, entry in named.items() if self._is_related(index, entry)}
        known: dict[tuple[str, str], list[bool]] = defaultdict(list)
        for index, entry in named.items():
            is_known = index in related or bool(self.stored_keys[entry.id] & self.asked)
            known[self.incoming[index].origin, entry.origin].append(is_known)
        trusted = {origins for origins, found in known.items() if 2 * sum(found) > len(found)}
        strangers = {
            index: entry
            for index, entry in named.items()
            if index not in related and (self.incoming[index].origin, entry.origin) not in trusted
        }
        for index, entry in named.items():
            if index in strangers:
                self.clashes[index] = entry
            elif index not in related and (self.stored_keys[entry.id] & self.asked or self._overlaps(index)):
                self.reused.add(index)
            else:
                self._pair(index, entry)
        for origin in {entry.origin for i, entry in strangers.items() if entry.origin == self.incoming[i].origin}:
            self._drop_names(origin)

    def _drop_names(self, origin: str) -> None:
        """Goes on without a file's ids. It may be a rewrite of its namesake, or the same template filled in again."""
        own = {index: one for index, one in enumerate(self.incoming) if one.origin == origin}
        if all(one.phrasings and not one.stated.get("follow_ups") for one in own.values()):  # these need the ids
            for index in own.keys() - self.pairs.keys():
                self.incoming[index] = replace(own[index], id="", tag="")
                if index in self.clashes:
                    self._possible_matches[index] = self.clashes.pop(index)

    def _is_related(self, index: int, entry: Entry) -> bool:
        """Whether an incoming entry is related to a stored one.

        Many entries say "ask at the desk", so the answer counts only if the questions have not moved elsewhere.
        """
        one, theirs = self.incoming[index], self.stored_keys[entry.id]
        if theirs & self.asked:
            return bool(theirs & self.keys[index])
        may_be_chance = one.phrasings and _COUNTER.fullmatch(entry.id)
        return one.answer == entry.answer and bool(one.answer or not one.phrasings) and not may_be_chance

    def _overlaps(self, index: int) -> Counter[str]:
        """Counts the phrasings that an entry shares with each stored one that could be current on the same day."""
        one = self.incoming[index]
        holders = (self._holders.get(key, []) for key in self.keys[index])
        return Counter(
            id for ids in holders if len(ids) <= _MOST_HOLDERS for id in ids if _coincide(one, self.stored[id])
        )

    def _by_phrasing(self) -> None:
        exact = defaultdict(list)
        for entry in self.stored.values():
            if entry.id not in self.claimed and entry.status is not Status.RETIRED:
                exact[entry.answer, frozenset(self.stored_keys[entry.id])].append(entry)
        for index, one in list(self._unpaired()):
            twins = exact.get((one.answer, frozenset(self.keys[index])), [])
            if _may_take_over(one) and (twin := next((e for e in twins[:_MOST_HOLDERS] if _coincide(one, e)), None)):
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
        """Finds the earlier files that these have the name of or, since people rename files, half the entries of.

        Short of that half, one shared phrasing among many may be a coincidence, and the pair is undone.
        """
        slight = {index: entry for index, entry in self.pairs.items() if self._is_slight(index, entry)}
        firm = self.claimed - {entry.id for entry in slight.values()}
        active = [entry for entry in self.stored.values() if entry.status is not Status.RETIRED]
        sizes = Counter(entry.origin for entry in active)
        counts = Counter(entry.origin for entry in active if entry.id in firm)
        least = 1 if len(self.incoming) == 1 else 0.5  # a file of one entry is a correction
        self.covered = {origin for origin, count in counts.items() if count >= least * sizes[origin]}
        self.editions = self.covered | {one.origin for one in self.incoming}
        for index, entry in slight.items():
            if entry.origin not in self.covered:
                del self.pairs[index]
                self.claimed.remove(entry.id)
                if entry.origin in self.editions:
                    self._possible_matches[index] = entry

    def _is_slight(self, index: int, entry: Entry) -> bool:
        one, mine, theirs = self.incoming[index], self.keys[index], self.stored_keys[entry.id]
        return one.name != entry.id and not _is_much(len(mine & theirs), min(len(mine), len(theirs)), one)

    def _dropped(self) -> Iterator[Entry]:
        """Yields the entries that the files had before, and that nothing has matched so far."""
        entries = (self.stored[id] for id in self.expected if id not in self.claimed)
        return (entry for entry in entries if entry.status is not Status.RETIRED)

    def _by_wording(self) -> None:
        """Pairs a question that was touched up along with its answer. Another year's takes the old one's place.

        One letter or a year may also make another question, so it takes the rest of the file to vouch for those.
        """
        dropped = Rewordings((key, entry.id) for entry in self._dropped() for key in self.stored_keys[entry.id])
        for index, one in list(self._unpaired()) if dropped else ():
            found = {id for key in self.keys[index] for id in dropped.like(key)} - self.claimed
            if len(found) == 1 and _is_live(one) and _coincide(one, old := self.stored[found.pop()]):
                has_same_words = {*map(wording, self.keys[index])} & {*map(wording, self.stored_keys[old.id])}
                is_reworded = has_same_words and self.keys[index].isdisjoint(self.stored_keys[old.id])
                if not (is_reworded or old.origin in self.covered):
                    self._possible_matches.setdefault(index, old)
                elif years(one.phrasings) == years(old.phrasings):
                    self._pair(index, old)
                elif not one.stated.get("valid_from"):
                    self.replaced[old.id] = index

    def _by_answer(self, gist: Callable[[str], str]) -> None:
        """Notes another question with a like answer: perhaps a rewording, but as likely another faculty's fee."""
        old, new = defaultdict(list), defaultdict(list)
        for entry in self._dropped():
            old[gist(entry.answer)].append(entry)
        for index, one in self._unpaired():
            if not one.id:
                new[gist(one.answer)].append(index)
        for text, (index, *others) in new.items():
            if text and not others and len(old[text]) == 1:
                self._possible_matches.setdefault(index, old[text][0])

    def _find_lookalikes(self) -> None:
        """Finds entries that resemble stored ones. Each is added as new, unless a person has said it is the same."""
        taken = self.claimed | self.replaced.keys()
        for index, entry in self._possible_matches.items():
            if index not in self.pairs and entry.id not in taken:
                taken.add(entry.id)
                self.lookalikes[index] = entry
                if self.is_same.get(entry.id):
                    self._pair(index, entry)

    def _find_replaced(self) -> None:
        """Finds unmatched entries that would go on giving the old answer to a question that now has a new one."""
        for index, one in enumerate(self.incoming):
            if index in self.clashes or self.is_exported(index) or not _is_live(one):
                continue
            had = self.stored_keys[self.pairs[index].id] if index in self.pairs else set()
            for id in self._overlaps(index):
                entry, theirs = self.stored[id], self.stored_keys[id]
                if id in self.claimed or entry.status is not Status.LIVE:
                    continue
                taken = (self.keys[index] - had) & theirs
                in_edition = entry.origin in self.covered and (taken or theirs <= self.asked)
                if in_edition or _is_much(len(taken), len(theirs), one):
                    self.replaced.setdefault(id, index)


def _is_much(shared: int, phrasings: int, one: Incoming) -> bool:
    """Whether two entries share enough phrasings. Half will do, unless the incoming one has an id of its own."""
    return 2 * shared > phrasings if one.id else 2 * shared >= phrasings


def _may_take_over(one: Incoming) -> bool:
    """Whether an entry may be a new version of a live one. A draft or retired one with a new id of its own is not."""
    return not one.id or _is_live(one)


def _is_live(one: Incoming) -> bool:
    return bool(one.answer) and one.stated.get("status", Status.LIVE) is Status.LIVE


def _coincide(one: Incoming, entry: Entry) -> bool:
    """Whether two entries' dates let them be one.

    Next year's entry may stand beside this year's, but without an id, new dates are an edit.
    """
    start, end = one.stated.get("valid_from") or date.min, one.stated.get("valid_until") or date.max
    return not one.id or (start <= (entry.valid_until or date.max) and (entry.valid_from or date.min) <= end)


def _without_figures(answer: str) -> str:
    """Gives an answer's words without its figures, or nothing if too little is left to know it by."""
    words = [word for word in phrasing_key(answer).split() if not word.removeprefix("rp").isdigit() and word != "rp"]
    return " ".join(words) if len(words) > 2 else ""
