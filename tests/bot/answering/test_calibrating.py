"""Staff's grades move the confidence, with no command to run."""

from datetime import timedelta

import pytest

from bot.answering.live_base import LiveBase
from bot.conversation import respond
from bot.office.clock import now
from bot.quality.review.grading import Judgement, record_grade
from bot.quality.tuning.adoption import adopt
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.counts import Slots, catch_up, slot_of
from knowledge_base.chats.grades import Verdict
from nlu.matching.recipe import EntryRecipe
from tests.support.chats import converse

QUESTION = "buat daftar kuliah bayar formulirnya berapa"


def grade_many(live_base, judgement):
    for _ in range(30):
        converse(live_base, QUESTION)
    catch_up(live_base.database)
    frame = Slots(slot_of(now() - timedelta(days=1)), slot_of(now()) + 1)
    with live_base.database.write() as transaction:
        for exchange in recent_exchanges(transaction):
            assert record_grade(transaction, exchange.id, judgement, frame=frame, grader="x")
    live_base.refresh()


@pytest.fixture
def first(live_base):
    reply = respond(live_base.cascade, QUESTION)
    assert reply.outcome == "answer" and not reply.match.is_stored
    return reply


def test_answers_graded_wrong_turn_the_like_into_choices_here_and_after_a_restart(live_base, builder, first):
    grade_many(live_base, Judgement(Verdict.NO_ANSWER))
    for base in (live_base, LiveBase.on(live_base.database, builder)):
        assert respond(base.cascade, QUESTION).outcome == "choices"
    assert respond(live_base.cascade, live_base.cascade.wording.entries[first.id].first_phrasing).outcome == "answer"


def test_answers_graded_right_make_the_bot_surer(live_base, first):
    grade_many(live_base, Judgement(Verdict.ENTRY, first.id))
    assert respond(live_base.cascade, QUESTION).confidence > first.confidence


def test_grades_say_nothing_of_other_settings(live_base, first):
    grade_many(live_base, Judgement(Verdict.NO_ANSWER))
    adopt(live_base.database, EntryRecipe(depth=5), instead_of=EntryRecipe(), tuned_with=(), author="test")
    live_base.refresh()
    assert respond(live_base.cascade, QUESTION).outcome == "answer"
