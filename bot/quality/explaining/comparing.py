"""Tells what a question and an entry have in common, and why the bot doubts the entry."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import NamedTuple

from bot.quality.explaining.sentences import Says, Sentence, pair, quoted
from nlu.matching.match import Doubt, Topic
from nlu.matching.reading import Reader, Reading
from nlu.matching.twins import Specifics
from nlu.text.analyser import standardise
from nlu.text.concepts import Concepts, Role, Term
from nlu.text.phrases import Words, rewrite, without_nya
from nlu.text.qualifiers import named_values
from nlu.text.stemming import stem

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
    """An entry as staff wrote it, and as the matcher has read it."""

    topic: Topic
    phrasings: Sequence[Reading]
    answer: Reading
    specifics: Specifics

    @property
    def texts(self) -> list[Reading]:
        return [*self.phrasings, self.answer]


def shared_words(question: Reading, typed: str, entry: EntryRead, reader: Reader) -> list[Sentence]:
    """Says where in the entry staff will find each shared word: in a phrasing, in the answer, or behind an acronym."""

    def stems(readings: Sequence[Reading], texts: Sequence[str]) -> set[str]:
        written = {term.stem for both in zip(readings, texts, strict=True) for term in _written(*both, reader)}
        return written | {stem(both[-1]) for one in readings for _, _, both in reader.acronyms.find(one.words)}

    places = [
        (Sentence(Says.SHARED_WORDS), stems(entry.phrasings, entry.topic.phrasings)),
        (Sentence(Says.WORDS_IN_ANSWER), stems([entry.answer], [entry.topic.answer])),
    ]
    for text in entry.texts:
        for _, _, (*full, short) in reader.acronyms.find(text.words):
            places.append((pair(Says.WORDS_IN_ACRONYM, [short], full), set(map(stem, full))))
    said, left = [], _written(question, typed, reader)
    for sentence, held in places:
        if words := [term.word for term in left if term.stem in held]:
            said.append(replace(sentence, values={**sentence.values, "words": quoted(words)}))
            left = [term for term in left if term.stem not in held]
    return said or [Sentence(Says.NO_SHARED_WORDS)]


def _written(reading: Reading, text: str, reader: Reader) -> list[Term]:
    """Leaves out the terms that a text has only because the matcher wrote an acronym both ways."""
    seen = without_nya((*standardise(text), *rewrite(reader.analyser.words(text), reader.translations)))
    return [term for term in reading.terms if term.word in seen or term.word not in reading.spans]


def related_words(question: Reading, entry: EntryRead) -> Iterator[Sentence]:
    """Pairs the question's words with the entry's that differ from them, but are close in the thesaurus."""
    stems, asked = {term.stem for text in entry.texts for term in text.terms}, {term.stem for term in question.terms}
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


def why_doubted(doubt: Doubt, question: Reading, entry: EntryRead) -> Sentence:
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
