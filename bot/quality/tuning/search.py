"""The work of `loket tune`: search on half of the questions, and adopt the winner if the other half agrees."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.answering.recipes import Part, Recipe, defaults_of, described
from bot.answering.resources import Runtime
from bot.answering.signatures import signature_of
from bot.quality.evaluation.figures import QuestionResult
from bot.quality.tuning.adoption import adopt, recipe_to_beat
from bot.quality.tuning.evaluator import Deadline, Evaluator, OutOfTime
from bot.quality.tuning.leaderboards import Leaderboard, TriedRecipe, save_leaderboard
from bot.quality.tuning.question_sets import LEAST_ANSWERABLE, KnownQuestion, QuestionSet
from bot.quality.tuning.question_sources import TooLittle, choose_questions, require_enough
from bot.quality.tuning.rounds import explore, fitness
from bot.quality.tuning.scoring import Figures, HeldOutComparison, is_promising
from knowledge_base.storage.database import Database

ROWS_KEPT = 10
# The current settings get this share of the budget. Questions that they do not reach in that time are dropped.
BASELINE_SHARE = 0.4

Progress = Callable[[str], None]


@dataclass(frozen=True)
class SearchResult:
    """What a search tried, and how its winner did on the held-out questions."""

    leaderboard: Leaderboard
    current: Recipe
    tried: int
    winner: Recipe | None  # None if nothing beat the current settings even in the search
    comparison: HeldOutComparison | None


def tune(
    database: Database,
    runtime: Runtime,
    part: Part,
    given: Sequence[KnownQuestion] = (),
    *,
    seconds: float,
    rounds: int,
    author: str,
    suggested: Sequence[Recipe] = (),
    progress: Progress = lambda _: None,
) -> SearchResult:
    """Searches, stores the leaderboard, and adopts a winner that passes. `suggested` recipes join the first round."""
    end = time.monotonic() + seconds
    current, question_set = recipe_to_beat(database, runtime, part), choose_questions(database, part, given)
    require_enough(question_set.answerable_in_a_half, question_set.source)
    evaluator = Evaluator.on(runtime)
    progress(f"Trying the current settings on {len(question_set.questions)} {question_set.source}")
    question_set, seen, unseen = _baseline(
        evaluator, question_set, current, Deadline(end - (1 - BASELINE_SHARE) * seconds)
    )
    starts = [current, *suggested, defaults_of(current)]
    tried = {current: Figures.of(seen)} | _search(
        evaluator, question_set, starts, end=end, rounds=rounds, progress=progress
    )
    ranked = sorted(tried, key=lambda recipe: -fitness(tried[recipe]))
    winner = next((recipe for recipe in ranked if is_promising(recipe, tried[recipe], tried[current])), None)
    comparison = None
    if winner:
        progress(f"Trying the winner on {len(unseen)} questions that the search did not see")
        comparison = HeldOutComparison.of(
            winner, current=unseen, challenger=list(evaluator.results(question_set.half(held_out=True), winner))
        )

    kept = {*ranked[:ROWS_KEPT], current, winner, defaults_of(current)}
    rows = [TriedRecipe(recipe, tried[recipe]) for recipe in ranked if recipe in kept]
    leaderboard = Leaderboard.of(question_set, given, rows, expected=tried[current].score)
    with database.write() as transaction:
        save_leaderboard(transaction, leaderboard)
    if winner and comparison and not comparison.objection:
        adopt(database, winner, instead_of=current, tuned_with=signature_of(runtime.models.encoder), author=author)
    return SearchResult(leaderboard, current, len(tried), winner, comparison)


def _baseline(
    evaluator: Evaluator, question_set: QuestionSet, current: Recipe, deadline: Deadline
) -> tuple[QuestionSet, list[QuestionResult], list[QuestionResult]]:
    """Tries the current settings. Returns the questions that there was time for, and the results of each half."""
    evaluator.runtime.models.warm_up()
    seen: list[QuestionResult] = []
    unseen: list[QuestionResult] = []
    with suppress(OutOfTime):
        for question, result in zip(
            question_set.questions, evaluator.results(question_set, current, deadline), strict=True
        ):
            (unseen if question.is_held_out else seen).append(result)
    question_set = question_set.first(len(seen) + len(unseen))
    if question_set.answerable_in_a_half < LEAST_ANSWERABLE:
        raise TooLittle(
            f"Too little time: only {len(question_set.questions)} questions could be tried. Raise --minutes."
        )
    return question_set, seen, unseen


def _search(
    evaluator: Evaluator,
    question_set: QuestionSet,
    starts: Sequence[Recipe],
    *,
    end: float,
    rounds: int,
    progress: Progress,
) -> dict[Recipe, Figures]:
    """Tries recipes, and stops in time to test the winner, which may take as long as the slowest so far."""
    slowest = 0.0

    def measure(recipe: Recipe) -> Figures:
        nonlocal slowest
        start = time.monotonic()
        figures = evaluator.figures(question_set, recipe, Deadline(end - slowest))
        slowest = max(slowest, time.monotonic() - start)
        return figures

    rows = {}
    with suppress(OutOfTime):
        for number, recipe, figures in explore(starts, measure, rounds=rounds):
            rows[recipe] = figures
            left = max(end - time.monotonic(), 0)
            progress(
                f"round {number}, {left:3.0f} s left: {figures.score:5.1f} {figures.ms:6.1f} ms  {described(recipe)}"
            )
    return rows
