"""Repairs typos and run-together words, towards the words that the texts being searched really use."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nlu.text.chat_spellings import standard_words
from nlu.text.phrases import Words
from nlu.text.stemming import LONGEST_WORD, is_indonesian, stem
from nlu.text.stop_words import STOP_WORDS

# Shorter words are often acronyms, one edit away from another: KRS and KHS, SNBP and SNBT.
SHORTEST_CORRECTED = 5
SHORTEST_WITH_TWO_EDITS = 9

_VOWELS = re.compile("[aeiou]")
_UNPRONOUNCEABLE = re.compile("^[^aeiouy]{4}|[^aeiouy]{4}$")  # as in SBMPTN and PKKMB
_JOINING_WORDS = frozenset({"di", "ke", "dan", "yang"})


@dataclass(frozen=True)
class Speller:
    """A spelling corrector for one vocabulary."""

    known: frozenset[str]  # words and their stems
    by_length: dict[int, list[str]]
    by_consonants: dict[str, str]

    @classmethod
    def from_words(cls, words: Iterable[str], stems: Iterable[str]) -> "Speller":
        """Builds a speller. Give the likeliest words first, since the earliest wins among equally near ones."""
        listed = list(dict.fromkeys(words))
        by_length: dict[int, list[str]] = defaultdict(list)
        by_consonants: dict[str, str] = {}
        for word in listed:
            if word.isalpha() and not _UNPRONOUNCEABLE.search(word):
                by_length[len(word)].append(word)
                by_consonants.setdefault(_consonants(word), word)
        return cls(frozenset([*listed, *stems]), dict(by_length), by_consonants)

    def repair(self, words: Words) -> Words:
        """Corrects or splits each unknown word. One that is Indonesian, or near no known word, stays as it is."""
        return tuple(repaired for word in words for repaired in self._repair(word))

    def _repair(self, word: str) -> Words:
        if word in self.known or not (word.isalpha() and SHORTEST_CORRECTED <= len(word) <= LONGEST_WORD):
            return (word,)
        if word in STOP_WORDS or stem(word) in self.known or is_indonesian(word):
            return (word,)
        bare = word.removesuffix("nya") if len(word) >= SHORTEST_CORRECTED + 3 else word
        return (
            self._spoken_verb(word)
            or self._nearest(word, edits=1)
            or self._nearest(bare, edits=1)
            or self._without_vowels(bare)
            or self._split(word)
            or self._nearest(bare, edits=2 if len(bare) >= SHORTEST_WITH_TWO_EDITS else 1)
            or (word,)
        )

    def _spoken_verb(self, word: str) -> Words:
        """Restores a spoken verb, which drops its "me" and ends in "in": "nularin" becomes "menularkan"."""
        verb = "me" + re.sub("in$", "kan", word)
        return (verb,) if word.startswith(("n", "m")) and stem(verb) in self.known else ()

    def _nearest(self, word: str, *, edits: int) -> Words:
        lengths = range(len(word) + edits, max(len(word) - edits, SHORTEST_CORRECTED - 1) - 1, -1)
        for length in lengths:  # a dropped letter is the commonest slip, so longer words come first
            found = process.extractOne(word, self.by_length.get(length, ()), scorer=OSA.distance, score_cutoff=edits)
            if found and (found[0][0] == word[0] or len(word) > SHORTEST_CORRECTED + 1):
                return (found[0],)
        return ()

    def _without_vowels(self, word: str) -> Words:
        full = self.by_consonants.get(_consonants(word), "")
        letters = iter(full)
        return (full,) if all(letter in letters for letter in word) else ()

    def _split(self, word: str, parts: int = 3) -> Words:
        for cut in range(len(word) - 2, 1, -1):
            if head := self._whole_word(word[:cut]):
                rest = word[cut:]
                if tail := self._whole_word(rest) or (self._split(rest, parts - 1) if parts > 2 else ()):
                    return head + tail
        return ()

    def _whole_word(self, piece: str) -> Words:
        words = standard_words(piece) if len(piece) > 2 or piece in _JOINING_WORDS else ()
        unknown = (word for word in words if self.known.isdisjoint((word, word.removesuffix("nya"))))
        return words if STOP_WORDS.issuperset(unknown) else ()


def _consonants(word: str) -> str:
    return word[0] + _VOWELS.sub("", word[1:])
