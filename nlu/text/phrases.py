"""Finds terms of one or more words in a text."""

from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

Words = tuple[str, ...]
Meaning = TypeVar("Meaning")


class Phrases(Generic[Meaning]):
    """A dictionary of phrases that can be searched for in a sequence of words."""

    def __init__(self, meanings: Mapping[Words, Meaning]) -> None:
        self.meanings = meanings
        self._longest: dict[str, int] = {}  # by first word
        for phrase in meanings:
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    def find(self, words: Words) -> Iterator[tuple[int, int, Meaning]]:
        """Yields each match's start, end and meaning. The longest wins: "uang kuliah tunggal" over "uang kuliah"."""
        free = 0
        for start, word in enumerate(words):
            if start >= free and word in self._longest:
                for end in range(min(start + self._longest[word], len(words)), start, -1):
                    if words[start:end] in self.meanings:
                        yield start, end, self.meanings[words[start:end]]
                        free = end
                        break


def rewrite(words: Words, phrases: Phrases[Words]) -> Words:
    """Replaces each phrase with its meaning. The phrases must be listed without "-nya"."""
    rewritten: list[str] = []
    done = 0
    for start, end, meaning in phrases.find(without_nya(words)):
        rewritten += [*words[done:start], *meaning]
        done = end
    return (*rewritten, *words[done:])


def without_nya(words: Words) -> Words:
    return tuple(word.removesuffix("nya") or word for word in words)
