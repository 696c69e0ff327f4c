"""Rewrites a student's question in the words that the articles use, since neither BM25 nor the models read slang."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace

from nlu.matching.scope import Scope
from nlu.text.analyser import Analyser, Words, standardise
from nlu.text.concepts import Role, thesaurus
from nlu.text.phrases import without_nya
from nlu.text.spelling import Speller
from nlu.text.stemming import is_indonesian, stem
from nlu.text.stop_words import ENGLISH_STOP_WORDS
from nlu.text.tokens import fold
from nlu.text.wanted import Wanted
from retrieval.analysis.articles import WORD
from retrieval.corpus import Corpus
from retrieval.glossary import Mention
from retrieval.scope import scope_of_question
from retrieval.terms import FRAMING, NO_TOPIC, related_terms, topic_words

# The models read no further than this, and a longer message is a story and no search.
MOST_WORDS = 64

# The analyser gives all the disease's names one word, and the models know it best by this one.
_FULL_NAMES = {"covid": "COVID-19"}


# These two are set by hand, not fitted.
# How much a word counts by what it does in a question: "boleh" and "mahasiswa" say less than "cuti".
_ROLE_WEIGHTS = {Role.ASKING: 0.25, Role.SETTING: 0.6}
# A related word from the thesaurus stands in for the student's own this well.
RELATED = 0.6


@dataclass(frozen=True)
class Keyword:
    """A word of the question that carries its topic."""

    term: str
    role: Role
    names: frozenset[str]  # its term and its meanings in the glossary
    related: frozenset[str]

    @property
    def weight(self) -> float:
        return _ROLE_WEIGHTS.get(self.role, 1.0)

    def held_by(self, terms: Set[str]) -> float:
        """Gives 1 if some terms name this keyword, `RELATED` if they hold only a related word, and otherwise 0."""
        return 1.0 if not self.names.isdisjoint(terms) else 0.0 if self.related.isdisjoint(terms) else RELATED


@dataclass(frozen=True)
class Query:
    """A question, read once."""

    typed: str
    words: Words
    keywords: tuple[Keyword, ...]
    mentions: tuple[Mention, ...]
    text: str  # for the encoder
    scope: Scope
    wanted: Wanted

    @property
    def terms(self) -> dict[str, float]:
        """What keyword search looks for, each with its weight."""
        return {name: keyword.weight for keyword in self.keywords for name in sorted(keyword.names)}

    def literal(self) -> "Query":
        """Makes a copy in which each keyword stands for itself alone, and all weigh the same."""
        bare = (Keyword(one.term, Role.OTHER, frozenset({one.term}), frozenset()) for one in self.keywords)
        return replace(self, keywords=tuple(bare))


@dataclass(frozen=True)
class QueryReader:
    """Reads questions in the light of one corpus."""

    analyser: Analyser
    _corpus: Corpus
    _speller: Speller

    @classmethod
    def from_corpus(cls, corpus: Corpus, analyser: Analyser) -> "QueryReader":
        # The commonest first, so that it wins among words equally near to a typo.
        known = [word for word in (*corpus.spellings, *sorted(corpus.stems)) if word in corpus.stems]
        speller = Speller.from_words(known, [*corpus.stems.values(), *NO_TOPIC])
        return cls(analyser, corpus, speller)

    def read(self, question: str) -> Query:
        """Repairs a question's spelling, and finds its keywords, its scope and what it asks for."""
        words = tuple(word for typed in self.analyser.words(question)[:MOST_WORDS] for word in self._repair(typed))
        words = self.analyser.unify(words)
        mentions = tuple(self._corpus.glossary.in_question(words))
        text = self._write(self._renamed(words, mentions, self._name_in_corpus), question)
        keywords = _keywords(words, mentions)
        return Query(question, words, keywords, mentions, text, scope_of_question(words), Wanted.by(words))

    def keywords_in(self, text: str) -> tuple[Keyword, ...]:
        """Finds the keywords of an article's text."""
        words = self.analyser.words(text)
        return _keywords(words, self._corpus.glossary.in_article(words))

    def terms_in(self, text: str) -> frozenset[str]:
        """Gives the stems of an article's text, and the glossary's meanings that it names."""
        words = self.analyser.words(text)
        return frozenset(map(stem, words)).union(*(one.meanings for one in self._corpus.glossary.in_article(words)))

    def worded_for(self, query: Query, text: str) -> str:
        """Rewrites a question with each glossary term and each of the admin's synonyms as the text names it."""
        words = standardise(text)
        used: dict[str, list[Words]] = defaultdict(list)
        for start, end, meanings in self._corpus.glossary.in_article(words):
            for meaning in meanings:
                used[meaning].append(without_nya(words[start:end]))

        def name(own: Words, meanings: list[str]) -> Words:
            names = [name for meaning in meanings for name in used[meaning]]
            return own if without_nya(own) in names else next(iter(names), self._name_in_corpus(own, meanings))

        asked, written = _spaced(self._renamed(query.words, query.mentions, name)), _spaced(without_nya(words))
        for other, first in self.analyser.replacements.items():
            if _spaced(first) in asked and _spaced(other) in written and _spaced(first) not in written:
                asked = asked.replace(_spaced(first), _spaced(other))
        return self._write(asked.split(), query.typed)

    def _name_in_corpus(self, own: Words, meanings: list[str]) -> Words:
        """Keeps the student's words if the articles use them, and otherwise gives the articles' usual name."""
        names = [self._corpus.usual_names[meaning] for meaning in meanings if meaning in self._corpus.usual_names]
        return own if not names or all(word in self._corpus.stems for word in without_nya(own)) else names[0]

    @staticmethod
    def _renamed(words: Words, mentions: Sequence[Mention], name: Callable[[Words, list[str]], Words]) -> Words:
        renamed = list(words)
        for start, end, meanings in reversed(mentions):
            renamed[start:end] = name(words[start:end], sorted(meanings))
        return tuple(renamed)

    def _repair(self, word: str) -> Words:
        """Repairs one word's spelling.

        It is split only into Indonesian words, since articles hold so many scraps that almost any name could be cut
        into some.
        """
        if self._corpus.glossary.in_question((word,)):
            return (word,)
        if word in self._corpus.initials and word not in self._corpus.stems and not is_indonesian(word):
            return self._corpus.initials[word]
        pieces = self._speller.repair((word,))
        return pieces if len(pieces) == 1 or all(map(is_indonesian, topic_words(pieces))) else (word,)

    def _write(self, words: Iterable[str], typed: str) -> str:
        """Writes words as a question for the models.

        They tell "PCR" from "pcr", so a word takes the capitals that the asker or the articles give it.
        """
        names = {fold(word): word for word in WORD.findall(typed)[1:] if not (word.islower() or typed.isupper())}
        spellings = self._corpus.spellings
        text = " ".join(_FULL_NAMES.get(word) or names.get(word) or spellings.get(word, word) for word in words)
        return f"{text[:1].upper()}{text[1:]}?"


def _keywords(words: Words, mentions: Sequence[Mention]) -> tuple[Keyword, ...]:
    stems = tuple(map(stem, words))
    meanings = {place: mention.meanings for mention in mentions for place in range(mention.start, mention.end)}
    keywords: dict[str, Keyword] = {}
    for place, concepts in enumerate(thesaurus().concepts(words, stems)):
        if words[place] not in NO_TOPIC:
            role = Role.ASKING if words[place] in FRAMING else thesaurus().role(words[place], concepts)
            role = Role.SUBJECT if words[place] in ENGLISH_STOP_WORDS and place in meanings else role  # "DO"
            names = frozenset({stems[place], *meanings.get(place, ())})
            keywords.setdefault(stems[place], Keyword(stems[place], role, names, related_terms(concepts)))
    return tuple(keywords.values())


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "
