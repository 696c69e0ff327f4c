"""Finds terms of one or more words in a text."""

from collections.abc import Mapping
from typing import Generic, TypeVar

Words = tuple[str, ...]
Meaning = TypeVar("Meaning")


class Phrases(Generic[Meaning]):
    """A dictionary of phrases that can be searched for in a sequence of words."""

    def __init__(self, meanings: Mapping[Words, Meaning]) -> None:
        self.meanings = meanings
        self._lengths: dict[str, dict[int, None]] = {}  # by first word, the longest first
        for phrase in sorted(meanings, key=len, reverse=True):
            self._lengths.setdefault(phrase[0], {})[len(phrase)] = None

    def find(self, words: Words) -> list[tuple[int, int, Meaning]]:
        """Lists each match's start, end and meaning. The longest wins: "uang kuliah tunggal" over "uang kuliah"."""
        found, free = [], 0
        for start, word in enumerate(words):
            if word in self._lengths and start >= free:
                for length in self._lengths[word]:
                    if (phrase := words[start : start + length]) in self.meanings:
                        found.append((start, free := start + len(phrase), self.meanings[phrase]))
                        break
        return found


def rewrite(words: Words, phrases: Phrases[Words]) -> Words:
    """Replaces each phrase with its meaning. The phrases must be listed without "-nya"."""
    rewritten: list[str] = []
    done = 0
    for start, end, meaning in phrases.find(without_nya(words)):
        rewritten += [*words[done:start], *meaning]
        done = end
    return (*rewritten, *words[done:])


def without_nya(words: Words) -> Words:
    """Takes the suffix "-nya" off each word, so that "biayanya" is found as "biaya"."""
    return tuple([word.removesuffix("nya") or word for word in words])
