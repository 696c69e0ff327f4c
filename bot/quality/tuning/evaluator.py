"""Asks a question set of a bot with other settings. Nothing is logged, and the live bot is not touched."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bot.answering.building import Builder
from bot.answering.cascade import Cascade
from bot.answering.recipes import Part, Recipe, Recipes
from bot.answering.resources import Runtime
from bot.conversation import respond
from bot.quality.evaluation.figures import QuestionResult
from bot.quality.tuning.question_sets import KnownQuestion, QuestionSet
from bot.quality.tuning.scoring import Figures, HeldOutComparison
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.memory import Memory, RememberingEncoder, RememberingReranker, remembering_judge
from retrieval.search import RELEVANT

ARTICLES_REACHED = 3


class OutOfTime(Exception):
    """Raised when the time budget is spent, or the server is stopping."""


@dataclass(frozen=True)
class Deadline:
    """When an evaluation must give up."""

    at: float = math.inf  # by `time.monotonic`
    stop: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        """Raises `OutOfTime` if the time is up or the server is stopping."""
        if time.monotonic() > self.at or self.stop.is_set():
            raise OutOfTime


@dataclass(frozen=True)
class Evaluator:
    """Evaluates recipes on one question set.

    Each model call is made once and remembered, but its time counts towards every recipe that needs it.
    """

    runtime: Runtime
    _memory: Memory
    _builders: dict[object, Builder] = field(default_factory=dict)

    @classmethod
    def on(cls, runtime: Runtime) -> "Evaluator":
        """Makes an evaluator whose models remember their results."""
        memory = Memory()
        encoder = RememberingEncoder(runtime.models.encoder, memory)
        reranker = RememberingReranker(runtime.models.reranker, memory)
        judge = runtime.models.judge and remembering_judge(runtime.models.judge, memory)
        models = replace(runtime.models, encoder=encoder, reranker=reranker, judge=judge)
        embeddings = EmbeddingCache(encoder, runtime.embeddings.folder)
        return cls(replace(runtime, models=models, embeddings=embeddings), memory)

    def results(
        self, question_set: QuestionSet, recipe: Recipe, deadline: Deadline | None = None
    ) -> Iterator[QuestionResult]:
        """Asks each question in turn, and gives how it fared."""
        deadline = deadline or Deadline()
        ask = _ask_entries if question_set.part is Part.ENTRIES else _ask_articles
        for number, fold in enumerate(question_set.folds):
            if not fold.questions:
                continue
            deadline.check()
            builder = self._builders.setdefault((number, recipe.encoders), Builder(self.runtime))
            cascade = builder.cascade(Recipes().having(recipe).within(fold.snapshot))
            for question in fold.questions:
                deadline.check()
                start = time.process_time() + self._memory.seconds_saved
                result = ask(cascade, question)
                yield replace(result, ms=1000 * (time.process_time() + self._memory.seconds_saved - start))

    def figures(self, question_set: QuestionSet, recipe: Recipe, deadline: Deadline | None = None) -> Figures:
        """Scores a recipe on the half of the questions that searches see."""
        return Figures.of(list(self.results(question_set.half(held_out=False), recipe, deadline)))

    def compare(
        self, question_set: QuestionSet, current: Recipe, challenger: Recipe, deadline: Deadline | None = None
    ) -> HeldOutComparison:
        """Asks the same questions under both recipes, and judges whether the challenger may be adopted."""
        before, after = (list(self.results(question_set, recipe, deadline)) for recipe in (current, challenger))
        return HeldOutComparison.of(challenger, current=before, challenger=after)


def _ask_entries(cascade: Cascade, question: KnownQuestion) -> QuestionResult:
    return QuestionResult.of(respond(cascade, question.text), question.right)


def _ask_articles(cascade: Cascade, question: KnownQuestion) -> QuestionResult:
    hits = cascade.articles.search(question.text, top=ARTICLES_REACHED) if question.right else []
    found = [hit.id in question.right for hit in hits]
    excerpt = cascade.articles.answer(question.text)
    sent = excerpt.id if excerpt and excerpt.confidence >= RELEVANT else None
    return QuestionResult(
        is_answerable=bool(question.right),
        is_best_right=any(found[:1]),
        is_sent=sent is not None,
        is_sent_right=sent in question.right,
        is_reached=any(found),
    )
