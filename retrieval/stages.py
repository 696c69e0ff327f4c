"""The steps of a search, over a corpus that has passages."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from nlu.models.protocols import Reranker
from retrieval.candidates import Candidate, FirstStage, fuse
from retrieval.corpus import Corpus
from retrieval.queries import Query, QueryReader
from retrieval.recipe import QUOTA, ArticleRecipe
from retrieval.reranking import Depth, Judged, rerank
from retrieval.weights import DEFAULT_TUNING, Tuning, Weights


@dataclass(frozen=True)
class Stages:
    corpus: Corpus
    reader: QueryReader
    first_stage: FirstStage
    reranker: Reranker
    generative: Reranker | None = None
    tuning: Tuning = DEFAULT_TUNING
    recipe: ArticleRecipe = field(default_factory=ArticleRecipe)

    @property
    def fusion(self) -> Weights:
        return self._scaled(self.tuning.fusion)

    @property
    def search_depth(self) -> Depth:
        return Depth(least=2, most=self.recipe.depth)

    @property
    def answer_depth(self) -> Depth:
        """A passage far down the order may still rank but is seldom sure enough to send, and most messages that
        reach the articles have no answer to find."""
        return Depth(least=4, most=max(self.recipe.depth // 3, 1))

    def candidates(self, query: Query, *, top: int = 0) -> list[Candidate]:
        """The most promising first. Where many articles are wanted, every quota grows alike."""
        return fuse(self.first_stage.candidates(query, self.recipe, widening=max(1, 2 * top / QUOTA)), self.fusion)

    def logit(self, query: Query, text: str) -> float:
        return self.reranker.logit(self.reader.worded_for(query, text), text)

    def rank(self, query: Query, candidates: Sequence[Candidate], *, depth: Depth) -> list[Judged]:
        def read(candidate: Candidate) -> float:
            return self.logit(query, candidate.unit.passage.in_context())

        return rerank(candidates, read, self._scaled(self.tuning.ranking), depth=depth)

    def _scaled(self, weights: Weights) -> Weights:
        factors = {"cosine": self.recipe.dense_weight, "logit": self.recipe.reranker_weight}
        return {name: weight * factors.get(name, 1) for name, weight in weights.items()}
