"""While serving, replays known questions, and looks on the leaderboard for better settings when their score falls."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from bot.answering.encoders import obstacles
from bot.answering.recipes import Part, Recipe, Recipes, described, live_recipes
from bot.answering.resources import Runtime
from bot.answering.signatures import signature_of
from bot.office.clock import now
from bot.quality.evaluation.trials import graded_questions
from bot.quality.tuning.adoption import accept
from bot.quality.tuning.evaluator import Deadline, Evaluator, OutOfTime
from bot.quality.tuning.leaderboards import BetterSettings, Leaderboard, TriedRecipe, read_leaderboard, save_leaderboard
from bot.quality.tuning.question_sets import LEAST_ANSWERABLE, KnownQuestion, QuestionSource, make_question_set
from bot.quality.tuning.question_sources import choose_questions
from bot.quality.tuning.scoring import is_promising
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.content.tuning import claim_replay
from knowledge_base.storage.database import Database

logger = logging.getLogger(__name__)

AUTHOR = "pemantau"  # for the history, which staff read


@dataclass(frozen=True)
class AccuracyMonitor:
    """Notices when accuracy falls, and proposes better settings, or adopts them if `may_switch`."""

    database: Database
    runtime: Runtime
    may_switch: bool = False
    stop: threading.Event = field(default_factory=threading.Event)

    def replay_if_due(self, parts: Sequence[Part], period: timedelta) -> None:
        """Replays once in each period. A process that lacks the live settings' encoder leaves it to another."""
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
        """Scores the live settings again, and stores what follows from that."""
        with self.database.read() as transaction:
            leaderboard, live = read_leaderboard(transaction, part), live_recipes(transaction).of(part)
        try:
            reviewed = self._review(leaderboard, live) if leaderboard else self._first_leaderboard(part, live)
        except OutOfTime:
            return
        with self.database.write() as transaction:
            # A search or the admin may have changed it meanwhile.
            if reviewed is None or read_leaderboard(transaction, part) != leaderboard:
                return
            save_leaderboard(transaction, reviewed)
        if reviewed.needs_search:
            logger.warning("Accuracy on %s has fallen, and most known settings with it. Run `loket tune`.", part)
        if (proposal := reviewed.proposal) and self.may_switch:
            accept(self.database, part, author=AUTHOR)
            logger.warning("Accuracy on %s had fallen, so Loket switched to: %s", part, described(proposal.recipe))
        elif proposal:
            logger.warning("Accuracy on %s has fallen. `loket tune --status` shows a proposal.", part)

    def _first_leaderboard(self, part: Part, live: Recipe) -> Leaderboard | None:
        if part is Part.ARTICLES:
            return None
        question_set = choose_questions(self.database, part)
        if question_set.answerable_in_a_half < LEAST_ANSWERABLE:
            return None
        figures = Evaluator.on(self.runtime).figures(question_set, live, Deadline(stop=self.stop))
        return Leaderboard.of_one(question_set, (), TriedRecipe(live, figures))

    def _review(self, leaderboard: Leaderboard, live: Recipe) -> Leaderboard:
        known, source = leaderboard.given, leaderboard.source
        if source is QuestionSource.GRADES:
            known = tuple(map(KnownQuestion.of, graded_questions(self.database)))
        question_set = make_question_set(leaderboard.part, source, take_snapshot(self.database), known)
        question_set = question_set.first(leaderboard.count)
        if question_set.answerable_in_a_half < LEAST_ANSWERABLE:  # the base has moved on from these questions
            return replace(leaderboard, proposal=None, needs_search=True)
        evaluator, deadline = Evaluator.on(self.runtime), Deadline(stop=self.stop)
        current = evaluator.figures(question_set, live, deadline)
        if not current.has_fallen_from(leaderboard.expected_of(live)):
            return replace(leaderboard, proposal=None, needs_search=False)

        usable = [row for row in leaderboard.rows if not obstacles(self.runtime, Recipes().having(row.recipe))]
        today = {row.recipe: evaluator.figures(question_set, row.recipe, deadline) for row in usable}
        sound = {row.recipe for row in usable if not today[row.recipe].has_fallen_from(row.figures.score)}
        rows = tuple(replace(row, is_stale=row.recipe not in sound) for row in leaderboard.rows)
        candidates = [
            one for one in today if one not in leaderboard.dismissed and is_promising(one, today[one], current)
        ]
        proposal = None
        if best := max(candidates, key=lambda recipe: today[recipe].score, default=None):
            comparison = evaluator.compare(question_set.half(held_out=True), live, best, deadline)
            if not comparison.objection:
                proposal = BetterSettings(best, live, comparison, signature_of(self.runtime.models.encoder))
        is_mostly_stale = 2 * sum(row.is_stale for row in rows) > len(rows)
        return replace(leaderboard, rows=rows, proposal=proposal, needs_search=is_mostly_stale)
