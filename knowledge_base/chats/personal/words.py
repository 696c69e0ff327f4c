"""Judges whether one word could be part of a person's name, from two word lists and Sastrawi's dictionary."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path

from Sastrawi.Stemmer.StemmerFactory import StemmerFactory

_PREFIXES = ("", "di", "ke", "ter", "ber", "me", "mem", "men", "pe", "pem", "pen", "per", "ng", "ga", "gak", "gk")
_SUFFIXES = ("", "kan", "an", "in", "i", "ku", "mu", "kah", "lah")
_SHORTEST, _LONGEST = 3, 30  # letters in a root or a name
# A word with no vowel is an abbreviation, and few names begin or end as these verbs and nouns do.
_SHAPE_OF_NO_NAME = re.compile(r"[^aeiouy]{2,}|(?:meng|meny|memper|peng|peny|diper|ngg|nge)\w+|\w{3,}(?:tion|ed)")


class Likeness(IntEnum):
    """How much a word looks like a name."""

    NEVER = 0  # saya, mahasiswa, salah
    ORDINARY = 1  # in the dictionary: hamil, bulan
    POSSIBLE = 2  # in no list, or both a name and an everyday word: Zefanya, Indah
    CERTAIN = 3  # a common name and little else: Siti, Santoso


@lru_cache(maxsize=4096)
def likeness(word: str) -> Likeness:
    """Judges how much a word looks like a name, whatever its case."""
    word = word.lower()[:_LONGEST]
    if word in _listed():
        return _listed()[word]
    if _SHAPE_OF_NO_NAME.fullmatch(word):
        return Likeness.NEVER
    if word.endswith("nya") and likeness(word[:-3]) < Likeness.POSSIBLE:
        return Likeness.NEVER
    roots = {word.removeprefix(prefix).removesuffix(suffix) for prefix in _PREFIXES for suffix in _SUFFIXES}
    roots |= {root[:-2] + "a" + root[-1] for root in roots if root[-2:-1] == "e"}  # speech has "tuker" for "tukar"
    is_ordinary = len(word) < _SHORTEST or any(len(root) >= _SHORTEST for root in roots & _dictionary())
    return Likeness.ORDINARY if is_ordinary else Likeness.POSSIBLE


def is_listed_name(word: str) -> bool:
    """Whether a word is on the list of common names, which includes everyday words such as "Indah"."""
    return _listed().get(word.lower(), Likeness.NEVER) is not Likeness.NEVER


@cache
def _listed() -> dict[str, Likeness]:
    listed: dict[str, Likeness] = {}
    heading = Likeness.NEVER
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            heading = Likeness[line[1:].upper()]
        elif not line.startswith("#"):
            listed |= dict.fromkeys(line.split(), heading)
    return listed


@cache
def _dictionary() -> frozenset[str]:
    return frozenset(StemmerFactory().get_words())
