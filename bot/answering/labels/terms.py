"""Reads a question, a phrasing or an answer as weighted words, so that one can be looked for in another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from nlu.text.analyser import standardise
from nlu.text.concepts import Concepts, Role, thesaurus
from nlu.text.qualifiers import Qualifiers, asked_for, qualifiers, write_numbers
from nlu.text.stemming import stem
from nlu.text.stop_words import STOP_WORDS

# How much a word of each role says of what a text is about.
_WEIGHTS = {Role.ASKING: 0.2, Role.SETTING: 0.3, Role.ACTION: 0.7, Role.ASPECT: 0.8, Role.OTHER: 0.8, Role.SUBJECT: 1.0}
_RELATED = 0.8  # a near-synonym counts as this much of the word itself


class Term(NamedTuple):
    """A word that is not a stop word."""

    word: str
    stem: str
    concepts: Concepts
    role: Role

    @property
    def weight(self) -> float:
        return _WEIGHTS[self.role]

    @property
    def is_telling(self) -> bool:
        return self.role >= Role.ACTION


@dataclass(frozen=True)
class Terms:
    """What one text says."""

    by_stem: dict[str, Term]
    concepts: Concepts
    details: Qualifiers  # which degree, programme, wave and the like
    asks: frozenset[str]  # for a time, an amount, steps or requirements

    @classmethod
    def of(cls, text: str, *, everyday_words: bool = False) -> Self:
        """With `everyday_words`, "hukum" is a programme wherever it stands, as it is in an answer's list of them."""
        words = write_numbers(standardise(text))
        stems = tuple(map(stem, words))
        terms = {
            root: Term(word, root, concepts, thesaurus().role(word, concepts))
            for word, root, concepts in zip(words, stems, thesaurus().concepts(words, stems), strict=True)
            if word not in STOP_WORDS
        }
        concepts = frozenset().union(*(term.concepts for term in terms.values()))
        return cls(terms, concepts, qualifiers(words, everyday_words=everyday_words), asked_for(words))

    @property
    def all(self) -> Iterable[Term]:
        return self.by_stem.values()

    def holds(self, term: Term) -> float:
        """Gives 1 if the text has the word, a little less if it has a near-synonym, and else 0."""
        return 1.0 if term.stem in self.by_stem else 0.0 if self.concepts.isdisjoint(term.concepts) else _RELATED

    def contradicts(self, other: Self) -> bool:
        """Whether the two name different degrees, programmes or the like."""
        return any(values.isdisjoint(other.details.get(facet, values)) for facet, values in self.details.items())
