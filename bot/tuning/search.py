"""`loket tune`'s work: search on one half of an exam, and adopt the winner if the other half agrees."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.office import office_day
from bot.resources import Runtime
from bot.tuning.adoption import adopt, live_recipes
from bot.tuning.examiner import Deadline, Examiner, OutOfTime
from bot.tuning.exams import LEAST_ANSWERABLE, Exam, Question, Source, set_exam
from bot.tuning.marks import Figures, Mark, Verdict, is_promising
from bot.tuning.recipes import Part, Recipe, described
from bot.tuning.results import Row, Table, save_table
from bot.tuning.rounds import explore, fitness
from knowledge_base.database import Database
from knowledge_base.grades import regression_set
from knowledge_base.shelves import read_preferences
from knowledge_base.snapshot import take_snapshot

ROWS_KEPT = 10
# The current settings have this share of the budget to sit the exam, which then ends where they got to.
BASELINE_SHARE = 0.4

Progress = Callable[[str], None]


class TooLittle(Exception):
    """Of data or of time to tell better settings from luck. Its text says what would help."""


@dataclass(frozen=True)
class Result:
    table: Table
    current: Recipe
    tried: int
    winner: Recipe | None  # None if nothing beat the current settings even in the search
    verdict: Verdict | None


def choose_exam(database: Database, part: Part, given: Sequence[Question] = ()) -> Exam:
    """The questions given, or else graded chats if there are enough, or else the base's own phrasings."""
    snapshot = take_snapshot(database)
    if given:
        return set_exam(part, Source.FILE, snapshot, given)
    exam = set_exam(part, Source.GRADES, snapshot, graded_questions(database))
    return exam if exam.answerable_in_a_half >= LEAST_ANSWERABLE else set_exam(part, Source.PHRASINGS, snapshot)


def graded_questions(database: Database) -> list[Question]:
    with database.read() as transaction:
        return list(map(Question.of, regression_set(transaction, office_day(read_preferences(transaction)))))


def require_enough(answerable: int, source: Source) -> None:
    if answerable < LEAST_ANSWERABLE:
        raise TooLittle(
            f"Too little data: the {source} leave {answerable} answerable questions for a test that needs "
            f"{LEAST_ANSWERABLE}. Add phrasings, grade more chats, or give more labelled questions."
        )


def tune(
    database: Database,
    runtime: Runtime,
    part: Part,
    given: Sequence[Question] = (),
    *,
    seconds: float,
    rounds: int,
    author: str,
    suggested: Sequence[Recipe] = (),
    progress: Progress = lambda _: None,
) -> Result:
    """Stores the table. `suggested` recipes join the first round."""
    end = time.monotonic() + seconds
    exam = choose_exam(database, part, given)
    require_enough(exam.answerable_in_a_half, exam.source)
    with database.read() as transaction:
        current = live_recipes(transaction).of(part)
    examiner = Examiner.on(runtime)
    progress(f"Trying the current settings on {len(exam.questions)} {exam.source}")
    exam, marks = _baseline(examiner, exam, current, Deadline(end - (1 - BASELINE_SHARE) * seconds))
    seen, unseen = (
        [mark for mark, one in zip(marks, exam.questions, strict=True) if one.is_held_out == side] for side in (0, 1)
    )
    rows = _search(examiner, exam, [current, *suggested, type(current)()], end=end, rounds=rounds, progress=progress)
    rows.setdefault(current, Figures.of(seen))
    ranked = sorted(rows, key=lambda recipe: -fitness(rows[recipe]))
    winner = next((recipe for recipe in ranked if is_promising(recipe, rows[recipe], rows[current])), None)
    verdict = None
    if winner:
        progress(f"Trying the winner on {len(unseen)} questions that the search did not see")
        verdict = Verdict.of(winner, current=unseen, challenger=list(examiner.marks(exam.half(held_out=True), winner)))

    kept = {*ranked[:ROWS_KEPT], current, winner, type(current)()}
    listed = tuple(Row(recipe, rows[recipe]) for recipe in ranked if recipe in kept)
    table = Table(part, datetime.now(UTC), exam.source, tuple(given), len(marks), listed, rows[current].score)
    with database.write() as transaction:
        save_table(transaction, table)
    if winner and verdict and not verdict.objection:
        adopt(database, winner, instead_of=current, author=author)
    return Result(table, current, len(rows), winner, verdict)


def _baseline(examiner: Examiner, exam: Exam, current: Recipe, deadline: Deadline) -> tuple[Exam, list[Mark]]:
    examiner.runtime.models.warm_up()
    marks: list[Mark] = []
    with suppress(OutOfTime):
        for mark in examiner.marks(exam, current, deadline):
            marks.append(mark)
    exam = exam.first(len(marks))
    if exam.answerable_in_a_half < LEAST_ANSWERABLE:
        raise TooLittle(f"Too little time: only {len(marks)} questions could be tried. Raise --minutes.")
    return exam, marks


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
