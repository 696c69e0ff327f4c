"""The default matcher: from a message to its likeliest entries, each with the probability that it is right."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from nlu.matching.confidence import Confidence, fitted
from nlu.matching.index import EntryIndex, bare_question
from nlu.matching.match import Candidate, Doubt, Match, Topic
from nlu.matching.reading import Reading
from nlu.matching.recipe import EntryRecipe
from nlu.matching.second_opinion import heard
from nlu.matching.shortlist import Comparison, Shortlist
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.lazy import Lazy
from nlu.models.protocols import Encoder, Reranker
from nlu.text.analyser import Analyser, standardise
from nlu.text.phrases import Words
from nlu.text.tokens import fold, tokenise

ANSWER_READ = 250  # characters


@dataclass(frozen=True)
class HybridMatcher:
    """Matches by words and by meaning, and asks the cross-encoder where those leave doubt."""

    topics: Sequence[Topic]
    index: EntryIndex | None  # None for a base with no entries
    stored: dict[str | Words, dict[int, str]]  # from a phrasing, as typed and as read, to the entries that have it
    encoder: Encoder
    reranker: Reranker
    confidence: Confidence
    recipe: EntryRecipe = field(default_factory=EntryRecipe)

    @classmethod
    def build(
        cls, topics: Sequence[Topic], *, analyser: Analyser, embeddings: EmbeddingCache, reranker: Reranker
    ) -> Self:
        index = EntryIndex.build(topics, analyser, embeddings) if topics else None
        stored: dict[str | Words, dict[int, str]] = defaultdict(dict)
        for entry, readings in enumerate(index.phrasings if index else ()):
            for text, reading in zip(topics[entry].phrasings, readings, strict=True):
                for key in (_as_typed(text), reading.words):
                    if key:
                        stored[key].setdefault(entry, text)
        return cls(topics, index, dict(stored), embeddings.encoder, reranker, fitted())

    def using(self, recipe: EntryRecipe) -> Self:
        """The same index, under other choices. The recipe's encoder is the one that it was built with."""
        index = self.index
        if index and recipe.meaning_weight != self.recipe.meaning_weight:
            index = replace(index, neighbours=index.neighbours.weighing(recipe.meaning_weight))
        return self if recipe == self.recipe else replace(self, index=index, recipe=recipe)

    @property
    def categories(self) -> dict[str, str]:
        names = self.index.categories if self.index else ()
        return {topic.id: name for topic, name in zip(self.topics, names, strict=True)}

    def match(self, message: str, words: Words | None = None) -> Match:
        if self.index is None:
            return Match("")
        reader = self.index.reader
        question = reader.read(reader.speller.repair(standardise(bare_question(message)) if words is None else words))
        compared = Comparison.of(self.index, question)
        normalised = " ".join(question.words)
        categories = dict(zip(self.index.categoriser.rvm.classes_.tolist(), compared.categories.tolist(), strict=True))
        if owners := self.stored.get(_as_typed(message)) or self.stored.get(question.words):
            doubt = Doubt.SHARED if len(owners) > 1 else None
            found = (Candidate(self.topics[i].id, 1 / len(owners), text, 1.0, doubt) for i, text in owners.items())
            return Match(normalised, categories, tuple(found), is_stored=True)
        embed = Lazy(partial(self.encoder.encode_query, question.sentence))
        listed, probabilities = self.confidence.judge(
            compared.by_words(),
            lambda: compared.by_meaning(embed()),
            partial(self.read, question),
            depth=self.recipe.depth,
            opinion=partial(heard, self.recipe, self.index, question, embed),
        )
        candidates = (
            Candidate(
                self.topics[listed.entries[place]].id,
                float(probabilities[place]),
                self._phrasing(listed, place),
                float(listed.cosines[place]),
                listed.doubts[place],
            )
            for place in np.argsort(-probabilities, kind="stable").tolist()
        )
        return Match(normalised, categories, tuple(candidates))

    def read(self, question: Reading, listed: Shortlist, place: int) -> float:
        """The cross-encoder's opinion of a shortlisted entry: its nearest phrasing, then how its answer starts."""
        entry = listed.entries[place]
        answer = self.topics[entry].answer[:ANSWER_READ] if self.index and self.index.has_prose[entry] else ""
        return self.reranker.logit(f"{question.sentence}?", f"{self._phrasing(listed, place)} {answer}")

    def _phrasing(self, listed: Shortlist, place: int) -> str:
        return self.topics[int(listed.entries[place])].phrasings[int(listed.nearest[place])]


def _as_typed(text: str) -> str:
    """Letter case and punctuation aside. A phrasing may be an emoji, which has no tokens."""
    return " ".join(tokenise(text) or fold(text).split())
