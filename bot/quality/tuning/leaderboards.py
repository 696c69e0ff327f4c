"""What a search stores for each part: its best recipes, and what the monitor has since found."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AliasChoices, Field, TypeAdapter, ValidationError

from bot.answering.recipes import Part, Recipe
from bot.answering.signatures import Signature
from bot.quality.tuning.question_sets import KnownQuestion, QuestionSet, QuestionSource
from bot.quality.tuning.scoring import Figures, HeldOutComparison
from knowledge_base.content.tuning import read_results, save_results
from knowledge_base.storage.database import Transaction


@dataclass(frozen=True)
class TriedRecipe:
    """One row of a leaderboard."""

    recipe: Recipe
    figures: Figures  # on the half of the questions that searches see
    is_stale: bool = False  # it has since scored lower, by more than noise


@dataclass(frozen=True)
class BetterSettings:
    """A recipe that the monitor proposes, with the evidence for it."""

    recipe: Recipe
    instead_of: Recipe
    # The first release stored it as "verdict".
    comparison: Annotated[HeldOutComparison, Field(validation_alias=AliasChoices("comparison", "verdict"))]
    tuned_with: Signature = ()  # as in `Recipes`


@dataclass(frozen=True)
class Leaderboard:
    """The best recipes for a part, and the questions that they were scored on."""

    part: Part
    at: datetime
    source: QuestionSource
    given: tuple[KnownQuestion, ...]  # a file's only: a copy of a graded chat could outlive its grade
    count: int  # of the questions that there was time for
    rows: tuple[TriedRecipe, ...]  # the fittest first
    expected: float  # the score of the settings that were left live
    proposal: BetterSettings | None = None
    needs_search: bool = False
    dismissed: tuple[Recipe, ...] = ()

    @classmethod
    def of(
        cls, question_set: QuestionSet, given: Sequence[KnownQuestion], rows: Sequence[TriedRecipe], *, expected: float
    ) -> "Leaderboard":
        return cls(
            question_set.part,
            datetime.now(UTC),
            question_set.source,
            tuple(given),
            len(question_set.questions),
            tuple(rows),
            expected,
        )

    @classmethod
    def of_one(cls, question_set: QuestionSet, given: Sequence[KnownQuestion], row: TriedRecipe) -> "Leaderboard":
        """Makes a leaderboard of one recipe, which gives the monitor a score to watch before any search."""
        return cls.of(question_set, given, [row], expected=row.figures.score)

    def expected_of(self, recipe: Recipe) -> float:
        """Gives the score that a recipe had when the leaderboard was made."""
        return next((row.figures.score for row in self.rows if row.recipe == recipe), self.expected)


def read_leaderboard(transaction: Transaction, part: Part) -> Leaderboard | None:
    """Reads a part's leaderboard. None if there is none, or if its format is unknown: a search makes a new one."""
    try:
        return _JSON.validate_python(read_results(transaction, part))
    except ValidationError:
        return None


def save_leaderboard(transaction: Transaction, leaderboard: Leaderboard) -> None:
    """Stores a leaderboard, in place of its part's last one."""
    save_results(transaction, leaderboard.part, _JSON.dump_python(leaderboard, mode="json"))


_JSON = TypeAdapter(Leaderboard)
