"""Tells what a question and an entry have in common, and which rule marked the entry down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import NamedTuple

from bot.quality.explaining.sentences import Says, Sentence, pair, quoted
from nlu.matching.match import Doubt
from nlu.matching.reading import Reading
from nlu.matching.twins import Specifics
from nlu.text.concepts import Concepts, Role, Term
from nlu.text.phrases import Words
from nlu.text.qualifiers import named_values

_MOST_RELATED = 3
_DOUBTS = {
    Doubt.SHARED: Says.SAME_PHRASING,
    Doubt.CONFLICT: Says.OTHER_MATTER,
    Doubt.UNSPECIFIED: Says.ONE_OF_SEVERAL,
    Doubt.THIN: Says.THIN,
    Doubt.VAGUE: Says.VAGUE,
}


@dataclass(frozen=True)
class EntryRead:
    """An entry as the matcher has read it."""

    phrasings: Sequence[Reading]
    answer: Reading
    specifics: Specifics

    @property
    def texts(self) -> list[Reading]:
        return [*self.phrasings, self.answer]


def in_common(question: Reading, typed: Words, entry: EntryRead) -> Iterator[Sentence]:
    """Lists the shared and the related words. Those that only spell out an acronym in `typed` are left out."""
    terms = [term for text in entry.texts for term in text.terms]
    stems, asked = {term.stem for term in terms}, {term.stem for term in question.terms}
    own = [term for term in question.terms if term.word in typed or term.word not in question.spans]
    shared = [term.word for term in own if term.stem in stems] or [t.word for t in question.terms if t.stem in stems]
    yield Sentence(Says.SHARED_WORDS, {"words": quoted(shared)}) if shared else Sentence(Says.NO_SHARED_WORDS)
    theirs = [name for text in entry.texts for name in _named_concepts(text.terms) if not name.stems <= asked]
    related = (
        pair(Says.RELATED_WORDS, name.words, other.words)
        for name in _named_concepts(question.terms)
        if not name.stems <= stems
        for other in [one for one in theirs if one.concepts & name.concepts][:1]
    )
    yield from islice(related, _MOST_RELATED)


class _Name(NamedTuple):
    """The words with which a text names something in the thesaurus, such as "tugas akhir"."""

    words: Words
    stems: frozenset[str]
    concepts: Concepts


def _named_concepts(terms: Sequence[Term]) -> Iterator[_Name]:
    for concepts, run in groupby(terms, key=lambda term: term.concepts):
        if concepts and (named := [term for term in run if term.role is not Role.ASKING]):
            yield _Name(tuple(term.word for term in named), frozenset(term.stem for term in named), concepts)


def marked_down(doubt: Doubt, question: Reading, entry: EntryRead) -> Sentence:
    """Names the detail behind a doubt where there is one, and otherwise the kind of doubt."""
    asked = Specifics.of_question(question)
    details = {Doubt.CONFLICT: _conflicts, Doubt.UNSPECIFIED: _left_open}.get(doubt)
    return (details and next(details(question, asked, entry), None)) or Sentence(_DOUBTS[doubt])


def _conflicts(question: Reading, asked: Specifics, entry: EntryRead) -> Iterator[Sentence]:
    for start, end, facet, value in named_values(question.words):
        if entry.specifics.conflicts_with(replace(asked, named={facet: frozenset({value})}, asks=frozenset())):
            named = _names(entry.texts, facet)
            if others := [words for other, words in named.items() if other != value]:
                if value not in _names(entry.phrasings, facet):
                    yield pair(Says.OTHER_VALUE, question.words[start:end], others[0])
            elif not named:
                yield pair(Says.VALUE_ABSENT, question.words[start:end], ())


def _left_open(question: Reading, asked: Specifics, entry: EntryRead) -> Iterator[Sentence]:
    for facet in sorted(entry.specifics.unnamed_by(asked)):
        named = _names(entry.phrasings, facet)
        yield from (pair(Says.NARROWER, (), named[value]) for value in entry.specifics.named[facet] & named.keys())


def _names(texts: Sequence[Reading], facet: str) -> dict[str, Words]:
    """Gives the words with which some texts first name each value of a facet, such as each degree."""
    names: dict[str, Words] = {}
    for text in texts:
        for start, end, found, value in named_values(text.words, everyday_words=True):
            if found == facet:
                names.setdefault(value, text.words[start:end])
    return names
