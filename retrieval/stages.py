"""The steps of a search, over a corpus that has sections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from nlu.models.protocols import Reranker
from retrieval.candidates import FirstStage, Retrieved, fuse
from retrieval.choosing import Contender, read_likeliest, shortlist, with_chances
from retrieval.comparison import Comparer, SectionProfile
from retrieval.corpus import Corpus, Passage
from retrieval.queries import Query, QueryReader
from retrieval.recipe import QUOTA, ArticleRecipe
from retrieval.reranking import Depth, Reranked, rerank
from retrieval.weights import FITTED_WEIGHTS, FittedWeights, Weights


@dataclass(frozen=True)
class Stages:
    """The indexes and models, with the recipe and the weights that they are used by."""

    corpus: Corpus
    reader: QueryReader
    first_stage: FirstStage
    profile: Callable[[Passage], SectionProfile]
    reranker: Reranker
    generative: Reranker | None = None
    weights: FittedWeights = FITTED_WEIGHTS
    recipe: ArticleRecipe = field(default_factory=ArticleRecipe)

    @property
    def fusion(self) -> Weights:
        return self._scaled(self.weights.fusion)

    @property
    def search_depth(self) -> Depth:
        return Depth(least=2, most=self.recipe.depth)

    def candidates(self, query: Query, *, top: int = 0) -> list[Retrieved]:
        """Runs the first stage, and puts the most promising first.

        Where many articles are wanted, every quota grows.
        """
        return fuse(self.first_stage.candidates(query, self.recipe, widening=max(1, 2 * top / QUOTA)), self.fusion)

    def logit(self, query: Query, passage: Passage) -> float:
        """Has the cross-encoder read a passage, with the question put in that passage's own words."""
        text = passage.section.in_brief()
        return self.reranker.logit(self.reader.worded_for(query, text), text)

    def rank(self, query: Query, candidates: Sequence[Retrieved], *, depth: Depth) -> list[Reranked]:
        """Ranks articles by their best sections, for a search."""
        return rerank(candidates, partial(self.logit, query), self._scaled(self.weights.ranking), depth=depth)

    def contenders(self, query: Query, candidates: Sequence[Retrieved]) -> list[Contender]:
        """Ranks sections by their chance of answering, for a reply."""
        listed = shortlist(candidates, Comparer(query, self.first_stage.lexical), self.profile)
        choice, most = self._scaled(self.weights.choice), self.recipe.answer_depth
        return with_chances(read_likeliest(listed, query, partial(self.logit, query), choice, most), choice)

    def _scaled(self, weights: Weights) -> Weights:
        factors = {"cosine": self.recipe.dense_weight, "logit": self.recipe.reranker_weight}
        return {name: weight * factors.get(name, 1) for name, weight in weights.items()}
