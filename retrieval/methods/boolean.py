"""Boolean queries: AND, OR, NOT, brackets and "quoted phrases", true or false of a whole article."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlu.text.analyser import Analyser
from nlu.text.phrases import without_nya
from nlu.text.stemming import stem
from retrieval.expansion import synonyms
from retrieval.lexical import Lexical
from retrieval.terms import topic_words

Mask = NDArray[np.bool_]

# The rest of a longer query could turn its meaning, so it is not cut short but finds nothing.
MOST_TOKENS = 1000

_TOKEN = re.compile(r'["“”][^"“”]*["“”]?|[()]|[^\s()"“”]+')
_QUOTES = '"“”'


@dataclass
class _Group:
    """What a bracket holds so far: alternatives that an OR has closed, and the run of ANDs since."""

    is_denied: bool = False  # by the NOTs outside it
    closed: Mask | None = None
    run: Mask | None = None
    denies_next: bool = False

    def add(self, operand: Mask | None) -> None:
        if operand is not None:
            operand = operand ^ self.denies_next
            self.run = operand if self.run is None else self.run & operand
        self.denies_next = False

    def value(self) -> Mask | None:
        if self.closed is None or self.run is None:
            return self.run if self.closed is None else self.closed
        return self.closed | self.run


def evaluate(query: str, holders: Callable[[str], Mask | None]) -> tuple[Mask | None, list[str]]:
    """Gives a query's value for each article, and the operands that it asks for rather than against.

    NOT binds tightest, then AND, which may be left out, then OR. As in a search engine, a bracket or a quotation
    left open ends with the query, and an operator with nothing to join is ignored. So is an operand for which
    `holders` gives None.
    """
    tokens = _TOKEN.findall(query)
    if len(tokens) > MOST_TOKENS:
        return None, []
    groups, wanted = [_Group()], []
    for token in [*tokens, *")" * tokens.count("(")]:
        group = groups[-1]
        if token == "(":
            groups.append(_Group(is_denied=group.is_denied != group.denies_next))
        elif token == ")":
            if len(groups) > 1:
                groups.pop()
                groups[-1].add(group.value())
        elif token == "OR":
            group.closed, group.run, group.denies_next = group.value(), None, False
        elif token == "NOT":
            group.denies_next = not group.denies_next
        elif token != "AND":
            if group.is_denied == group.denies_next:
                wanted.append(token)
            group.add(holders(token))
    return groups[0].value(), wanted


@dataclass(frozen=True)
class Operands:
    """Finds the articles that hold a word, in any form of its stem, or a phrase, word for word in one sentence."""

    lexical: Lexical
    analyser: Analyser
    with_synonyms: bool

    def holders(self, operand: str) -> Mask | None:
        """Says, for each article, whether it holds a word or a quoted phrase. A word with no topic gives None."""
        corpus, words = self.lexical.corpus, self.analyser.words(operand)
        is_phrase = operand[0] in _QUOTES
        if not (words if is_phrase else topic_words(words)):
            return None
        rows = np.arange(len(corpus.passages))
        for word in topic_words(words):
            terms = [stem(word), *(synonyms((word,)) if self.with_synonyms and not is_phrase else ())]
            rows = np.intersect1d(rows, np.concatenate([self.lexical.sections.holders(term) for term in terms]))
        if is_phrase:
            phrase = self._spaced(operand)
            rows = rows[[self._says(row, phrase) for row in rows.tolist()]]
        articles = np.zeros(len(corpus.bounds) - 1, dtype=np.bool_)
        articles[corpus.articles_of(rows)] = True
        return articles

    def _says(self, row: int, phrase: str) -> bool:
        section = self.lexical.corpus.passages[row].section
        texts = (section.title, *section.headings, *section.leads, *section.sentences)
        return any(phrase in self._spaced(text) for text in texts)

    def _spaced(self, text: str) -> str:
        return f" {' '.join(without_nya(self.analyser.words(text)))} "
