"""A conversation on the sample university: details, pieces, changes of subject, and replies that are turned down."""

import re
from datetime import timedelta
from pathlib import Path

import pytest

from bot.conversation import respond
from bot.office.clock import now
from bot.office.texts import Texts
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.feedback import feedback_on
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.records import Article, Entry
from knowledge_base.storage import tables
from knowledge_base.tickets.threads import notes_of
from tests.support.admin import client_for

TEXTS = Texts()
LEAVE, FEE = "Bagaimana mengajukan cuti kuliah?", "Berapa biaya wisuda?"
LOCKERS = """# Panduan Loker

## Sewa loker

Loker disewakan di pos satpam gedung B. Sewa loker berbiaya Rp20.000 sebulan. Kunci yang hilang didenda Rp35.000.
"""


def button(response, label):
    return next(one for message in response.messages for one in message.all_buttons if label in one.label)


def logged(database):
    with database.read() as transaction:
        exchanges = recent_exchanges(transaction)[::-1]
        return exchanges, feedback_on(transaction, [one.id for one in exchanges])


@pytest.mark.parametrize("detail", ["tetep bayar ga?", "paling lama berapa"])
def test_detail_gets_the_sentence_that_holds_it_and_a_button_for_the_rest(turn, detail):
    turn(LEAVE)
    response = turn(detail)
    assert response.reply.id == "cuti"
    assert response.reply.text == "Cuti boleh diambil mulai semester 3, paling lama dua semester, tanpa membayar UKT."
    assert "Ajukan di menu Cuti" in turn(button(response, TEXTS.button_whole_answer)).reply.text


def test_details_follow_one_another_across_thanks(turn):
    turn(LEAVE), turn("paling lama berapa"), turn("oke makasih")
    assert turn("tetep bayar ga?").reply.reason == "detail"


def test_conversation_in_the_readme_is_what_the_sample_gives(turn):
    readme = (Path(__file__).parents[3] / "README.md").read_text()
    shown = re.findall(r"^    > (.+)\n((?:    [^>].*\n)+)", readme, re.MULTILINE)
    assert len(shown) == 3
    for question, answer in shown:
        assert turn(question).reply.text.split() == answer.split()


def test_request_for_a_person_is_not_taken_for_a_follow_up(turn):
    turn("di mana alamat kampus?")
    assert [part.reason for part in turn("ini bot ya? ada orangnya ga").reply.parts] == ["wants_staff"]


def test_detail_of_an_excerpt_is_cited_as_the_excerpt_was(turn, live_base):
    with editing(live_base.database, author="uji", summary="Tambah artikel") as edit:
        edit.put(ARTICLES, [Article(id="loker", title="Panduan Loker", text=LOCKERS)])
    live_base.refresh()
    assert turn("berapa biaya sewa loker?").reply.articles == ("loker",)
    reply = turn("kalau kuncinya hilang kena denda berapa?").reply
    assert "Panduan Loker" in reply.text and "Rp35.000" in reply.text and "satpam" not in reply.text


def test_new_subject_inherits_nothing(turn):
    turn("gejala covid apa aja?")
    reply = turn("kalau ukt S2?").reply
    assert (reply.outcome, reply.id) == ("answer", "ukt-s2")
    assert turn("apa gejala covid?").reply.articles == ("contoh-covid-gejala",)


def test_question_in_pieces_gets_one_answer_and_no_menu(turn, database):
    responses = [turn(text) for text in ("kak", "mau tanya soal KTM", "ilang kemarin")]
    assert [one.reply.outcome for one in responses] == ["smalltalk", "smalltalk", "answer"]
    assert responses[1].messages[0].invites_more and not responses[1].messages[0].buttons
    last = logged(database)[0][-1]
    assert (last.question, last.entry) == ("KTM ilang kemarin", "ktm-hilang")


