"""Puts an exam to the bot as it would be under other settings. Nothing is logged, and the live bot is not touched."""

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
from bot.quality.tuning.exams import Exam, KnownQuestion
from bot.quality.tuning.marks import Comparison, Figures
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.memory import Memory, RememberingEncoder, RememberingReranker
from retrieval.search import RELEVANT

ARTICLES_REACHED = 3


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Deadline:
    at: float = math.inf  # by `time.monotonic`
    stop: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        if time.monotonic() > self.at or self.stop.is_set():
            raise OutOfTime


@dataclass(frozen=True)
class Examiner:
    """Lasts for one exam. Models are asked each thing once, but every recipe is charged for all that it asks."""

    runtime: Runtime
    _memory: Memory
    _builders: dict[object, Builder] = field(default_factory=dict)

    @classmethod
    def on(cls, runtime: Runtime) -> "Examiner":
        memory = Memory()
        encoder = RememberingEncoder(runtime.models.encoder, memory)
        models = replace(runtime.models, encoder=encoder, reranker=RememberingReranker(runtime.models.reranker, memory))
        return cls(
            replace(runtime, models=models, embeddings=EmbeddingCache(encoder, runtime.embeddings.folder)), memory
        )

    def marks(self, exam: Exam, recipe: Recipe, deadline: Deadline | None = None) -> Iterator[QuestionResult]:
        deadline = deadline or Deadline()
        mark = _mark_entries if exam.part is Part.ENTRIES else _mark_articles
        for number, sitting in enumerate(exam.sittings):
            if not sitting.questions:
                continue
            deadline.check()
            builder = self._builders.setdefault((number, recipe.encoders), Builder(self.runtime))
            cascade = builder.cascade(Recipes().having(recipe).within(sitting.snapshot))
            for question in sitting.questions:
                deadline.check()
                start = time.process_time() + self._memory.seconds_saved
                marked = mark(cascade, question)
                yield replace(marked, ms=1000 * (time.process_time() + self._memory.seconds_saved - start))

    def figures(self, exam: Exam, recipe: Recipe, deadline: Deadline | None = None) -> Figures:
        """On the half of the exam that recipes are chosen by."""
        return Figures.of(list(self.marks(exam.half(held_out=False), recipe, deadline)))

    def verdict(self, exam: Exam, current: Recipe, challenger: Recipe, deadline: Deadline | None = None) -> Comparison:
        before, after = (list(self.marks(exam, recipe, deadline)) for recipe in (current, challenger))
        return Comparison.of(challenger, current=before, challenger=after)


def _mark_entries(cascade: Cascade, question: KnownQuestion) -> QuestionResult:
    return QuestionResult.of(respond(cascade, question.text), question.right)


def _mark_articles(cascade: Cascade, question: KnownQuestion) -> QuestionResult:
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
