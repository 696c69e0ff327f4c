"""Measures, word by word, how much of a question each entry covers, and how much of the entry it names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nlu.matching.features import ROLE_WEIGHTS, Floats, Indices, idf
from nlu.matching.neighbours import unit
from nlu.matching.reading import Reading
from nlu.text.concepts import Role, Term

# The likeness of two words is 1 if they share a stem, this if they share a concept, and else their vectors' cosine.
RELATED = 0.8
# Scales the likeness of words that the thesaurus lists apart, like "wisuda" and "yudisium", whose vectors are close.
DISTINCT = 0.5
# At 1, a written-out acronym would weigh exactly one word. It is usually the subject, so it gets a little more.
ACRONYM_POWER = 0.75
# Questions share most of their words, so each word's likenesses are kept: up to this many numbers, or 16 MB.
LIKENESSES_KEPT = 4_000_000


@dataclass(frozen=True)
class EntryWords:
    """The words of all entries in one array of vocabulary columns. Each entry's run starts with column 0, no word."""

    columns: Indices
    starts: Indices
    shares: Floats  # the share of the entry's texts that have the word's stem

    def best(self, likeness: Floats) -> Floats:
        """Returns, for one word of the question and each entry, the likeness of the entry's most similar word."""
        return np.maximum.reduceat(likeness[self.columns], self.starts[:-1])


@dataclass(frozen=True)
class KeyWords:
    """How much each word of an entry's phrasings marks that entry. The arrays run beside `words.columns`."""

    words: EntryWords
    weights: Floats
    roles: Indices
    cells: Indices  # in a flattened table of roles by entries
    totals: Floats  # of each entry's weights

    @classmethod
    def of(cls, words: EntryWords, idfs: Floats, roles: Indices) -> "KeyWords":
        weights, own_roles = words.shares**2 * idfs[words.columns] / idfs[0], roles[words.columns]
        totals = np.maximum(np.add.reduceat(weights, words.starts[:-1]), 1e-9)
        return cls(words, weights, own_roles, own_roles * len(totals) + np.cumsum(words.columns == 0) - 1, totals)

    def left_out(self, named: Floats) -> Floats:
        """Gives, by role and entry, the weight of the key words that a question omits. `named` is its alignment's."""
        missed = self.weights * (1 - named)[self.words.columns]
        return np.bincount(self.cells, missed, len(Role) * len(self.totals)).astype(np.float32).reshape(len(Role), -1)


@dataclass(frozen=True)
class Alignment:
    """How alike each word of a question is to the words of the base and of each entry."""

    terms: list[Term]  # the question's words, each stem once
    named: Floats  # for each word of the base, its best likeness to a word of the question
    weights: Floats  # of the question's words
    shares: Floats  # the same, adding up to 1
    roles: Indices
    in_phrasings: Floats  # a row for each word of the question, and for each entry the best likeness in its phrasings
    held: Floats  # the same, in its phrasings or its answer


