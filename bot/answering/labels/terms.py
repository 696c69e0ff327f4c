"""Reads a question, a phrasing or an answer as weighted words, so that one can be looked for in another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from nlu.text.analyser import standardise
from nlu.text.concepts import Concepts, Role, Term, terms_in
from nlu.text.qualifiers import Qualifiers, asked_for, qualifiers, write_numbers

# How much a word of each role says of what a text is about.
_WEIGHTS = {Role.ASKING: 0.2, Role.SETTING: 0.3, Role.ACTION: 0.7, Role.ASPECT: 0.8, Role.OTHER: 0.8, Role.SUBJECT: 1.0}
_RELATED = 0.8  # a near-synonym counts as this much of the word itself


def weight_of(term: Term) -> float:
    """Gives how much a word says of what its text is about."""
    return _WEIGHTS[term.role]


def is_telling(term: Term) -> bool:
    """Whether a word says something of the topic, as question words and "mahasiswa" do not."""
    return term.role >= Role.ACTION


@dataclass(frozen=True)
class Terms:
    """What one text says."""

    by_stem: dict[str, Term]
    concepts: Concepts
    qualifiers: Qualifiers  # which degree, programme, wave and the like
    asks: frozenset[str]  # for a time, an amount, steps or requirements

    @classmethod
    def of(cls, text: str, *, everyday_words: bool = False) -> Self:
        """Reads a text.

        With `everyday_words`, "hukum" is a programme wherever it stands, as it is in an answer's list of them.
        """
        words = write_numbers(standardise(text))
        terms = {term.stem: term for term in terms_in(words)}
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
        return any(values.isdisjoint(other.qualifiers.get(facet, values)) for facet, values in self.qualifiers.items())
