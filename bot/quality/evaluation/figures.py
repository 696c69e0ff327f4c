"""The accuracy figures, each defined once for `loket eval`, reports and tuning."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Self

from bot.answering.reply import Outcome, Reply


@dataclass(frozen=True, kw_only=True)
class QuestionResult:
    """How the bot did on one question whose right answer is known."""

    is_answerable: bool  # the base holds its answer
    is_best_right: bool  # a right entry or article ranked first, whether or not it was sent
    is_sent: bool  # something was stated as fact
    is_sent_right: bool
    is_reached: bool = False  # a right one was sent or offered
    is_category_right: bool | None = None  # None where there is no right category
    ms: float = 0.0

    @classmethod
    def of(cls, reply: Reply, right: Collection[str], category: str | None = None) -> Self:
        """Judges a reply by the entries that answer the question, and by the RVM's class for them."""
        is_sent_right = reply.outcome is Outcome.ANSWER and reply.id in right
        return cls(
            is_answerable=bool(right),
            is_best_right=reply.id in right,
            is_sent=reply.is_answer,
            is_sent_right=is_sent_right,
            is_reached=is_sent_right or any(choice.id in right for choice in reply.choices),
            is_category_right=category in dict(reply.match.likeliest_categories(1)) if right else None,
        )


@dataclass(frozen=True)
class Share:
    """A count of right results out of a total."""

    hits: int
    of: int

    @property
    def percent(self) -> float | None:
        return round(100 * self.hits / self.of, 1) if self.of else None


@dataclass(frozen=True)
class Figure:
    """The share of questions that pass a test, among those that the figure is about."""

    passes: Callable[[QuestionResult], bool | None]
    among: Callable[[QuestionResult], bool]

    def of(self, results: Iterable[QuestionResult]) -> Share:
        """Works out the figure over some results."""
        counted = list(filter(self.among, results))
        return Share(sum(bool(self.passes(result)) for result in counted), len(counted))


CLASSIFICATION_ACCURACY = Figure(lambda one: one.is_category_right, among=lambda one: one.is_category_right is not None)
ANSWER_ACCURACY = Figure(lambda one: one.is_best_right, among=lambda _: True)
ANSWER_ACCURACY_OF_ANSWERABLE = Figure(lambda one: one.is_best_right, among=lambda one: one.is_answerable)
PRECISION = Figure(lambda one: one.is_sent_right, among=lambda one: one.is_sent)
COVERAGE = Figure(lambda one: one.is_sent_right, among=lambda one: one.is_answerable)
REACH = Figure(lambda one: one.is_reached, among=lambda one: one.is_answerable)