def test_question_on_its_own_is_never_told_to_go_on(live_base):
    assert respond(live_base.cascade, "mau tanya soal KTM").outcome in ("answer", "choices")
    posted = client_for(live_base).post("/api/ask", json={"text": "mau tanya soal KTM"})
    assert posted.json()["outcome"] in ("answer", "choices")


def test_rejection_on_its_own_is_not_searched_for(live_base):
    assert respond(live_base.cascade, "bukan itu").text == TEXTS.not_helped


def test_piece_reaches_an_open_ticket(turn, database):
    turn("/petugas ijazah saya salah cetak")
    turn("mau tanya soal KTM")
    with database.read() as transaction:
        assert notes_of(transaction, 1)[-1].text == "mau tanya soal KTM"


@pytest.mark.parametrize("how", ["bukan itu", "tidak membantu", None])
def test_reply_that_is_turned_down_gets_a_vote_the_next_best_and_staff(turn, database, how):
    answer = turn(FEE)
    response = turn(how or button(answer, TEXTS.button_unhelpful))
    offered = [choice.id for choice in response.reply.choices]
    assert offered and "biaya-wisuda" not in offered
    assert turn("1").reply.id == offered[0]
    turn(button(response, TEXTS.button_staff))
    exchanges, feedback = logged(database)
    assert [one.outcome for one in exchanges] == ["answer", "smalltalk", "answer"]
    assert [(id, one.helpful, one.chosen) for id, one in feedback.items()] == [(exchanges[0].id, False, offered[0])]
    with database.read() as transaction:
        assert notes_of(transaction, 1)[0].text == FEE


def test_vote_on_an_earlier_answer_goes_back_to_its_question(turn, database):
    first, _ = turn(FEE), turn(LEAVE)
    offered = turn(button(first, TEXTS.button_unhelpful)).reply.choices[0].id
    turn("1")
    exchanges, feedback = logged(database)
    assert {id: one.chosen for id, one in feedback.items()} == {exchanges[0].id: offered}


@pytest.mark.parametrize(
    "texts, voted",
    [
        ([FEE, "😭", "makasih", "👎"], [FEE]),
        ([FEE, "mau tanya soal KTM", "bukan itu"], []),
        ([FEE, "eh salah"], []),
        ([FEE, "tidak ada"], []),
        (["akreditasinya apa?", "gaada"], ["akreditasinya apa?"]),
        (["resep rendang", "tidak membantu"], []),
    ],
)
def test_typed_vote_falls_only_on_an_answer_that_it_is_about(turn, database, texts, voted):
    for text in texts:
        turn(text)
    exchanges, feedback = logged(database)
    assert [one.question for one in exchanges if one.id in feedback] == voted


def test_offices_own_reply_to_thanks_leaves_the_subject_as_it_was(turn, live_base):
    with editing(live_base.database, author="uji", summary="Tambah entri") as edit:
        edit.put(ENTRIES, [Entry(id="thanks", phrasings=("terima kasih",), answer="Sama-sama.")])
    live_base.refresh()
    turn("Berapa biaya kuliah S1?")
    assert turn("terima kasih").reply.text == "Sama-sama."
    assert turn("kalau S2?").reply.text.startswith("UKT S2")


def test_second_choice_can_be_tried_and_one_that_is_turned_down_is_withdrawn(turn, database):
    offered = [choice.id for choice in turn("akreditasinya apa?").reply.choices]
    assert [turn("1").reply.id, turn("2").reply.id] == offered[:2]
    turn("bukan itu")
    assert not any(one.chosen for one in logged(database)[1].values())


def test_entry_from_the_menu_is_not_taken_for_an_answer_to_the_question_before(turn, database):
    turn(FEE)
    entry = turn(button(turn("menu"), "Beasiswa")).messages[0].all_buttons[0]
    turn(entry), turn(button(turn("bukan itu"), TEXTS.button_staff))
    with database.read() as transaction:
        assert notes_of(transaction, 1)[0].text == entry.label


