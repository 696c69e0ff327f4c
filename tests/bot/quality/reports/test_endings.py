from datetime import timedelta

import pytest

from bot.conversation.events import Conversation, Tapped, Written
from bot.conversation.exchanges import Student
from bot.conversation.turn import take_turn
from bot.office.clock import now
from bot.quality.reports.period import Period
from bot.quality.reports.report import make_report
from knowledge_base.chats.chat_log import find_exchange, recent_exchanges, withhold
from knowledge_base.chats.counts import catch_up
from knowledge_base.chats.retention import erase_student
from knowledge_base.chats.simulation import backdate
from knowledge_base.delivery.messages import Address, Tap, Verb
from tests.support.chats import log

CHAT = Conversation(Address("test", "1"), "1", has_outbox=True)
REPLIES = {
    "answer": {"entry": "alamat"},
    "article": {},
    "choices": {"entry": "alamat", "choices": ("alamat", "krs")},
    "unknown": {},
    "announced": {},
    "paused": {},
}
TAPS = {"up": Verb.HELPFUL, "down": Verb.UNHELPFUL, "none": Verb.NONE_FIT, "staff": Verb.ASK_STAFF, "pick": Verb.CHOOSE}


def play(live_base, steps):
    """Logs each reply, so that no model decides its outcome. What the student does next is a real turn."""
    student = Student.of(CHAT, live_base.secret).pseudonym
    for step in steps:
        with live_base.database.write() as transaction:
            history = recent_exchanges(transaction)
            if step in REPLIES:
                log(transaction, "di mana alamat kampus?", step, student=student, channel="test", **REPLIES[step])
            elif step == "later":
                for exchange in history:
                    backdate(transaction, exchange.id, exchange.at - timedelta(hours=1))
        if step in TAPS:
            take_turn(live_base, CHAT, Tapped(Tap(TAPS[step], history[0].id, "krs" if step == "pick" else "")))
        elif step.startswith("/") or " " in step:
            take_turn(live_base, CHAT, Written.typed(step))
    return student


def report_on(live_base):
    office = live_base.cascade.office
    return make_report(live_base.database, office, Period.chosen(office, last=now().date() + timedelta(1)))


@pytest.mark.parametrize(
    ("steps", "endings"),
    [
        (["answer"], ["settled"]),
        (["article", "up"], ["settled"]),
        (["choices", "pick"], ["settled"]),
        (["unknown"], ["unanswered"]),
        (["paused"], ["unanswered"]),
        (["choices"], ["unchosen"]),
        (["announced"], ["announced"]),
        (["announced", "staff"], ["ticket"]),
        (["answer", "answer", "ini bot ya? ada orangnya ga"], ["settled", "rejected", "unanswered"]),
        (["answer", "later", "ini bot ya? ada orangnya ga"], ["settled", "unanswered"]),
        (["answer", "down"], ["rejected"]),
        (["answer", "bukan itu"], ["rejected"]),
        (["choices", "none"], ["rejected"]),
        (["choices", "pick", "down"], ["rejected"]),
        (["choices", "pick", "later", "down"], ["rejected"]),
        (["answer", "unknown", "staff"], ["settled", "ticket"]),
        (["answer", "later", "staff"], ["ticket"]),
        (["choices", "pick", "/petugas"], ["ticket"]),
        (["answer", "/petugas alamatnya salah"], ["ticket"]),
        (["answer", "later", "/petugas soal lain"], ["settled"]),
    ],
)
def test_a_question_is_settled_only_if_the_student_got_an_answer_and_left_it_at_that(live_base, steps, endings):
    play(live_base, steps)
    report = report_on(live_base)
    assert [ending for ending, count in report.endings.items() for _ in range(count)] == endings
    assert report.settled_percent == round(100 * endings.count("settled") / len(endings), 1)


def test_saying_which_choice_was_meant_settles_the_question(live_base):
    offer, answer = (take_turn(live_base, CHAT, Written.typed(text)).reply for text in ("ukt berapa", "s1"))
    assert answer.id in [choice.id for choice in offer.choices]
    report = report_on(live_base)
    assert (report.settled_percent, report.most_missed) == (100, [])


def test_erasing_a_thumb_down_does_not_settle_its_question(live_base):
    student = play(live_base, ["answer", "down"])
    catch_up(live_base.database)
    with live_base.database.write() as transaction:
        erase_student(transaction, student)
    report = report_on(live_base)
    assert (report.questions, report.endings["erased"], report.settled_percent) == (1, 1, 0)


def test_a_choice_that_helped_is_no_gap_and_neither_is_a_question_made_confidential(live_base):
    play(live_base, ["unknown", "choices", "pick", "choices"])
    catch_up(live_base.database)
    with live_base.database.write() as transaction:
        withhold(transaction, find_exchange(transaction, 1))
    assert [(one.entry, one.count) for one in report_on(live_base).most_missed] == [("alamat", 1)]


def test_an_office_with_only_documents_has_their_headings_as_its_topics(live_base):
    (excerpt, *_) = live_base.cascade.articles.likeliest("berapa lama cuti akademik")
    take_turn(live_base, CHAT, Tapped(Tap(Verb.SHOW, key=excerpt.section_id)))
    (topic,) = report_on(live_base).most_quoted
    assert (topic.question, topic.count) == (f"Cuti Akademik, {excerpt.title}", 1)