@dataclass(frozen=True)
class Vocabulary:
    """All the words of a base, with their vectors, their weights and the entries that use them."""

    word_vector: Callable[[str], Floats]
    centre: Floats
    vectors: Floats
    weights: Floats
    roles: Indices
    by_word: dict[str, int]
    by_stem: dict[str, list[int]]
    by_concept: dict[str, list[int]]
    phrasings: EntryWords
    answers: EntryWords

    @classmethod
    def fit(
        cls, phrasings: Sequence[Sequence[Reading]], answers: Sequence[Reading], word_vector: Callable[[str], Floats]
    ) -> "Vocabulary":
        texts = [[*own, answer] for own, answer in zip(phrasings, answers, strict=True)]
        terms = dict.fromkeys(term for own in texts for text in own for term in text.terms)
        columns = {term: column for column, term in enumerate(terms, start=1)}
        by_stem, by_concept = defaultdict(list), defaultdict(list)
        for term, column in columns.items():
            by_stem[term.stem].append(column)
            for concept in term.concepts:
                by_concept[concept].append(column)
        entries_with = Counter(stem for own in texts for stem in _stems(own))
        weights = idf(np.array([0, *(entries_with[term.stem] for term in terms)]), len(texts))
        vectors = unit(np.array([word_vector(word) for word in ("-", *(term.word for term in terms))]))
        centre = vectors.sum(axis=0) / max(len(vectors), 200)  # a tiny vocabulary's mean is not a typical word
        vectors = unit(vectors - centre)
        vectors[0] = 0
        roles = np.array([0, *(term.role for term in terms)])
        by_word = {term.word: column for term, column in columns.items()}
        words = _entry_words(phrasings, columns), _entry_words([[answer] for answer in answers], columns)
        return cls(word_vector, centre, vectors, weights, roles, by_word, dict(by_stem), dict(by_concept), *words)

    def align(self, question: Reading) -> Alignment:
        """Compares each word of a question with the base's words and with each entry's."""
        terms = list({term.stem: term for term in question.terms}.values())
        words, entries = len(self.vectors), len(self.phrasings.starts) - 1
        rows = np.array(list(map(self._kept_row, terms)), dtype=np.float32).reshape(len(terms), words + 2 * entries + 1)
        likeness, phrased, held = rows[:, :words], rows[:, words : words + entries], rows[:, words + entries : -1]
        weights = rows[:, -1] * np.array([question.share(term, ACRONYM_POWER) for term in terms], dtype=np.float32)
        shares, roles = weights / (sum(weights.tolist()) or 1), np.array([term.role for term in terms], np.intp)
        return Alignment(terms, likeness.max(axis=0, initial=0), weights, shares, roles, phrased.copy(), held.copy())

    @cached_property
    def keys(self) -> KeyWords:
        return KeyWords.of(self.phrasings, self.weights, self.roles)

    @cached_property
    def _kept_row(self) -> Callable[[Term], Floats]:
        return lru_cache(min(len(self.vectors), LIKENESSES_KEPT // len(self.vectors)))(self._row)

    def _row(self, term: Term) -> Floats:
        """Gives a word's likeness to each word, to each entry's phrasings and to each whole entry, then its weight."""
        column = self.by_word.get(term.word)
        vector = self.vectors[column] if column else unit(unit(self.word_vector(term.word)) - self.centre)
        likeness = np.minimum(np.maximum(self.vectors @ vector, 0), RELATED)
        if term.role is not Role.OTHER:
            likeness *= self._distinctness
        likeness.put([column for concept in term.concepts for column in self.by_concept.get(concept, ())], RELATED)
        likeness.put(self.by_stem.get(term.stem, ()), 1)
        weight = self.weights[self.by_stem.get(term.stem, [0])[0]] / self.weights[0] * ROLE_WEIGHTS[term.role]
        phrased = self.phrasings.best(likeness)
        return np.concatenate([likeness, phrased, np.maximum(phrased, self.answers.best(likeness)), [weight]])

    @cached_property
    def _distinctness(self) -> Floats:
        return np.where(self.roles == Role.OTHER, 1, DISTINCT).astype(np.float32)


def _stems(texts: Iterable[Reading]) -> set[str]:
    return {term.stem for text in texts for term in text.terms}


def _entry_words(entries: Sequence[Sequence[Reading]], columns: dict[Term, int]) -> EntryWords:
    held, starts, shares = [], [0], []
    for texts in entries:
        terms = dict.fromkeys(term for text in texts for term in text.terms)
        texts_with = Counter(stem for text in texts for stem in _stems([text]))
        forms = Counter(term.stem for term in terms)
        held += [0, *(columns[term] for term in terms)]
        shares += [0, *(texts_with[term.stem] / len(texts) / forms[term.stem] ** 0.5 for term in terms)]
        starts.append(len(held))
    return EntryWords(np.array(held), np.array(starts), np.array(shares, dtype=np.float32))
