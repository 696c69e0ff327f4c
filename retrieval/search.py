"""From a question to articles: rewrite it, gather candidates, rerank them, and quote the best."""

from collections.abc import Sequence
from dataclasses import dataclass

from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Reranker, sigmoid
from nlu.text.analyser import Analyser
from retrieval.candidates import QUOTA, Candidate, FirstStage, fuse
from retrieval.confidence import confidence, evidence, shows_promise
from retrieval.corpus import Corpus
from retrieval.excerpts import choose_sentences
from retrieval.passages import Document
from retrieval.queries import Query, QueryReader
from retrieval.reranking import Depth, Judged, rerank
from retrieval.weights import DEFAULT_TUNING, RELEVANT, Tuning

__all__ = ["RELEVANT", "ArticleIndex", "Excerpt", "Hit"]

# A passage far down the first stage's order may still rank, but is seldom sure enough to send, and most messages
# that reach `answer` have no answer to find.
SEARCH_DEPTH = Depth(least=8, most=24)
ANSWER_DEPTH = Depth(least=4, most=8)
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
class Stages:
    """The steps of a search, over a corpus that has passages."""

    corpus: Corpus
    reader: QueryReader
    first_stage: FirstStage
    reranker: Reranker
    tuning: Tuning

    def candidates(self, query: Query, *, quota: int = QUOTA) -> list[Candidate]:
        return fuse(self.first_stage.candidates(query, quota=quota), self.tuning.fusion)

    def logit(self, query: Query, text: str) -> float:
        return self.reranker.logit(self.reader.worded_for(query, text), text)

    def rank(self, query: Query, candidates: Sequence[Candidate], *, depth: Depth) -> list[Judged]:
        def read(candidate: Candidate) -> float:
            return self.logit(query, candidate.unit.passage.in_context())

        return rerank(candidates, read, self.tuning.ranking, depth=depth)


@dataclass(frozen=True)
class ArticleIndex:
    """Never changes once built, and may be searched from several threads at once."""

    stages: Stages | None

    @classmethod
    def build(
        cls, documents: Sequence[Document], *, analyser: Analyser, embeddings: EmbeddingCache, reranker: Reranker
    ) -> "ArticleIndex":
        corpus = Corpus.from_documents(documents, analyser, embeddings.folder)
        if not corpus.units:
            return cls(None)
        first_stage = FirstStage.build(corpus, embeddings)
        return cls(Stages(corpus, QueryReader.from_corpus(corpus, analyser), first_stage, reranker, DEFAULT_TUNING))

    def search(self, question: str, *, top: int = 5) -> list[Hit]:
        """One hit an article, best first."""
        if self.stages is None or not (query := self.stages.reader.read(question)).words:
            return []
        candidates = self.stages.candidates(query, quota=max(QUOTA, 2 * top))
        return [_hit(judged) for judged in self.stages.rank(query, candidates, depth=SEARCH_DEPTH)[:top]]

    def answer(self, question: str) -> Excerpt | None:
        """The best article's excerpt, or None if no passage shows any promise."""
        stages = self.stages
        if stages is None or not (query := stages.reader.read(question)).terms:
            return None
        candidates = stages.candidates(query)
        if not shows_promise(candidates[: ANSWER_DEPTH.most]):
            return None
        ranked = stages.rank(query, candidates, depth=ANSWER_DEPTH)
        unit, probability = ranked[0].candidate.unit, confidence(evidence(ranked), stages.tuning)
        text = unit.passage.text
        if probability >= RELEVANT:  # Choosing sentences takes more readings, wasted on an excerpt that is not sent.
            text = choose_sentences(unit, stages.corpus.sections[unit.section], lambda part: stages.logit(query, part))
        hits = tuple(map(_hit, ranked[:HITS_WITH_AN_EXCERPT]))
        return Excerpt(unit.document.id, unit.document.title, text, unit.passage.page, probability, hits)


def _hit(judged: Judged) -> Hit:
    unit = judged.candidate.unit
    return Hit(unit.document.id, unit.document.title, unit.passage.text, sigmoid(judged.merit), unit.passage.page)
