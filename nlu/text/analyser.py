"""The one analyser that questions, phrasings and passages all pass through."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from nlu.text.chat_spellings import standard_words
from nlu.text.stemming import stem
from nlu.text.stop_words import FILLERS, STOP_WORDS
from nlu.text.tokens import tokenise

Words = tuple[str, ...]


@dataclass(frozen=True)
class Analyser:
    """Turns text into standard words, with each of the admin's synonyms written as the first of its group."""

    replacements: dict[Words, Words] = field(default_factory=dict)
    longest: int = 0

    @classmethod
    def from_synonyms(cls, groups: Iterable[Sequence[str]]) -> "Analyser":
        replacements: dict[Words, Words] = {}
        for group in groups:
            terms = [words for term in group if (words := standardise(term))]
            for term in terms:
                replacements.setdefault(_key(term), terms[0])
        return cls(replacements, max(map(len, replacements), default=0))

    def words(self, text: str) -> Words:
        return self.unify(standardise(text))

    def unify(self, words: Words) -> Words:
        """Replaces synonyms, the longest first: "uang kuliah tunggal" is one term before "uang kuliah" is."""
        if not self.replacements:
            return words
        keys = _key(words)
        unified: list[str] = []
        start = 0
        while start < len(words):
            ends = range(min(start + self.longest, len(words)), start, -1)
            end = next((end for end in ends if keys[start:end] in self.replacements), start + 1)
            unified += self.replacements.get(keys[start:end], words[start:end])
            start = end
        return tuple(unified)


def standardise(text: str) -> Words:
    """A text's words in standard spelling, without chat particles."""
    return tuple(word for token in tokenise(text) if token not in FILLERS for word in standard_words(token))


def content_stems(words: Iterable[str]) -> Words:
    return tuple(stem(word) for word in words if word not in STOP_WORDS)


def _key(words: Words) -> Words:
    return tuple(word.removesuffix("nya") or word for word in words)
