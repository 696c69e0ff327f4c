"""Rewrites a student's question in the words that the articles use, since neither BM25 nor the models read slang."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nlu.text.analyser import Analyser, Words, standardise
from nlu.text.stemming import is_indonesian, stem
from nlu.text.tokens import fold
from retrieval.corpus import Corpus
from retrieval.terms import topic_words

# The models read no further than this, and a longer message is a story and no search.
MOST_WORDS = 64
# Shorter words are often acronyms, and one edit away from another: KRS and KHS.
SHORTEST_CORRECTED = 5
SHORTEST_WITH_TWO_EDITS = 9

_WORD = re.compile(r"[^\W_]+")
# The analyser gives all the disease's names one word, and the models know it best by this one.
_FULL_NAMES = {"covid": "COVID-19"}


@dataclass(frozen=True)
class Query:
    words: Words
    terms: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class QueryReader:
    _analyser: Analyser
    _terms: frozenset[str]
    _words_by_length: dict[int, list[str]]
    _spellings: dict[str, str]

    @classmethod
    def from_corpus(cls, corpus: Corpus, analyser: Analyser) -> "QueryReader":
        sentences = (
            sentence
            for unit in corpus.units
            for sentence in (unit.passage.title, unit.passage.heading, *unit.passage.sentences)
        )
        # A sentence's first word has a capital whatever it is.
        written = Counter(word for sentence in sentences for word in _WORD.findall(sentence)[1:])
        spellings: dict[str, str] = {}
        for word, _ in written.most_common():
            spellings.setdefault(word.lower(), word)
        # The commonest first, so that it wins among words equally near to a typo.
        by_length: dict[int, list[str]] = defaultdict(list)
        for word in dict.fromkeys([*spellings, *sorted(corpus.stems)]):
            if word in corpus.stems and word.isalpha():
                by_length[len(word)].append(word)
        return cls(analyser, frozenset(corpus.stems.values()), dict(by_length), spellings)

    def read(self, question: str) -> Query:
        words = tuple(word for typed in self._analyser.words(question)[:MOST_WORDS] for word in self._repair(typed))
        words = self._analyser.unify(words)
        terms = tuple(dict.fromkeys(map(stem, topic_words(words))))
        names = {fold(word): word for word in _WORD.findall(question)[1:] if not word.islower()}
        return Query(words, terms, self._write(words, {} if question.isupper() else names))

    def worded_for(self, query: Query, passage: str) -> str:
        """The question, with each of the admin's synonyms swapped for the one that the passage uses."""
        asked = _spaced(query.words)
        others = [pair for pair in self._analyser.replacements.items() if _spaced(pair[1]) in asked]
        if not others:
            return query.text
        used = _spaced(word.removesuffix("nya") or word for word in standardise(passage))
        for other, first in others:
            if _spaced(other) in used and _spaced(first) not in used:
                asked = asked.replace(_spaced(first), _spaced(other))
        return self._write(asked.split(), {})

    def _repair(self, word: str) -> Words:
        """A word that is neither Indonesian nor in the articles becomes the nearest that is, or two run together."""
        is_suspect = len(word) >= SHORTEST_CORRECTED and word.isalpha() and topic_words([word])
        if not is_suspect or stem(word) in self._terms:
            return (word,)
        # Speech drops a verb's "me" and ends it in "in": nularin for menularkan.
        verb = "me" + re.sub(r"in$", "kan", word)
        if word.startswith(("n", "m")) and stem(verb) in self._terms:
            return (verb,)
        if is_indonesian(word):
            return (word,)
        edits = 2 if len(word) >= SHORTEST_WITH_TWO_EDITS else 1
        lengths = sorted(range(len(word) - edits, len(word) + edits + 1), reverse=True)
        nearby = [known for length in lengths for known in self._words_by_length.get(length, ())]
        if nearest := process.extractOne(word, nearby, scorer=OSA.distance, score_cutoff=edits):
            return (nearest[0],)
        halves = ((word[:cut], word[cut:]) for cut in range(3, min(len(word) - 2, 20)))
        return next((pair for pair in halves if all(map(self._is_common, pair))), (word,))

    def _is_common(self, word: str) -> bool:
        return not topic_words([word]) or (stem(word) in self._terms and is_indonesian(word))

    def _write(self, words: Iterable[str], names: dict[str, str]) -> str:
        """The models tell "PCR" from "pcr", so a word takes the capitals that the asker or the articles give it."""
        text = " ".join(_FULL_NAMES.get(word) or names.get(word) or self._spellings.get(word, word) for word in words)
        return f"{text[:1].upper()}{text[1:]}?"


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "
