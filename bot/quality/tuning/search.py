"""`loket tune`'s work: search on one half of an exam, and adopt the winner if the other half agrees."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.answering.recipes import Part, Recipe, defaults_of, described
from bot.answering.resources import Runtime
from bot.answering.signatures import signature_of
from bot.quality.evaluation.figures import QuestionResult
from bot.quality.tuning.adoption import adopt, recipe_to_beat
from bot.quality.tuning.examiner import Deadline, Examiner, OutOfTime
from bot.quality.tuning.exams import LEAST_ANSWERABLE, Exam, KnownQuestion
from bot.quality.tuning.marks import Comparison, Figures, is_promising
from bot.quality.tuning.questions import TooLittle, choose_exam, require_enough
from bot.quality.tuning.results import Leaderboard, TriedRecipe, save_table
from bot.quality.tuning.rounds import explore, fitness
from knowledge_base.storage.database import Database

ROWS_KEPT = 10
# The current settings have this share of the budget to sit the exam, which then ends where they got to.
BASELINE_SHARE = 0.4

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Result:
    table: Leaderboard
    current: Recipe
    tried: int
    winner: Recipe | None  # None if nothing beat the current settings even in the search
    verdict: Comparison | None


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
) -> Result:
    """Stores the table. `suggested` recipes join the first round."""
    end = time.monotonic() + seconds
    current, exam = recipe_to_beat(database, runtime, part), choose_exam(database, part, given)
    require_enough(exam.answerable_in_a_half, exam.source)
    examiner = Examiner.on(runtime)
    progress(f"Trying the current settings on {len(exam.questions)} {exam.source}")
    exam, seen, unseen = _baseline(examiner, exam, current, Deadline(end - (1 - BASELINE_SHARE) * seconds))
    starts = [current, *suggested, defaults_of(current)]
    tried = {current: Figures.of(seen)} | _search(examiner, exam, starts, end=end, rounds=rounds, progress=progress)
    ranked = sorted(tried, key=lambda recipe: -fitness(tried[recipe]))
    winner = next((recipe for recipe in ranked if is_promising(recipe, tried[recipe], tried[current])), None)
    verdict = None
    if winner:
        progress(f"Trying the winner on {len(unseen)} questions that the search did not see")
        verdict = Comparison.of(
            winner, current=unseen, challenger=list(examiner.marks(exam.half(held_out=True), winner))
        )

    kept = {*ranked[:ROWS_KEPT], current, winner, defaults_of(current)}
    rows = [TriedRecipe(recipe, tried[recipe]) for recipe in ranked if recipe in kept]
    table = Leaderboard.of(exam, given, rows, expected=tried[current].score)
    with database.write() as transaction:
        save_table(transaction, table)
    if winner and verdict and not verdict.objection:
        adopt(database, winner, instead_of=current, tuned_with=signature_of(runtime.models.encoder), author=author)
    return Result(table, current, len(tried), winner, verdict)


def _baseline(
    examiner: Examiner, exam: Exam, current: Recipe, deadline: Deadline
) -> tuple[Exam, list[QuestionResult], list[QuestionResult]]:
    """As much of the exam as there was time for, and the marks of the search's half and of the held-out half."""
    examiner.runtime.models.warm_up()
    seen: list[QuestionResult] = []
    unseen: list[QuestionResult] = []
    with suppress(OutOfTime):
        for question, mark in zip(exam.questions, examiner.marks(exam, current, deadline), strict=True):
            (unseen if question.is_held_out else seen).append(mark)
    exam = exam.first(len(seen) + len(unseen))
    if exam.answerable_in_a_half < LEAST_ANSWERABLE:
        raise TooLittle(f"Too little time: only {len(exam.questions)} questions could be tried. Raise --minutes.")
    return exam, seen, unseen


def _search(
    examiner: Examiner, exam: Exam, starts: Sequence[Recipe], *, end: float, rounds: int, progress: Progress
) -> dict[Recipe, Figures]:
    """Stops in time for the winner to sit the other half, taking that to last as long as the slowest recipe so far."""
    slowest = 0.0

    def measure(recipe: Recipe) -> Figures:
        nonlocal slowest
        start = time.monotonic()
        figures = examiner.figures(exam, recipe, Deadline(end - slowest))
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
