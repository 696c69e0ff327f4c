import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import text

from bot.answering.recipes import Part
from bot.answering.signatures import signature_of
from bot.quality.tuning.adoption import Advice, advice, dismiss
from bot.quality.tuning.evaluator import Evaluator
from bot.quality.tuning.leaderboards import Leaderboard, TriedRecipe, read_leaderboard, save_leaderboard
from bot.quality.tuning.monitor import AccuracyMonitor
from bot.quality.tuning.question_sources import choose_questions
from bot.sample.demo import load_sample
from bot.server.tuning import keep_tuned
from bot.settings import Settings
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.tuning import claim_replay
from nlu.matching.recipe import EntryRecipe


@pytest.fixture
def tuned(base, runtime, known):
    """As a search leaves it that found nothing better than the defaults."""
    question_set = choose_questions(base, Part.ENTRIES, known)
    row = TriedRecipe(EntryRecipe(), Evaluator.on(runtime).figures(question_set, EntryRecipe()))
    with base.write() as transaction:
        save_leaderboard(transaction, Leaderboard.of_one(question_set, known, row))
    return base


def replayed(database, runtime):
    AccuracyMonitor(database, runtime).replay(Part.ENTRIES)
    with database.read() as transaction:
        return advice(transaction)


def test_spoilt_settings_are_noticed_and_the_admin_is_offered_a_way_back(tuned, runtime, spoil, live, loket):
    assert replayed(tuned, runtime) == []
    spoilt = spoil()
    (found,) = replayed(tuned, runtime)
    assert (found.proposal.recipe, found.needs_search, live()) == (EntryRecipe(), False, spoilt)
    assert found.proposal.tuned_with == signature_of(runtime.models.encoder)
    assert "loket tune --accept" in loket("tune", "--status").stdout
    assert "entries: defaults" in loket("tune", "--accept").stdout
    assert replayed(tuned, runtime) == []
    with tuned.read() as transaction:
        assert transaction.scalar(text("SELECT count(*) FROM exchanges")) == 0


def test_a_server_that_may_switch_recovers_by_itself(tuned, runtime, spoil, live):
    async def serve():
        settings = Settings(replay_hours=1e-5, self_tuning=True)
        watching = asyncio.create_task(keep_tuned(settings, tuned, runtime))
        async with asyncio.timeout(120):
            while live() != EntryRecipe():
                await asyncio.sleep(0.05)
        watching.cancel()

    spoil()
    asyncio.run(serve())
    with tuned.read() as transaction:
        assert transaction.scalar(text("SELECT author FROM changes ORDER BY revision DESC")) == "pemantau"


def test_a_dismissed_proposal_is_not_made_again(tuned, runtime, spoil):
    spoil()
    assert replayed(tuned, runtime)
    dismiss(tuned, Part.ENTRIES)
    assert replayed(tuned, runtime) == []


def test_a_new_search_is_asked_for_when_the_base_has_left_the_table_behind(tuned, runtime):
    with editing(tuned, author="test", summary="tertukar") as edit:
        entries = ENTRIES.all(edit.transaction)
        edit.put(ENTRIES, [replace(one, id=other.id) for one, other in zip(entries[:10], entries[9::-1], strict=True)])
    assert replayed(tuned, runtime) == [Advice(Part.ENTRIES, None, needs_search=True)]


def test_before_any_search_the_live_settings_own_score_is_what_is_watched(database, runtime, monkeypatch):
    monkeypatch.setattr("bot.quality.tuning.question_sets.MOST_QUESTIONS", 150)
    assert replayed(database, runtime) == []
    load_sample(database)
    assert replayed(database, runtime) == []
    with database.read() as transaction:
        assert [row.recipe for row in read_leaderboard(transaction, Part.ENTRIES).rows] == [EntryRecipe()]


def test_one_process_replays_in_each_period(database):
    start, hour = datetime.now(UTC), timedelta(hours=1)
    with database.write() as transaction:
        claims = [claim_replay(transaction, start + hours * hour, every=12 * hour) for hours in (0, 0, 11, 12)]
    assert claims == [True, False, False, True]