def test_staff_get_the_pieces_of_a_question_whose_end_was_masked(turn, database):
    turn(FEE), turn("mau tanya soal KTM"), turn("ilang kemarin, hp saya 081234567890"), turn("/petugas")
    with database.read() as transaction:
        assert notes_of(transaction, 1)[0].text == "mau tanya soal KTM\nilang kemarin, hp saya 081234567890"


def test_conversation_lasts_while_no_silence_is_long(turn, database):
    turn("Berapa biaya kuliah S1?"), turn("makasih")
    with database.write() as transaction:
        for id, minutes in ((1, 20), (2, 10)):
            row = tables.exchanges.update().where(tables.exchanges.c.id == id)
            transaction.execute(row.values(at=now() - timedelta(minutes=minutes)))
    assert turn("kalau S2?").reply.text.startswith("UKT S2")


def test_nothing_is_offered_twice_and_staff_remain(turn):
    seen = [turn(FEE).reply.id]
    for _ in range(5):
        response = turn("bukan itu")
        seen += [choice.id for choice in response.reply.choices]
    assert len(seen) == len(set(seen))
    assert response.reply.text == TEXTS.not_helped and button(response, TEXTS.button_staff)


@pytest.mark.parametrize("text", ["menu", "bantuan", "kamu bisa jawab apa"])
def test_asking_what_can_be_asked_shows_the_topics(turn, live_base, text):
    assert button(turn(text), "Beasiswa")
    assert "• Beasiswa" in respond(live_base.cascade, text).text


def test_detail_of_an_answer_that_has_since_been_deleted_is_not_sent(turn, live_base):
    turn(LEAVE)
    with editing(live_base.database, author="uji", summary="Hapus entri") as edit:
        edit.remove(ENTRIES, ["cuti"])
    live_base.refresh()
    assert turn("paling lama berapa").reply.id != "cuti"


def test_repeated_question_gets_the_whole_answer_again(turn):
    assert turn("ktm hilang gimana").reply.text == turn("ktm hilang").reply.text


def test_asking_for_more_gets_the_rest_and_then_staff(turn):
    whole = turn(LEAVE).reply.text
    turn("paling lama berapa")
    assert turn("jelaskan lebih lengkap").reply.text == whole
    assert turn("apa lagi?").reply.is_for_staff


def test_degree_that_the_student_gave_settles_a_later_question(turn):
    turn("saya mahasiswa S2"), turn("ktm hilang gimana")
    assert turn("berapa biaya kuliah per semester?").reply.id == "ukt-s2"


def test_staff_get_the_question_that_a_follow_up_leans_on(turn, database):
    turn("ktm hilang gimana"), turn("Berapa biaya kuliah S1?"), turn("kalau S3?"), turn("/petugas")
    with database.read() as transaction:
        assert notes_of(transaction, 1)[0].text == "Berapa biaya kuliah S1?\nkalau S3?"


def test_excerpt_is_not_sent_for_the_inherited_subject_alone(turn):
    assert turn("berapa lama masa studi S2?").reply.is_answer
    assert not turn("parkirnya di mana?").reply.articles


def test_keyword_gets_choices_and_a_stray_number_gets_no_answer(turn):
    assert turn("beasiswa", user="2").reply.outcome in ("answer", "choices")
    turn(LEAVE)
    assert not turn("1").reply.is_answer


@pytest.mark.parametrize("text", ["saya ibunya mahasiswa", "bantuan", "tidak membantu"])
def test_stored_phrasing_is_answered_though_it_sounds_like_a_piece_or_a_remark(turn, live_base, text):
    with editing(live_base.database, author="uji", summary="Tambah entri") as edit:
        edit.put(ENTRIES, [Entry(id="wali", phrasings=(text,), answer="Hubungi dosen wali.")])
    live_base.refresh()
    assert turn(text).reply.id == "wali"
