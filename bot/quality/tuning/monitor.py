"""While serving, replays known questions, and looks through the table for better settings when their score falls."""

import asyncio
import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from bot.answering.encoders import obstacles
from bot.answering.recipes import Part, Recipe, Recipes, described, live_recipes
from bot.answering.resources import Runtime
from bot.answering.signatures import signature_of
from bot.channels.background import repeat
from bot.office.clock import now
from bot.quality.evaluation.trials import graded_questions
from bot.quality.tuning.adoption import accept
from bot.quality.tuning.examiner import Deadline, Examiner, OutOfTime
from bot.quality.tuning.exams import LEAST_ANSWERABLE, KnownQuestion, Source, set_exam
from bot.quality.tuning.marks import is_promising
from bot.quality.tuning.questions import choose_exam
from bot.quality.tuning.results import BetterSettings, Leaderboard, TriedRecipe, read_table, save_table
from bot.settings import Method, Settings
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.content.tuning import claim_replay
from knowledge_base.storage.database import Database

logger = logging.getLogger(__name__)

AUTHOR = "pemantau"  # for the history, which staff read
# A server that has just started is left alone this long, and then looks this often whether a replay is due.
LOOK_SECONDS = 600


async def keep_tuned(settings: Settings, database: Database, runtime: Runtime) -> None:
    if not settings.replay_hours:
        return
    monitor, period = AccuracyMonitor(database, runtime, settings.self_tuning), timedelta(hours=settings.replay_hours)
    parts = [Part.ARTICLES] if settings.method is Method.PAPER else list(Part)
    pause = min(LOOK_SECONDS, period.total_seconds())

    async def step() -> float:
        await asyncio.to_thread(monitor.replay_if_due, parts, period)
        return pause

    try:
        await asyncio.sleep(pause)
        await repeat(step)
    finally:
        monitor.stop.set()


@dataclass(frozen=True)
class AccuracyMonitor:
    database: Database
    runtime: Runtime
    may_switch: bool = False
    stop: threading.Event = field(default_factory=threading.Event)

    def replay_if_due(self, parts: Sequence[Part], period: timedelta) -> None:
        """A process that cannot use the live settings cannot judge them, so it leaves the turn to another."""
        with self.database.read() as transaction:
            live = live_recipes(transaction)
        if found := obstacles(self.runtime, live):
            logger.warning("%s", " ".join(found.values()))
            return
        with self.database.write() as transaction:
            is_due = claim_replay(transaction, now(), every=period)
        if is_due:
            for part in parts:
                self.replay(part)

    def replay(self, part: Part) -> None:
        with self.database.read() as transaction:
            table, live = read_table(transaction, part), live_recipes(transaction).of(part)
        try:
            reviewed = self._review(table, live) if table else self._first_table(part, live)
        except OutOfTime:
            return
        with self.database.write() as transaction:
            if reviewed is None or read_table(transaction, part) != table:  # a search or the admin came between
                return
            save_table(transaction, reviewed)
        if reviewed.needs_search:
            logger.warning("Accuracy on %s has fallen, and most known settings with it. Run `loket tune`.", part)
        if (proposal := reviewed.proposal) and self.may_switch:
            accept(self.database, part, author=AUTHOR)
            logger.warning("Accuracy on %s had fallen, so Loket switched to: %s", part, described(proposal.recipe))
        elif proposal:
            logger.warning("Accuracy on %s has fallen. `loket tune --status` shows a proposal.", part)

    def _first_table(self, part: Part, live: Recipe) -> Leaderboard | None:
        if part is Part.ARTICLES or (exam := choose_exam(self.database, part)).answerable_in_a_half < LEAST_ANSWERABLE:
            return None
        figures = Examiner.on(self.runtime).figures(exam, live, Deadline(stop=self.stop))
        return Leaderboard.of_one(exam, (), TriedRecipe(live, figures))

    def _review(self, table: Leaderboard, live: Recipe) -> Leaderboard:
        known = (
            tuple(map(KnownQuestion.of, graded_questions(self.database)))
            if table.source is Source.GRADES
            else table.given
        )
        exam = set_exam(table.part, table.source, take_snapshot(self.database), known).first(table.count)
        if exam.answerable_in_a_half < LEAST_ANSWERABLE:  # the base has moved on from the table's questions
            return replace(table, proposal=None, needs_search=True)
        examiner, deadline = Examiner.on(self.runtime), Deadline(stop=self.stop)
        current = examiner.figures(exam, live, deadline)
        if not current.has_fallen_from(table.expected_of(live)):
            return replace(table, proposal=None, needs_search=False)

        usable = [row for row in table.rows if not obstacles(self.runtime, Recipes().having(row.recipe))]
        today = {row.recipe: examiner.figures(exam, row.recipe, deadline) for row in usable}
        sound = {row.recipe for row in usable if not today[row.recipe].has_fallen_from(row.figures.score)}
        rows = tuple(replace(row, is_stale=row.recipe not in sound) for row in table.rows)
        hopefuls = [one for one in today if one not in table.dismissed and is_promising(one, today[one], current)]
        proposal = None
        if best := max(hopefuls, key=lambda recipe: today[recipe].score, default=None):
            verdict = examiner.verdict(exam.half(held_out=True), live, best, deadline)
            if not verdict.objection:
                proposal = BetterSettings(best, live, verdict, signature_of(self.runtime.models.encoder))
        is_mostly_stale = 2 * sum(row.is_stale for row in rows) > len(rows)
        return replace(table, rows=rows, proposal=proposal, needs_search=is_mostly_stale)
