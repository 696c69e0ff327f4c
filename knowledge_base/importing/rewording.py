"""Recognises a question after small edits: another word order or year, a polite word, a mended typo."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import OSA

_YEAR = re.compile(r"\b20\d\d\b")
_FILLERS = set("adalah apakah dong ini itu kah kak min nya sih tahun untuk ya yang".split())
_SHORTEST_TYPO = 6  # in a shorter word, one letter often makes another word: "juni", "juli"
_LONGEST_QUESTION = 20  # words
_MOST_COMPARED = 20  # of the phrasings that are filed under the same words


def years(phrasings: Iterable[str]) -> set[str]:
    """Gives the years that some phrasings name."""
    return {year for text in phrasings for year in _YEAR.findall(text)}


def wording(text: str) -> frozenset[str]:
    """Gives a phrasing's telling words, in any order. "Dari" and "ke" stay with theirs, as they give a direction."""
    return frozenset(re.sub(r"\b(dari|ke) ", r"\1_", text).split()) - _FILLERS


class Rewordings:
    """Finds phrasings like a given one. Each is filed under all its words but one, so that no search tries them all."""

    def __init__(self, phrasings: Iterable[tuple[str, str]]) -> None:
        """Takes pairs of a phrasing, in lower case without punctuation, and its entry's id."""
        self._filed: dict[frozenset[str], list[tuple[str, str]]] = defaultdict(list)
        for text, id in phrasings:
            for word, others in _each_word_apart(text):
                self._filed[others].append((word, id))

    def __bool__(self) -> bool:
        return bool(self._filed)

    def like(self, text: str) -> Iterator[str]:
        """Yields the id of each entry with a phrasing that has the same words, but for one typing error."""
        for word, others in _each_word_apart(text):
            for other, id in self._filed.get(others, [])[:_MOST_COMPARED]:
                may_be_typo = word.isalpha() and max(len(word), len(other)) >= _SHORTEST_TYPO
                if word == other or (may_be_typo and OSA.distance(word, other) == 1):
                    yield id


def _each_word_apart(text: str) -> list[tuple[str, frozenset[str]]]:
    words = wording(_YEAR.sub("", text))
    return [(word, words - {word}) for word in words] if len(words) <= _LONGEST_QUESTION else []
