"""The one analyser that questions, phrasings and passages all pass through."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from nlu.text.chat_spellings import standard_words
from nlu.text.phrases import Phrases, Words, rewrite, without_nya
from nlu.text.stemming import stem
from nlu.text.step_cache import shared_by_steps
from nlu.text.stop_words import FILLERS, STOP_WORDS
from nlu.text.tokens import tokenise

__all__ = ["Analyser", "Words", "content_stems", "standardise"]


@dataclass(frozen=True)
class Analyser:
    """Turns text into standard words, with each of the admin's synonyms written as the first of its group."""

    replacements: dict[Words, Words] = field(default_factory=dict)

    @classmethod
    def from_synonyms(cls, groups: Iterable[Sequence[str]]) -> "Analyser":
        replacements: dict[Words, Words] = {}
        for group in groups:
            terms = [words for term in group if (words := standardise(term))]
            for term in terms:
                replacements.setdefault(without_nya(term), terms[0])
        return cls(replacements)

    def words(self, text: str) -> Words:
        """Splits a text into standard words, with synonyms unified."""
        return self.unify(standardise(text))

    def unify(self, words: Words) -> Words:
        """Writes each synonym as the first of its group."""
        return rewrite(words, self._phrases) if self.replacements else words

    @cached_property
    def _phrases(self) -> Phrases[Words]:
        return Phrases(self.replacements)


@shared_by_steps
def standardise(text: str) -> Words:
    """Splits a text into words in standard spelling, and drops chat particles."""
    return tuple([word for token in tokenise(text) if token not in FILLERS for word in standard_words(token)])


def content_stems(words: Iterable[str]) -> Words:
    """Stems the words that are not stop words."""
    return tuple(stem(word) for word in words if word not in STOP_WORDS)
