"""What a student gets, and in how many messages."""

import io
import random

from PIL import Image

from bot.office.texts import Texts
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.feedback import feedback_on
from knowledge_base.content.attachments import store_attachment
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.records import Entry
from tests.support.whatsapp_people import Student

TEXTS = Texts()


def test_several_answers_are_one_message_and_each_keeps_its_own_votes(meta, student, settled, read):
    answer = student.ask("Kapan latihan catur? Berapa UKT per semester? Apa akreditasi prodinya?")
    assert answer.text.startswith("Klub catur berlatih tiap Sabtu.\n\nUKT *Rp5.000.000*.\n\n")
    assert "\n1. Akreditasi" in answer.text
    student.tap(answer, "Tidak membantu: UKT")
    assert student.read().text == TEXTS.not_helped
    tap = student.tap(answer, "👍 Membantu: Klub")
    settled()
    assert (student.unread, meta.read_receipts) == ([], [tap["messages"][0]["id"]])
    exchanges = {one.id: one.entry for one in read(recent_exchanges)}
    votes = {exchanges[id]: one.helpful for id, one in read(feedback_on, list(exchanges)).items()}
    assert votes == {"catur": True, "ukt": False}


def test_attachment_votes_and_text_are_one_message_and_a_file_is_uploaded_once(meta, student, settled):
    for _ in range(2):
        answer = student.ask("Minta brosur beasiswa")
        assert (answer.text, answer.file["filename"], len(answer.buttons)) == ("Ini brosurnya.", "brosur.pdf", 2)
    assert list(meta.media.values()) == [("application/pdf", b"%PDF-1.7 brosur")]
    both = student.ask("Lihat denah gedung? Minta brosur beasiswa?")
    assert (both.text, meta.media[both.file["id"]][0]) == ("Ini denahnya.\n\nIni brosurnya.", "image/png")
    assert student.read().file["filename"] == "brosur.pdf"
    settled()
    assert student.unread == []


def test_picture_that_is_too_large_for_whatsapp_is_made_smaller(meta, student, small_base):
    Image.frombytes("RGB", (1400, 1400), random.Random(1).randbytes(3 * 1400**2)).save(png := io.BytesIO(), "PNG")
    with editing(small_base.database, author="test", summary="test") as edit:
        poster = store_attachment(edit.transaction, "poster.png", png.getvalue())
        edit.put(ENTRIES, [Entry(id="poster", phrasings=("Lihat poster wisuda",), answer="Ini.", attachment=poster)])
    small_base.refresh()
    media_type, content = meta.media[student.ask("Lihat poster wisuda").file["id"]]
    assert (media_type, Image.open(io.BytesIO(content)).size) == ("image/jpeg", (1400, 1400))


def test_go_on_is_sent_only_to_a_student_who_does_not(student, settled, monkeypatch):
    opening = "Saya mahasiswa semester 5"
    with monkeypatch.context() as patch:
        patch.setattr("bot.channels.whatsapp.courier._TYPING_SECONDS", 10**6)
        student.write(opening)
        assert student.ask("Kapan latihan catur?").text.startswith("Klub catur")
    settled()
    assert student.unread == []
    assert Student(student.meta).ask(opening).text == TEXTS.go_on


def test_answer_says_that_it_is_automatic_but_a_notice_of_help_does_not(student):
    assert student.ask("Kapan latihan catur?").request["interactive"]["footer"] == {"text": TEXTS.whatsapp_footer}
    assert "footer" not in student.ask("saya dilecehkan dosen").request["interactive"]


def test_menu_and_help_need_no_slash(student):
    assert student.ask("Menu").text == TEXTS.menu
    assert "/hapus" in student.ask("bantuan?").text


def test_long_answer_with_a_follow_up_is_one_message(student, small_base, settled):
    entry = Entry(id="cuti", phrasings=("Apa aturan cuti?",), answer="Boleh cuti. " * 300, follow_ups=("ukt",))
    with editing(small_base.database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [entry])
    small_base.refresh()
    assert student.ask("Apa aturan cuti?").text == entry.answer.strip()
    settled()
    assert student.unread == []


def test_very_long_answer_arrives_whole_and_in_order(student, settled):
    student.ask("Apa isi tata tertib asrama?")
    settled()
    lines = "\n".join(sent.text for sent in student.meta.sent[student.chat]).splitlines()
    assert lines == [f"{number}. *Pasal* <{number}> & tautan (https://example.org/{number})" for number in range(400)]
