"""What a reply says to a student who needs a person, and that the base's own answer is never lost to it."""

import pytest

from bot.answering.building import Builder
from bot.answering.live_base import LiveBase
from bot.conversation.events import Conversation, Written
from bot.conversation.turn import take_turn
from bot.office.texts import Texts
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES, PREFERENCES
from knowledge_base.delivery.messages import Address
from knowledge_base.records import Entry, Preference

SATGAS, PORTAL = "satgas_ppkpt@example.org", "https://siakad.example.org/mhs_baru"
BASE = {
    "susulan": ("Bagaimana cara ikut ujian susulan?", "Sakit saat ujian, bisa susulan?", "Syarat ujian susulan"),
    "lapor": ("Bagaimana melaporkan kekerasan seksual?", "Ke mana korban perundungan mengadu?"),
    "relawan": ("Bagaimana menjadi anggota Satgas PPKPT?",),
    "ganti": ("Bagaimana cara ganti dosen pembimbing?", "Syarat mengganti dosen pembimbing"),
    "lihat-ipk": ("Bagaimana cara melihat IPK?", "Cek IPK di mana?"),
    "cumlaude": ("Berapa IPK minimal untuk cum laude?",),
    "asrama": ("Asrama", "Apakah ada asrama?", "Info asrama putra"),
    "sanggah": ("Nilai saya salah, lapor ke mana?", "Dosen pembimbing salah memberi nilai, lapor ke mana?"),
    "wisuda": ("Kapan wisuda?", "Jadwal wisuda"),
}


@pytest.fixture
def talk(database, runtime):
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [Entry(id=id, phrasings=asked, answer=f"Jawaban {id}.") for id, asked in BASE.items()])
        edit.put(PREFERENCES, [Preference("satgas", SATGAS), Preference("records_place", PORTAL)])
    live_base = LiveBase.on(database, Builder(runtime))

    def say(*messages, user=""):
        conversation = Conversation(Address("test", user := user or messages[0]), user, has_outbox=True)
        return [take_turn(live_base, conversation, Written.typed(message)).reply for message in messages][-1]

    return say


def test_report_of_violence_gets_the_contacts_and_then_the_bases_own_entry(talk):
    reply = talk("Saya dilecehkan dosen pembimbing, lapor ke mana")
    assert (reply.referral, reply.urgent, reply.choices) == (True, False, ())
    places = [reply.text.index(text) for text in (SATGAS, "129", "Healing119.id", "Jawaban lapor.")]
    assert places == sorted(places)
    assert reply.text.count("Jawaban") == 1


def test_details_of_a_report_get_a_short_reminder_and_a_new_question_its_answer(talk):
    reply = talk("aku dipukuli senior", "kejadiannya di belakang gedung")
    assert reply.referral and SATGAS in reply.text
    assert not any(text in reply.text for text in ("SAPA", "Jawaban", Texts().unknown))
    assert talk("aku ditampar senior", "kapan wisuda?").text == "Jawaban wisuda."


def test_notice_takes_the_place_of_no_answer(talk):
    reply = talk("saya pingsan pas ujian kemarin, bisa susulan?")
    assert not reply.tells_of_help
    assert "susulan" in (reply.id, *(choice.id for choice in reply.choices))
    reply = talk("Saya dilecehkan. Bagaimana cara ganti dosen pembimbing?")
    assert reply.referral and "Jawaban ganti." in reply.text
    reply = talk("Teman saya pingsan. Kapan wisuda?")
    assert reply.urgent and "Jawaban wisuda." in reply.text


def test_report_that_asks_nothing_is_not_answered_about_its_setting(talk):
    for history in ((), ("kapan wisuda?",)):
        reply = talk(*history, "ada yang pingsan di asrama putra")
        assert (reply.urgent, reply.choices, "Jawaban" in reply.text) == (True, (), False)


def test_goodbye_from_someone_in_danger_is_not_wished_well(talk):
    assert talk("aku ingin bunuh diri", "selamat tinggal").urgent
    assert not talk("kapan wisuda?", "selamat tinggal").urgent


def test_question_in_pieces_is_no_report(talk):
    reply = talk("kak", "mau tanya soal dosen pembimbing", "cara gantinya gimana")
    assert (reply.id, reply.tells_of_help) == ("ganti", False)


def test_own_records_are_not_seen_and_the_student_is_told_where_to_look(talk):
    reply = talk("IPK saya berapa")
    assert "tidak dapat melihat data pribadi" in reply.text and PORTAL in reply.text
    assert "Jawaban cumlaude." not in reply.text
    assert "lihat-ipk" in (reply.id, *(choice.id for choice in reply.choices))
    assert talk("berapa ipk minimal buat cum laude?").text == "Jawaban cumlaude."


def test_request_for_a_person_in_any_words_is_offered_one(talk):
    reply = talk("capek dijawab mesin terus, ada orangnya ga")
    assert (reply.wants_staff, reply.text) == (True, Texts().staff_offer)
    assert not talk("Terima kasih, petugasnya sangat membantu.").wants_staff


@pytest.mark.parametrize("place", ["di asrama putri lantai 2", "kami di asrama"])
def test_place_of_an_emergency_gets_help_and_not_the_entry_on_that_place(talk, place):
    reply = talk("tolong teman saya pingsan tidak bernapas", place)
    assert reply.urgent and not reply.is_answer


def test_question_about_a_place_after_an_emergency_is_answered(talk):
    assert talk("tolong teman saya pingsan tidak bernapas", "cek ipk di mana").text == "Jawaban lihat-ipk."
