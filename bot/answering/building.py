"""Derives a cascade from a snapshot of the base, keeping whatever an edit has left as it was."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache

from bot.answering.cascade import OUT_OF_SCOPE, Cascade
from bot.answering.encoders import Encoders
from bot.answering.recipes import Recipes
from bot.answering.resources import Runtime
from bot.answering.wording import Wording
from bot.office.hours import Office, office_day
from bot.office.texts import Texts
from bot.settings import MatchingMethod
from knowledge_base.content.editions import quotable
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.markup import unmarked
from knowledge_base.records import Entry, Status
from nlu.care.fitting_entries import fit_for_a_victim
from nlu.dialogue.interpreter import Interpreter
from nlu.matching.match import Matcher, Topic
from nlu.matching.matcher import HybridMatcher
from nlu.text.analyser import Analyser, standardise
from nlu.text.courtesy import Courtesy, split_courtesy
from retrieval.search import ArticleIndex
from retrieval.structure.sections import Document

Synonyms = tuple[tuple[str, ...], ...]


@dataclass
class Builder:
    """Builds cascades. It reuses its last matcher and its last index while their content is unchanged."""

    runtime: Runtime
    method: MatchingMethod = MatchingMethod.DEFAULT
    _matcher: Callable[[tuple[Topic, ...], Synonyms, str], Matcher] = field(init=False)
    _index: Callable[[tuple[Document, ...], Synonyms, tuple[str, ...]], ArticleIndex] = field(init=False)
    _encoders: Encoders = field(init=False)

    def __post_init__(self) -> None:
        self._matcher = lru_cache(maxsize=1)(self._build_matcher)
        self._index = lru_cache(maxsize=1)(self._build_index)
        self._encoders = Encoders(self.runtime)

    def cascade(self, snapshot: Snapshot, day: date | None = None) -> Cascade:
        """Builds the cascade for a day, by default the office's today."""
        day = day or office_day(snapshot.preferences)
        return self.assemble(snapshot, day, self.matcher(snapshot, day), self.article_index(snapshot, day))

    def assemble(self, snapshot: Snapshot, day: date, matcher: Matcher, index: ArticleIndex) -> Cascade:
        """Joins the two slow parts with the texts to send, which always come from this snapshot."""
        entries = _current_entries(snapshot, day)
        articles = {article.id: article for article in quotable(snapshot.articles, day)}
        return Cascade(
            snapshot.revision,
            Office.from_preferences(snapshot.preferences),
            Wording(Texts.from_preferences(snapshot.preferences), day, entries, articles),
            matcher,
            Interpreter.for_matcher(matcher) if isinstance(matcher, HybridMatcher) else None,
            index,
            _courtesies(entries.values()),
            _on_violence(entries.values()),
            self.runtime.care_encoder,
        )

    def matcher(self, snapshot: Snapshot, day: date) -> Matcher:
        """Builds the matcher for the entries in force on a day, under the tuned settings."""
        recipe = self._recipes(snapshot).entries
        matcher = self._matcher(_topics(snapshot, day), _synonyms(snapshot), recipe.encoder)
        return matcher.using(recipe) if isinstance(matcher, HybridMatcher) else matcher

    def article_index(self, snapshot: Snapshot, day: date | None = None) -> ArticleIndex:
        """Builds the index of the articles that may be quoted on a day, under the tuned settings."""
        day = day or office_day(snapshot.preferences)
        documents = tuple(Document(one.id, one.title, one.text) for one in quotable(snapshot.articles, day))
        recipe = self._recipes(snapshot).articles
        return self._index(documents, _synonyms(snapshot), recipe.encoders).using(recipe)

    def _recipes(self, snapshot: Snapshot) -> Recipes:
        return self._encoders.usable(Recipes.from_preferences(snapshot.preferences))

    def _build_matcher(self, topics: tuple[Topic, ...], synonyms: Synonyms, encoder: str) -> Matcher:
        if self.method is MatchingMethod.PAPER:
            from nlu.matching.paper import PaperMatcher  # sklearn-rvm is slow to import

            return PaperMatcher.build(topics)
        return HybridMatcher.build(
            topics,
            analyser=Analyser.from_synonyms(synonyms),
            embeddings=self._encoders.main(encoder),
            judge=self.runtime.models.judge,
            is_fine_tuned=bool(encoder),
        )

    def _build_index(
        self, documents: tuple[Document, ...], synonyms: Synonyms, encoders: tuple[str, ...]
    ) -> ArticleIndex:
        return ArticleIndex.build(
            documents,
            analyser=Analyser.from_synonyms(synonyms),
            embeddings=self._encoders.main(encoders[0]),
            further=[self._encoders.further(name) for name in encoders[1:]],
            reranker=self.runtime.models.reranker,
        )


def _synonyms(snapshot: Snapshot) -> Synonyms:
    return tuple(group.terms for group in snapshot.synonyms)


def _current_entries(snapshot: Snapshot, day: date) -> dict[str, Entry]:
    return {entry.id: entry for entry in snapshot.entries if entry.is_current(day) and entry.answer_on(day)}


def _topics(snapshot: Snapshot, day: date) -> tuple[Topic, ...]:
    """Lists what the matcher learns: the current entries, and decoys that are matched but never sent.

    The decoys are entries outside their dates and questions marked out of scope. Without them, a similar entry would
    get their questions. A decoy gives up any phrasing that a current entry has, since that entry has taken its place.
    """
    current = _current_entries(snapshot, day)
    live = [
        Topic(entry.id, entry.phrasings, unmarked(entry.answer_on(day)), entry.category)
        for entry in snapshot.entries
        if entry.status is Status.LIVE
    ]
    topics = [topic for topic in live if topic.id in current]
    decoys = [topic for topic in live if topic.id not in current]
    decoys += [Topic(OUT_OF_SCOPE + one.id, one.questions) for one in snapshot.out_of_scope]
    taken = {standardise(text) for topic in topics for text in topic.phrasings} if decoys else set()
    for decoy in decoys:
        topics.append(replace(decoy, phrasings=tuple(t for t in decoy.phrasings if standardise(t) not in taken)))
    return tuple(topic for topic in topics if topic.phrasings)


def _on_violence(entries: Iterable[Entry]) -> tuple[str, ...]:
    fits = Counter({entry.id: fit_for_a_victim(entry.phrasings) for entry in entries})
    return tuple(id for id, fit in fits.most_common() if fit)


def _courtesies(entries: Iterable[Entry]) -> dict[Courtesy, str]:
    """Finds, for each kind of courtesy, the entry with most such phrasings, if they are a fair share of its own."""
    votes: dict[Courtesy, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        sample = entry.phrasings[:20]
        for kind, count in Counter(split_courtesy(text)[1] for text in sample).items():
            if kind and count >= len(sample) / 3:
                votes[kind][entry.id] = count
    return {kind: counts.most_common(1)[0][0] for kind, counts in votes.items()}
