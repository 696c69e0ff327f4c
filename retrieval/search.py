"""From a question to an article's words: rewrite it, gather sections, choose among them, and quote the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Reranker
from nlu.text.analyser import Analyser
from retrieval.analysis.cache import analysis_of
from retrieval.candidates import FirstStage, Retrieved
from retrieval.choosing import are_twins, lacks_what_is_asked, names_something_else
from retrieval.comparison import SectionProfile
from retrieval.corpus import Corpus
from retrieval.dense import DenseIndex
from retrieval.excerpts import Excerpt, answering_words, excerpt_of, is_section_id, passages_of
from retrieval.lexical import Lexical
from retrieval.methods.retrievers import RETRIEVERS
from retrieval.queries import Query, QueryReader
from retrieval.quotes import Quote, quotes
from retrieval.recipe import ArticleRecipe, Method
from retrieval.stages import Stages
from retrieval.structure.sections import Document
from retrieval.weights import LEAST_OFFERED, RELEVANT, RELEVANT_WITHOUT_HEADINGS, WORTH_OFFERING

__all__ = ["RELEVANT", "ArticleIndex", "Excerpt", "Hit", "is_section_id", "to_offer"]

MOST_OFFERS = 3
# The confidence that is left at most where a rule says not to send.
IN_DOUBT = 0.5
PROFILES_KEPT = 4096


@dataclass(frozen=True)
class Hit:
    """An article that a search found, with the text of its best section."""

    id: str
    title: str
    passage: str
    score: float
    page: int | None


@dataclass(frozen=True)
class ArticleIndex:
    """Searches and quotes the articles. It never changes once built, and several threads may use it at once."""

    stages: Stages | None

    @classmethod
    def build(
        cls,
        documents: Sequence[Document],
        *,
        analyser: Analyser,
        embeddings: EmbeddingCache,
        reranker: Reranker,
        further: Sequence[EmbeddingCache] = (),
    ) -> "ArticleIndex":
        """Indexes the documents. `further` makes a dense index for each of a recipe's further encoders."""
        analysis = analysis_of(documents, embeddings.folder / "articles")
        corpus, texts = Corpus.from_analysis(documents, analysis, analyser), analysis.contexts.strings()
        del analysis  # before the vectors are read, which lowers the peak of memory
        if not corpus.passages:
            return cls(None)
        dense = tuple(DenseIndex.build(texts, cache) for cache in (embeddings, *further))
        reader = QueryReader.from_corpus(corpus, analyser)
        profile = lru_cache(PROFILES_KEPT)(lambda passage: SectionProfile.of(passage.section, reader))
        return cls(Stages(corpus, reader, FirstStage(Lexical.build(corpus), dense), profile, reranker))

    def using(self, recipe: ArticleRecipe) -> "ArticleIndex":
        """Gives the same index with other settings. Nothing is built again."""
        is_same = self.stages is None or self.stages.recipe == recipe
        return self if is_same else ArticleIndex(self.stages and replace(self.stages, recipe=recipe))

    def with_generative(self, reranker: Reranker) -> "ArticleIndex":
        """Gives the same index with a reranker for the generative method."""
        return ArticleIndex(self.stages and replace(self.stages, generative=reranker))

    def warm_up(self, method: Method = Method.RERANK) -> None:
        """Loads the models that a method uses, and no others, so that no question waits for them."""
        self.search("kuliah", method=method)

    def search(self, question: str, *, top: int = 5, method: Method = Method.RERANK) -> list[Hit]:
        """Ranks the articles for a question, with one hit for each, the best first."""
        if self.stages is None or not (query := self.stages.reader.read(question)).words:
            return []
        hits: dict[str, Hit] = {}
        for passage, score in RETRIEVERS[method](self.stages, query, top):
            document, section = passage.document, passage.section
            hits.setdefault(document.id, Hit(document.id, document.title, section.text, score, section.page))
            if len(hits) == top:
                break
        return list(hits.values())

    def likeliest(self, question: str) -> list[Excerpt]:
        """Finds up to three excerpts that may answer a question: the likeliest first, and then any twins of it."""
        if self.stages is None or not (query := self.stages.reader.read(question)).keywords:
            return []
        return likeliest(query, self.stages.candidates(query), self.stages)

    def answer(self, question: str) -> Excerpt | None:
        """Finds the likeliest excerpt, or None if no section shows any promise."""
        return next(iter(self.likeliest(question)), None)

    def excerpt(self, section_id: str) -> Excerpt | None:
        """Finds the excerpt with this id, or None if its text has since changed or gone."""
        if self.stages is None or not (passages := passages_of(section_id, self.stages.corpus)):
            return None
        return excerpt_of(passages, min(passages, key=lambda passage: passage.row), self.stages.corpus)


def likeliest(query: Query, candidates: Sequence[Retrieved], stages: Stages) -> list[Excerpt]:
    """Runs the steps of `ArticleIndex.likeliest` that follow the first stage."""
    contenders = stages.contenders(query, candidates)
    found = quotes(contenders, query, stages.corpus, stages.profile)
    if not found or names_something_else(query, stages.corpus.parts[found[0].best.passage.part]):
        return []
    first, others = found[0], found[1:]
    twins = _twins(first, others, query)
    quoted = [one for one in contenders if one.passage in first.passages]
    is_unsure_prose = not first.best.passage.section.headings and first.chance < RELEVANT_WITHOUT_HEADINGS
    is_doubted = is_unsure_prose or lacks_what_is_asked(query, quoted, stages.first_stage.lexical)
    others = [other for other in others if other not in twins]
    if (twins or is_doubted) and (surplus := first.chance - IN_DOUBT) > 0:
        first = replace(first, chance=IN_DOUBT)
        # Which twin is meant is unknown, but that one of them answers is no less likely for it.
        twins = twins if is_doubted else [replace(one, chance=one.chance + surplus / len(twins)) for one in twins]
    ordered = [first, *twins, *others][:MOST_OFFERS]
    return [_excerpt(one, query, stages, has_twin=bool(twins) and one in (first, *twins)) for one in ordered]


def _twins(first: Quote, others: Sequence[Quote], query: Query) -> list[Quote]:
    """Picks the likeliest twin for each other scope."""
    twins: list[Quote] = []
    for other in others:
        is_new = all(twin.best.profile.scope != other.best.profile.scope for twin in twins)
        if is_new and are_twins(first.best, other.best, query):
            twins.append(other)
    return twins


def to_offer(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Picks those of the likeliest excerpts that are worth a button, where none is sure enough to send."""
    if sum(one.confidence for one in excerpts) < WORTH_OFFERING:
        return []
    return [one for one in excerpts if one.has_twin or one.confidence >= LEAST_OFFERED]


def _excerpt(quote: Quote, query: Query, stages: Stages, *, has_twin: bool) -> Excerpt:
    best, scope = quote.best.passage, quote.best.profile.scope
    # In a list with a figure for each degree, one figure in bold would pass for everybody's.
    others = (stages.profile(passage).scope for passage in quote.passages)
    is_one_of_several = any(scope.is_twin_of(other, f) for other in others for f in scope.unnamed_by(query.scope))
    answering = [] if is_one_of_several else answering_words(best.section, query, stages.reader.terms_in)
    excerpt = excerpt_of(quote.passages, best, stages.corpus, answering)
    return replace(excerpt, confidence=quote.chance, has_twin=has_twin, coverage=quote.best.signals["coverage"])
