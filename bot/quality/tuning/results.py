"""The table that a search leaves for each part, and what the monitor has since made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import TypeAdapter, ValidationError

from bot.answering.recipes import Part, Recipe
from bot.answering.signatures import Signature
from bot.quality.tuning.exams import Exam, KnownQuestion, Source
from bot.quality.tuning.marks import Comparison, Figures
from knowledge_base.content.tuning import read_results, save_results
from knowledge_base.storage.database import Transaction


@dataclass(frozen=True)
class TriedRecipe:
    recipe: Recipe
    figures: Figures  # on the half of the exam that searches see
    is_stale: bool = False  # it has since scored lower, by more than noise


@dataclass(frozen=True)
class BetterSettings:
    recipe: Recipe
    instead_of: Recipe
    verdict: Comparison
    tuned_with: Signature = ()  # as in `Recipes`


@dataclass(frozen=True)
class Leaderboard:
    part: Part
    at: datetime
    source: Source
    given: tuple[
        KnownQuestion, ...
    ]  # of a file. Graded chats are read afresh, so that no copy of them outlives its grade.
    count: int  # of the exam's questions that there was time for
    rows: tuple[TriedRecipe, ...]  # the fittest first
    expected: float  # the score of the settings that were left live
    proposal: BetterSettings | None = None
    needs_search: bool = False
    dismissed: tuple[Recipe, ...] = ()

    @classmethod
    def of(
        cls, exam: Exam, given: Sequence[KnownQuestion], rows: Sequence[TriedRecipe], *, expected: float
    ) -> "Leaderboard":
        return cls(exam.part, datetime.now(UTC), exam.source, tuple(given), len(exam.questions), tuple(rows), expected)

    @classmethod
    def of_one(cls, exam: Exam, given: Sequence[KnownQuestion], row: TriedRecipe) -> "Leaderboard":
        """Where there has been no search, and the live settings' own score is all there is to watch."""
        return cls.of(exam, given, [row], expected=row.figures.score)

    def expected_of(self, recipe: Recipe) -> float:
        return next((row.figures.score for row in self.rows if row.recipe == recipe), self.expected)


def read_table(transaction: Transaction, part: Part) -> Leaderboard | None:
    """None also for a table that another release wrote. A search makes a new one."""
    try:
        return _JSON.validate_python(read_results(transaction, part))
    except ValidationError:
        return None


def save_table(transaction: Transaction, table: Leaderboard) -> None:
    save_results(transaction, table.part, _JSON.dump_python(table, mode="json"))


_JSON = TypeAdapter(Leaderboard)
