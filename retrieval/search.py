"""From a question to articles: rewrite it, gather candidates, rerank them, and quote the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Reranker, sigmoid
from nlu.text.analyser import Analyser
from retrieval.candidates import FirstStage
from retrieval.confidence import ABOUT_SOMETHING_ELSE, confidence, evidence, names_something_else, shows_promise
from retrieval.corpus import Corpus, Unit
from retrieval.dense import DenseIndex
from retrieval.excerpts import choose_sentences, passage_to_quote
from retrieval.lexical import Lexical
from retrieval.methods import RETRIEVERS
from retrieval.passages import Document
from retrieval.queries import QueryReader
from retrieval.recipe import ArticleRecipe, Method
from retrieval.stages import Stages
from retrieval.weights import RELEVANT

__all__ = ["RELEVANT", "ArticleIndex", "Excerpt", "Hit"]

HITS_WITH_AN_EXCERPT = 3


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    passage: str
    score: float
    page: int | None


@dataclass(frozen=True)
class Excerpt:
    """`confidence` is the probability that the article answers the question. Send the excerpt from `RELEVANT` up."""

    id: str
    title: str
    text: str
    page: int | None
    confidence: float
    hits: tuple[Hit, ...]


@dataclass(frozen=True)
class ArticleIndex:
    """Never changes once built, and may be searched from several threads at once."""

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
        """`further` makes a dense index for each of a recipe's further encoders."""
        corpus = Corpus.from_documents(documents, analyser, embeddings.folder)
        if not corpus.units:
            return cls(None)
        dense = tuple(DenseIndex.build(corpus, cache) for cache in (embeddings, *further))
        first_stage = FirstStage(Lexical.build(corpus), dense)
        return cls(Stages(corpus, QueryReader.from_corpus(corpus, analyser), first_stage, reranker))

    def using(self, recipe: ArticleRecipe) -> "ArticleIndex":
        is_same = self.stages is None or self.stages.recipe == recipe
        return self if is_same else ArticleIndex(self.stages and replace(self.stages, recipe=recipe))

    def with_generative(self, reranker: Reranker) -> "ArticleIndex":
        return ArticleIndex(self.stages and replace(self.stages, generative=reranker))

    def warm_up(self, method: Method = Method.RERANK) -> None:
        """Loads the models that a method uses, and no others, so that no question waits for them."""
        self.search("kuliah", method=method)

    def search(self, question: str, *, top: int = 5, method: Method = Method.RERANK) -> list[Hit]:
        """One hit an article, best first."""
        if self.stages is None or not (query := self.stages.reader.read(question)).words:
            return []
        hits: dict[str, Hit] = {}
        for unit, score in RETRIEVERS[method](self.stages, query, top):
            hits.setdefault(unit.document.id, _hit(unit, score))
            if len(hits) == top:
                break
        return list(hits.values())

    def answer(self, question: str) -> Excerpt | None:
        """The best article's excerpt, or None if no passage shows any promise."""
        stages = self.stages
        if stages is None or not (query := stages.reader.read(question)).terms:
            return None
        candidates = stages.candidates(query)
        if not shows_promise(candidates[: stages.answer_depth.most]):
            return None
        ranked = stages.rank(query, candidates, depth=stages.answer_depth)
        unit, probability = ranked[0].candidate.unit, confidence(evidence(ranked), stages.tuning)
        text, section, read = unit.passage.text, stages.corpus.sections[unit.section], partial(stages.logit, query)
        if probability >= RELEVANT and names_something_else(query, section):
            probability = ABOUT_SOMETHING_ELSE
        if probability >= RELEVANT:  # Choosing sentences takes more readings, wasted on an excerpt that is not sent.
            unit = passage_to_quote(unit, section, read)
            text = choose_sentences(unit, section, read)
        hits = tuple(_hit(one.candidate.unit, sigmoid(one.merit)) for one in ranked[:HITS_WITH_AN_EXCERPT])
        return Excerpt(unit.document.id, unit.document.title, text, unit.passage.page, probability, hits)


def _hit(unit: Unit, score: float) -> Hit:
    return Hit(unit.document.id, unit.document.title, unit.passage.text, score, unit.passage.page)
