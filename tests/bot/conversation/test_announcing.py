"""What an announcement adds to a reply, in the sample university."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.answering.covering import Coverage
from bot.conversation import respond
from bot.conversation.announcing import Announcer
from bot.conversation.events import Conversation, Tapped, Written
from bot.conversation.turn import take_turn
from bot.office.clock import now
from bot.office.relative_dates import day_and_month
from bot.office.texts import Texts
from knowledge_base.chats import retention
from knowledge_base.chats.chat_log import Exchange, recent_exchanges
from knowledge_base.chats.feedback import feedback_on
from knowledge_base.content.announcements import Reach, find_announcement, store_announcement
from knowledge_base.delivery.messages import Address, Verb
from knowledge_base.markup import plain_text, unmarked
from knowledge_base.tickets import threads
from tests.support.announcements import announce

TEXTS = Texts()
LIFT, STUCK = "Lift gedung rektorat sedang rusak.", "liftnya macet ya"
GRADUATION = "Berapa biaya wisuda?"


@pytest.fixture
def say(live_base):
    conversation = Conversation(Address("web", "chat"), "ani", has_outbox=True)
    return lambda said: take_turn(live_base, conversation, Written.typed(said) if isinstance(said, str) else said)


def text_of(response):
    return "\n\n".join(plain_text(message.spans) for message in response.messages)


def button(response, verb):
    return Tapped(next(one.tap for one in response.messages[-1].all_buttons if one.tap.verb is verb))


def test_announcement_alone_is_an_answer_from_no_entry_with_a_way_to_staff(live_base, say, database):
    announce(live_base, LIFT)
    response = say(STUCK)
    said = response.reply.as_json()
    assert (said["outcome"], said["id"], said["announcements"]) == ("answer", None, [1])
    assert TEXTS.ticket_opened in text_of(say(button(response, Verb.ASK_STAFF)))
    with database.read() as transaction:
        assert threads.question_of(transaction, 1) == STUCK


def test_typed_rejection_of_an_announcement_is_a_vote(live_base, say, database):
    announce(live_base, LIFT)
    say(STUCK)
    assert LIFT not in text_of(say("bukan itu"))
    with database.read() as transaction:
        assert feedback_on(transaction, [1])[1].helpful is False


def test_message_beside_an_open_ticket_still_reaches_staff(live_base, say, database):
    announce(live_base, LIFT)
    say("/petugas ijazah saya hilang")
    assert LIFT in text_of(say(STUCK))
    with database.read() as transaction:
        assert threads.notes_of(transaction, 1)[-1].text == STUCK


@pytest.mark.parametrize(
    ("message", "help"),
    [("teman saya pingsan di lift rektorat", TEXTS.urgent), ("saya dilecehkan di lift rektorat", TEXTS.referral)],
)
def test_help_for_harm_is_never_displaced_even_where_staff_gave_the_very_question(live_base, say, message, help):
    announce(live_base, LIFT, questions=(message,))
    said = text_of(say(message))
    assert said.startswith(unmarked(help)[:40])
    assert LIFT not in said


def test_bare_question_goes_on_from_an_announcement_and_a_new_subject_does_not(live_base, say):
    announce(live_base, LIFT)
    assert LIFT not in text_of(say("sampai kapan?"))
    say(STUCK)
    assert LIFT in text_of(say("sampai kapan?"))
    assert LIFT not in text_of(say(GRADUATION))


def test_bare_question_goes_on_from_an_announcement_that_came_with_choices(live_base):
    announce(live_base, LIFT)
    told = {"outcome": "choices", "evidence": {"announcements": [1]}}
    before = Exchange(at=now(), channel="web", student="ani", question=STUCK, reply=LIFT, **told)
    bare = respond(live_base.cascade, "sampai kapan?")
    assert Announcer.of(live_base).added_to(bare, [before]).announcements == (1,)


def test_staffs_choices_prevail_over_the_words(live_base, say):
    entry = say(GRADUATION).reply.id
    announce(live_base, "Biaya wisuda berubah.", spared_entries=(entry,))
    announce(live_base, LIFT, entries=(entry,), questions=("resep rendang",), spared_questions=(STUCK,))
    assert [say(text).reply.announcements for text in (GRADUATION, "resep rendang", STUCK)] == [(2,), (2,), ()]


def test_detail_of_an_answer_keeps_the_announcement_that_came_with_it(live_base, say):
    asked = "Bagaimana cara mengajukan cuti?"
    announcement = announce(live_base, LIFT, questions=(asked,))
    with live_base.database.write() as transaction:
        store_announcement(transaction, replace(announcement, reach=Reach(questions=(asked,))))  # with no entry ticked
    say(asked)
    detail = say("paling lama berapa semester?").reply
    assert (detail.reason, detail.announcements) == ("detail", (1,))


def test_two_questions_in_a_message_get_the_text_once(live_base, say):
    asked = (GRADUATION, "Bagaimana cara mengajukan cuti?")
    announce(live_base, LIFT, entries=tuple(say(text).reply.id for text in asked))
    response = say(" ".join(asked))
    assert [part.announcements for part in response.reply.parts] == [(1,), (1,)]
    assert (text_of(response).count(LIFT), TEXTS.announcement_above in text_of(response)) == (1, True)


def test_conversation_is_greeted_with_it_once_and_never_in_reply_to_thanks_or_distress(live_base, say):
    announce(live_base, LIFT)
    assert not any(LIFT in text_of(say(text)) for text in ("tolong", "saya takut"))
    assert [LIFT in text_of(say(text)) for text in ("makasih", "selamat pagi", "halo")] == [False, True, False]


def test_yesterdays_besok_is_read_as_today(live_base, say):
    announce(live_base, "Besok kuliah libur.", age=timedelta(days=1))
    today = day_and_month(live_base.cascade.office.today())
    for question in ("hari ini kuliah libur ga", "besok libur kak?"):
        assert f"Hari ini ({today}) kuliah libur." in text_of(say(question))


def test_announcement_stops_at_its_end_and_is_deleted_with_old_texts(live_base, say, database):
    announce(live_base, LIFT, lasts=timedelta(0))
    assert LIFT not in text_of(say(STUCK)) + text_of(say("/start"))
    with database.write() as transaction:
        assert "announced" not in {one.outcome for one in recent_exchanges(transaction)}
        retention.expire_text(transaction, now())
        assert find_announcement(transaction, 1) is None


def test_relatedness_works_without_the_judge_as_under_another_encoder(live_base, models):
    coverage, lift = Coverage.of(live_base.cascade, replace(models, judge=None)), announce(live_base, LIFT)
    assert [coverage.covers(lift, text) for text in ("lift rektorat rusak ya", GRADUATION)] == [True, False]
