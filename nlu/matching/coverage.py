"""Word by word: how much of a question each entry accounts for, and how much of the entry the question names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nlu.matching.features import ROLE_WEIGHTS, Floats, Indices, idf
from nlu.matching.neighbours import unit
from nlu.matching.reading import Reading, Term
from nlu.text.concepts import Role

# Two words with one stem are alike by 1, two with one concept by this, and others by their vectors' cosine.
RELATED = 0.8
# The vectors put "wisuda" near "yudisium", but the thesaurus knows them for two things.
DISTINCT = 0.5
# At 1, a written-out acronym would weigh exactly one word. It is usually the subject, so it gets a little more.
ACRONYM_POWER = 0.75


@dataclass(frozen=True)
class Holdings:
    """The vocabulary's columns that each entry holds, end to end. Each entry's run opens with column 0, no word."""

    columns: Indices
    starts: Indices
    shares: Floats  # of the entry's texts that hold the word's stem

    def best(self, likeness: Floats) -> Floats:
        """For each word of the question and each entry, the likeness of the entry's most similar word."""
        return np.maximum.reduceat(likeness.take(self.columns, axis=1), self.starts[:-1], axis=1)


@dataclass(frozen=True)
class Alignment:
    terms: list[Term]  # the question's words, each stem once
    likeness: Floats  # the question's words by the vocabulary
    weights: Floats  # of the question's words
    roles: Indices
    in_phrasings: Floats  # the question's words by the entries
    held: Floats  # likewise, by the phrasings or the answer

    def among(self, entries: Indices) -> "Alignment":
        return replace(self, in_phrasings=self.in_phrasings[:, entries], held=self.held[:, entries])

    def mean(self, by_word: Floats) -> Floats:
        return self.weights @ by_word / (sum(self.weights.tolist()) or 1)


@dataclass(frozen=True)
class Vocabulary:
    word_vector: Callable[[str], Floats]
    centre: Floats
    vectors: Floats
    weights: Floats
    roles: Indices
    by_word: dict[str, int]
    by_stem: dict[str, list[int]]
    by_concept: dict[str, list[int]]
    phrasings: Holdings
    answers: Holdings

    @classmethod
    def fit(
        cls,
        phrasings: Sequence[Sequence[Reading]],
        answers: Sequence[Reading],
        word_vector: Callable[[str], Floats],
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
        return cls(
            word_vector,
            centre,
            vectors,
            weights,
            np.array([0, *(term.role for term in terms)]),
            {term.word: column for term, column in columns.items()},
            dict(by_stem),
            dict(by_concept),
            _holdings(phrasings, columns),
            _holdings([[answer] for answer in answers], columns),
        )

    def align(self, question: Reading) -> Alignment:
        terms = list({term.stem: term for term in question.terms}.values())
        vectors = self.vectors[[self.by_word.get(term.word, 0) for term in terms]]
        for row, term in enumerate(terms):
            if term.word not in self.by_word:
                vectors[row] = unit(unit(self.word_vector(term.word)) - self.centre)
        likeness = np.clip(vectors @ self.vectors.T, 0, RELATED)
        roles = np.array([term.role for term in terms], dtype=np.intp)
        likeness[np.outer(roles != Role.OTHER, self.roles != Role.OTHER)] *= DISTINCT
        for row, term in zip(likeness, terms, strict=True):
            for concept in term.concepts:
                row[self.by_concept.get(concept, [])] = RELATED
            row[self.by_stem.get(term.stem, [])] = 1
        weights = self.weights[[self.by_stem.get(term.stem, [0])[0] for term in terms]]
        weights = weights / self.weights[0] * np.take(ROLE_WEIGHTS, roles).astype(np.float32)
        weights *= np.array([question.share(term, ACRONYM_POWER) for term in terms], dtype=np.float32)
        phrased = self.phrasings.best(likeness)
        return Alignment(terms, likeness, weights, roles, phrased, np.maximum(phrased, self.answers.best(likeness)))

    def keys(self, alignment: Alignment, entries: Indices) -> tuple[Floats, Floats]:
        """For each role and entry, the weight of the entry's key words, and of those that the question leaves out."""
        held = self.phrasings
        places = np.concatenate([np.arange(held.starts[entry], held.starts[entry + 1]) for entry in entries])
        columns = held.columns[places]
        keys = held.shares[places] ** 2 * self.weights[columns] / self.weights[0]
        missed = keys * (1 - alignment.likeness.max(axis=0, initial=0)[columns])
        cells = self.roles[columns] * len(entries) + np.cumsum(columns == 0) - 1
        total, left_out = (np.bincount(cells, one, len(Role) * len(entries)) for one in (keys, missed))
        return total.reshape(len(Role), -1).astype(float), left_out.reshape(len(Role), -1).astype(float)


def _stems(texts: Iterable[Reading]) -> set[str]:
    return {term.stem for text in texts for term in text.terms}


def _holdings(entries: Sequence[Sequence[Reading]], columns: dict[Term, int]) -> Holdings:
    held, starts, shares = [], [0], []
    for texts in entries:
        terms = dict.fromkeys(term for text in texts for term in text.terms)
        texts_with = Counter(stem for text in texts for stem in _stems([text]))
        forms = Counter(term.stem for term in terms)
        held += [0, *(columns[term] for term in terms)]
        shares += [0, *(texts_with[term.stem] / len(texts) / forms[term.stem] ** 0.5 for term in terms)]
        starts.append(len(held))
    return Holdings(np.array(held), np.array(starts), np.array(shares, dtype=np.float32))
