"""Rewrites a student's question in the words that the articles use, since neither BM25 nor the models read slang."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from nlu.text.analyser import Analyser, Words, standardise
from nlu.text.spelling import Speller
from nlu.text.stemming import is_indonesian, stem
from nlu.text.tokens import fold
from retrieval.corpus import Corpus
from retrieval.terms import NO_TOPIC, topic_words

# The models read no further than this, and a longer message is a story and no search.
MOST_WORDS = 64

_WORD = re.compile(r"[^\W_]+")
# The analyser gives all the disease's names one word, and the models know it best by this one.
_FULL_NAMES = {"covid": "COVID-19"}


@dataclass(frozen=True)
class Query:
    typed: str
    words: Words
    terms: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class QueryReader:
    analyser: Analyser
    _speller: Speller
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
        known = [word for word in (*spellings, *sorted(corpus.stems)) if word in corpus.stems]
        return cls(analyser, Speller.from_words(known, [*corpus.stems.values(), *NO_TOPIC]), spellings)

    def read(self, question: str) -> Query:
        words = tuple(word for typed in self.analyser.words(question)[:MOST_WORDS] for word in self._repair(typed))
        words = self.analyser.unify(words)
        terms = tuple(dict.fromkeys(map(stem, topic_words(words))))
        names = {fold(word): word for word in _WORD.findall(question)[1:] if not word.islower()}
        return Query(question, words, terms, self._write(words, {} if question.isupper() else names))

    def worded_for(self, query: Query, passage: str) -> str:
        """The question, with each of the admin's synonyms swapped for the one that the passage uses."""
        asked = _spaced(query.words)
        others = [pair for pair in self.analyser.replacements.items() if _spaced(pair[1]) in asked]
        if not others:
            return query.text
        used = _spaced(word.removesuffix("nya") or word for word in standardise(passage))
        for other, first in others:
            if _spaced(other) in used and _spaced(first) not in used:
                asked = asked.replace(_spaced(first), _spaced(other))
        return self._write(asked.split(), {})

    def _repair(self, word: str) -> Words:
        """Articles hold so many scraps that almost any name could be cut into some, so pieces must be Indonesian."""
        pieces = self._speller.repair((word,))
        return pieces if len(pieces) == 1 or all(map(is_indonesian, topic_words(pieces))) else (word,)

    def _write(self, words: Iterable[str], names: dict[str, str]) -> str:
        """The models tell "PCR" from "pcr", so a word takes the capitals that the asker or the articles give it."""
        text = " ".join(_FULL_NAMES.get(word) or names.get(word) or self._spellings.get(word, word) for word in words)
        return f"{text[:1].upper()}{text[1:]}?"


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "
