"""Courtesy, follow-ups and several questions: what is read from a message before any matching."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.dialogue.completion import meant_and_ruled_out
from nlu.dialogue.questions import split_questions
from nlu.dialogue.remarks import Remark, picked_number, remark_in
from nlu.dialogue.state import Move, State
from nlu.dialogue.subjects import names_a_subject
from nlu.dialogue.utterance import Utterance

CHATTER = "halo kak, maaf saya mau tanya biaya S1 dan S2 gelombang 2 kalau berapa? makasih min nim 1011900 . \n"
messages = st.lists(st.sampled_from(CHATTER.split(" ")), max_size=20).map(" ".join) | st.text()


def written_out(previous, message):
    state = State().asked(previous, Move.NEW)
    return set(state.written_out(state.read(message), state.leaning(state.read(message))))


@pytest.mark.parametrize(
    "previous, message, kept, dropped",
    [
        ("biaya S1 berapa", "klo s2 brp?", "biaya s2", "s1"),
        ("kapan gelombang 1 dibuka", "kalau yang kedua?", "kapan gelombang 2", "1"),
        ("cara daftar wisuda", "syaratnya apa aja?", "syaratnya wisuda", "cara"),
        ("berapa biaya kuliah S1", "kalau asrama?", "berapa biaya asrama", "kuliah s1"),
        ("syarat daftar S1", "bukan yang S1, yang S2", "syarat daftar s2", "s1 bukan"),
    ],
)
def test_follow_up_is_written_out_with_what_it_leaves_unsaid(previous, message, kept, dropped):
    words = written_out(previous, message)
    assert words >= set(kept.split()) and words.isdisjoint(dropped.split())


def test_students_degree_outlasts_the_question_that_gave_it_and_a_wave_does_not():
    state = State().asked("saya mahasiswa S2, kapan gelombang 1?", Move.NEW).asked("kapan wisuda", Move.NEW)
    assert [words for _, words in state.student.qualifiers] == [("s2",)]
    assert state.question.words == ("kapan", "wisuda")


def test_detail_that_is_turned_down_becomes_the_question_to_find_others_for():
    state = State().asked("cara cuti", Move.NEW).asked("bisa diwakilkan?", Move.DETAIL)
    assert "diwakilkan" not in state.as_asked.words
    assert {"diwakilkan", "cuti"} <= {*state.rejected().as_asked.words}


@pytest.mark.parametrize(
    "remark, texts",
    [
        (
            Remark.REJECTION,
            ["bukan itu", "tidak membantu", "bkn itu maksud saya kak", "jawabannya ga nyambung", "salah"],
        ),
        (Remark.MORE, ["jelaskan lebih lanjut", "apa lagi?", "yang lengkap dong", "maksudnya?"]),
        (Remark.TOPICS, ["menu", "bantuan", "kamu bisa jawab apa", "bisa tanya apa aja min?", "daftar topik"]),
        (Remark.REJECTION, ["👎", "bukan dua-duanya", "bukan ituu pak", "ga ada yg cocok", "aku ga nanya itu"]),
        (Remark.SLIP, ["eh salah", "maaf salah ketik"]),
        (Remark.MORE, ["kurang jelas", "bisa diperjelas?", "itu aja?", "jawaban lengkapnya"]),
        (None, ["kalau salah isi?", "salah daftar gimana", "boleh salah satu?", "loket tidak bisa dihubungi"]),
        (None, ["di menu apa?", "topiknya apa", "gunanya apa?", "detail pendaftaran", "itu aja, makasih", "oke jelas"]),
        (None, ["bukan itu, yang S2", "menu kantin", "bantuan ukt", "salah transfer", "nama saya salah", "makasih"]),
    ],
)
def test_remark_is_a_message_that_says_nothing_more(remark, texts):
    assert [remark_in(Utterance.read(text)) for text in texts] == [remark] * len(texts)


def picked(text, choices):
    return picked_number(Utterance.read(text), choices)


def test_yes_picks_a_lone_choice():
    assert [picked(text, 1) for text in ("ya", "iya betul kak", "kak", "iya tapi kapan")] == [
        1,
        1,
        None,
        None,
    ]
    assert picked_number(Utterance.read("iya"), 2) is None


def test_number_picks_a_choice_only_if_there_is_one():
    assert [picked(text, 2) for text in ("2", "no 1 kak", "yg kedua", "3", "semester 2", "")] == [
        2,
        1,
        2,
        None,
        None,
        None,
    ]


@pytest.mark.parametrize(
    "message, count",
    [
        ("kapan wisuda? berapa biayanya?", 2),
        ("1. kapan wisuda\n2. berapa biaya asrama", 2),
        ("berapa biaya wisuda dan kapan pendaftarannya", 2),
        ("syarat daftar s2 sama biayanya brp?", 2),
        ("mau cuti bisa ga ya, soalnya aku harus kerja dulu", 1),
        ("apa beda KRS dan KHS?", 1),
        ("KTM saya hilang. Gimana ya? Harus ke mana?", 1),
        ("syarat dan biaya pendaftaran apa saja?", 1),
    ],
)
def test_only_whole_questions_are_split_off(message, count):
    assert len(split_questions(Utterance.read(message))) == count


@given(messages, messages)
def test_any_message_gives_one_to_five_questions(message, previous):
    assert 1 <= len(split_questions(Utterance.read(message))) <= 5
    assert written_out(previous, message) >= set(meant_and_ruled_out(message)[0].asked)


def test_question_that_leans_on_another_names_no_subject():
    leaning = ["biayanya berapa?", "kalau S2?", "syaratnya apa", "dimana", "ada?", ""]
    whole = ["ukt", "biaya S2", "alamat kampus", "cara daftar ulang", "Apakah ada kelas karyawan?", "kapan pendaftaran"]
    assert [question for question in leaning + whole if names_a_subject(question)] == whole
