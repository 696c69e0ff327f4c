"""The default matcher: from a message to its likeliest entries, each with the probability that it is right."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

from nlu.matching.calibration import Calibration
from nlu.matching.confidence import Confidence, fitted, with_doubts
from nlu.matching.index import EntryIndex, bare_question
from nlu.matching.judging import judged
from nlu.matching.match import Candidate, Doubt, Match, Prediction, Topic
from nlu.matching.recipe import EntryRecipe
from nlu.matching.second_opinion import with_second_opinion
from nlu.matching.shortlist import Comparison
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.judge import Judge
from nlu.models.lazy import Lazy
from nlu.models.parallel import on_all_cores
from nlu.models.protocols import Encoder
from nlu.models.sources import digest
from nlu.text.analyser import Analyser, standardise
from nlu.text.phrases import Words
from nlu.text.tokens import fold, tokenise

# The most texts that a start waits for the judge to read, at about a millisecond each. Others are read when needed.
READ_AHEAD = 500


@dataclass(frozen=True)
class HybridMatcher:
    """Matches by words and by meaning, and asks the judge where those leave doubt."""

    topics: Sequence[Topic]
    index: EntryIndex | None  # None for a base with no entries
    stored: dict[str | Words, dict[int, str]]  # from a phrasing, as typed and as read, to the entries that have it
    encoder: Encoder
    judge: Judge | None  # None under another encoder than the default
    confidence: Confidence
    recipe: EntryRecipe = field(default_factory=EntryRecipe)
    calibration: Calibration = field(default_factory=Calibration)

    @classmethod
    def build(
        cls,
        topics: Sequence[Topic],
        *,
        analyser: Analyser,
        embeddings: EmbeddingCache,
        judge: Judge | None,
        is_fine_tuned: bool = False,
    ) -> Self:
        """Indexes a base. An encoder that was fine-tuned for it never gives way to the judge's vectors."""
        index = EntryIndex.build(topics, analyser, embeddings, None if is_fine_tuned else judge) if topics else None
        encoder = index.encoder if index else embeddings.encoder
        stored: dict[str | Words, dict[int, str]] = defaultdict(dict)
        for entry, readings in enumerate(index.phrasings if index else ()):
            for text, reading in zip(topics[entry].phrasings, readings, strict=True):
                for key in (_as_typed(text), reading.words):
                    if key:
                        stored[key].setdefault(entry, text)
        return cls(topics, index, dict(stored), encoder, judge, fitted())

    def using(self, recipe: EntryRecipe) -> Self:
        """Gives the same index under other settings. The recipe's encoder must be the one that it was built with."""
        index = self.index
        if index and recipe.meaning_weight != self.recipe.meaning_weight:
            index = replace(index, neighbours=index.neighbours.weighing(recipe.meaning_weight))
        return self if recipe == self.recipe else replace(self, index=index, recipe=recipe)

    @property
    def categories(self) -> dict[str, str]:
        names = self.index.categories if self.index else ()
        return {topic.id: name for topic, name in zip(self.topics, names, strict=True)}

    @cached_property
    def version(self) -> str:
        """Changes with the weights, the encoder and the recipe. Grades given under another say nothing of this one."""
        return digest(f"{self.confidence.judged.output.tolist()} {self.encoder.name} {self.recipe}")[:8]

    def warm_up(self) -> None:
        """Reads the base now, or the start of a large one, so that the first questions do not wait."""
        if self.judge and self.index:
            phrasings = [phrasing for own in self.index.phrasings for phrasing in own][:READ_AHEAD]
            texts = [*self.index.judged_answers, *(phrasing.sentence for phrasing in phrasings)]
            list(on_all_cores(self.judge.read_stored, texts[:READ_AHEAD]))
            list(map(self.index.vocabulary.align, phrasings))

    def match(self, message: str, words: Words | None = None) -> Match:
        """Finds the likeliest entries. A stored phrasing is answered at once, with no model."""
        if self.index is None:
            return Match("")
        compared = _compared(self.index, standardise(bare_question(message)) if words is None else words)
        if owners := self.stored.get(_as_typed(message)) or self.stored.get(compared.question.words):
            doubt = Doubt.SHARED if len(owners) > 1 else None
            found = (Candidate(self.topics[i].id, 1 / len(owners), text, 1.0, doubt) for i, text in owners.items())
            return _match(compared, tuple(found), is_stored=True)
        return self._weighed(compared)

    def nearest(self, words: Words) -> Match:
        """Gives the whole shortlist for a question's standard words, even where they are a stored phrasing."""
        return self._weighed(_compared(self.index, words)) if self.index else Match("")

    def _weighed(self, compared: Comparison) -> Match:
        """Shortlists entries, and gives each its probability."""
        index, question, depth = compared.index, compared.question, self.recipe.depth
        embed = Lazy(partial(self.encoder.encode_query, question.sentence))
        listed, uncorrected = self.confidence.weigh(
            compared.by_words(),
            lambda: compared.by_meaning(embed()),
            partial(judged, self.judge, index, question, depth=depth) if self.judge and depth else None,
            partial(with_second_opinion, self.recipe, index, question, embed),
        )
        probabilities = with_doubts(self.calibration.corrected(uncorrected), listed.doubts)
        best_first, candidates = (-probabilities).argsort(kind="stable").tolist(), []
        for place in best_first:
            topic = self.topics[listed.entries[place]]
            phrasing, cosine = topic.phrasings[listed.nearest[place][0]], float(listed.cosines[place])
            candidates.append(Candidate(topic.id, float(probabilities[place]), phrasing, cosine, listed.doubts[place]))
        prediction = Prediction(self.version, candidates[0].id, round(float(uncorrected[best_first[0]]), 3))
        # An entry under a doubt is never sent, so how often it is right has no bearing on when to send one.
        prediction_made = None if candidates[0].doubt else prediction
        return _match(compared, tuple(candidates), prediction=prediction_made)


def _compared(index: EntryIndex, words: Words) -> Comparison:
    return Comparison.of(index, index.reader.repaired(words))


def _match(
    compared: Comparison, found: tuple[Candidate, ...], *, is_stored: bool = False, prediction: Prediction | None = None
) -> Match:
    """Makes a match of some candidates, which also tells how the question was read."""
    names = compared.index.categoriser.rvm.classes_.tolist()
    categories = dict(zip(names, compared.categories.tolist(), strict=True))
    return Match(" ".join(compared.question.words), categories, found, is_stored, prediction=prediction)


def _as_typed(text: str) -> str:
    """Writes a text without letter case or punctuation. A phrasing may be an emoji, which has no tokens."""
    return " ".join(tokenise(text) or fold(text).split())
