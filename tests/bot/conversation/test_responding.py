from datetime import UTC, datetime, timedelta

import pytest

from bot.conversation import context
from bot.conversation.events import Conversation, Written
from bot.conversation.turn import take_turn
from knowledge_base.chats.chat_log import Exchange, log_exchange, pseudonym, recent_exchanges
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.delivery.messages import Address
from knowledge_base.records import Entry
from nlu.dialogue import utterance
from nlu.matching.matcher import HybridMatcher


@pytest.fixture
def talk(live_base):
    def say(*messages, user="1"):
        conversation = Conversation(Address("test", user), user)
        return [take_turn(live_base, conversation, Written.typed(message)).reply for message in messages][-1]

    return say


def sent(reply):
    return reply.id if reply.outcome == "answer" else None


def test_follow_up_changes_the_detail_of_the_last_question(talk):
    assert sent(talk("berapa biaya kuliah S1?", "makasih", "kalau S2?")) == "ukt-s2"
    assert sent(talk("kalau S3?")) is None
    assert sent(talk("apa syarat daftar S1?", "klo s2?")) == "syarat-s2"
    assert sent(talk("kapan pendaftaran gelombang 1?", "kalau yang kedua?")) == "gelombang-2"


def test_follow_up_keeps_the_subject_of_the_last_question(talk):
    reply = talk("bagaimana cara daftar wisuda?", "biayanya berapa?")
    assert (sent(reply) or reply.choices[0].id) == "biaya-wisuda"


def test_short_question_is_not_answered_about_a_subject_that_nobody_named(talk):
    assert sent(talk("bayarnya lewat bank apa?")) == "cara-bayar"
    assert sent(talk("berapa biaya wisuda?", "bayarnya lewat bank apa?", user="2")) is None
    assert sent(talk("berapa biaya wisuda?", "bayar ukt lewat bank apa?", user="3")) == "cara-bayar"


def test_stored_phrasing_with_no_subject_is_not_sent_after_another_subject(talk, live_base):
    with editing(live_base.database, author="uji", summary="Tambah entri") as edit:
        edit.put(ENTRIES, [Entry(id="renang", phrasings=("Tiket kolam renang", "Biayanya berapa?"), answer="Rp9.000")])
    live_base.refresh()
    assert sent(talk("biayanya berapa?")) == "renang"
    assert sent(talk("kapan kkn?", "biayanya berapa?")) is None


def test_follow_up_that_finds_nothing_is_not_answered_as_a_question_of_its_own(talk):
    assert sent(talk("ktm hilang gimana?")) == "ktm-hilang"
    assert sent(talk("kalau ijazah?")) is None


def test_someone_in_danger_is_not_then_told_that_the_bot_does_not_know(talk):
    assert talk("aku pengen bunuh diri", "tolong").urgent
    assert talk("aku udah gak kuat").urgent
    assert [talk(text).urgent for text in ("resep rendang", "siapa presiden pertama?", "tolong")] == [False] * 3
    assert sent(talk("aku pengen bunuh diri", "berapa biaya kuliah S1?")) == "ukt-s1"


def test_message_is_read_and_matched_once(talk, monkeypatch):
    calls = []

    def counted(owner, name):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: calls.append(name) or function(*given))

    counted(utterance, "split_courtesy"), counted(HybridMatcher, "match"), counted(context, "without_personal")
    assert sent(talk("Halo kak, NIM saya 10119001, biaya pendaftarannya brp ya?")) == "biaya-pendaftaran"
    assert calls == ["without_personal", "split_courtesy", "match"]


def test_choices_are_picked_by_number_or_name_and_a_new_question_is_new(talk):
    second = talk("akreditasinya apa?").choices[1].id
    assert sent(talk("yang kedua")) == second
    assert sent(talk("akreditasinya apa?", "akuntansi")) == "akreditasi-akuntansi"
    assert sent(talk("akreditasinya apa?", "kapan pendaftaran gelombang 2?")) == "gelombang-2"
    assert sent(talk("akreditasinya apa?", "biaya pendaftarannya berapa?")) == "biaya-pendaftaran"
    assert sent(talk("2")) is None


def test_conversation_is_one_students_and_ends_after_a_pause(talk, live_base):
    talk("berapa biaya kuliah S1?", user="other")
    assert sent(talk("kalau S2?")) is None
    assert sent(talk("kalau S2?", user="other")) == "ukt-s2"
    long_ago = datetime.now(UTC) - timedelta(hours=1)
    student = pseudonym(live_base.secret, "test", "slow")
    with live_base.database.write() as transaction:
        old = Exchange(
            at=long_ago, channel="test", student=student, question="", reply="", outcome="answer", entry="ukt-s1"
        )
        log_exchange(transaction, old)
    assert sent(talk("kalau S2?", user="slow")) is None


def test_each_question_of_a_message_is_logged(talk, live_base):
    talk("berapa ukt S1? kapan pendaftaran gelombang 2?")
    with live_base.database.read() as transaction:
        assert [exchange.entry for exchange in recent_exchanges(transaction)] == ["gelombang-2", "ukt-s1"]


def test_parts_of_a_message_reach_the_log_masked(talk, live_base):
    reply = talk("biaya kuliah S1 dan S2 berapa? email saya fulan@example.org")
    with live_base.database.read() as transaction:
        assert "fulan" not in repr(recent_exchanges(transaction))
    assert len(reply.parts) == 2
