"""Courtesy, follow-ups and several questions: what is read from a message before any matching."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.dialogue.follow_ups import complete, names_a_subject, picked_number
from nlu.dialogue.questions import split_questions
from nlu.dialogue.utterance import Utterance

CHATTER = "halo kak, maaf saya mau tanya biaya S1 dan S2 gelombang 2 kalau berapa? makasih min nim 1011900 . \n"
messages = st.lists(st.sampled_from(CHATTER.split(" ")), max_size=20).map(" ".join) | st.text()


@pytest.mark.parametrize(
    "previous, message, completed",
    [
        ("biaya S1 berapa", "klo s2 brp?", "biaya s2 berapa"),
        ("kapan gelombang 1 dibuka", "kalau yang kedua?", "kapan gelombang 2 dibuka"),
        ("akreditasinya apa", "prodi manajemen", "akreditasinya apa program studi manajemen"),
        ("cara daftar wisuda", "syaratnya apa aja?", "syaratnya apa wisuda daftar"),
        ("berapa biaya kuliah S1", "kalau asrama?", "berapa biaya asrama"),
        *(
            ("kapan wisuda", new, None)
            for new in ["kalau KTM hilang?", "biaya pendaftarannya berapa?", "cara daftar", "krs"]
        ),
    ],
)
def test_follow_up_is_completed_and_a_new_question_is_not(previous, message, completed):
    completion = complete(Utterance.read(message), previous)
    assert (completion and sorted(completion.split())) == (completed and sorted(completed.split()))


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
    completion = complete(Utterance.read(message), previous)
    assert completion is None or completion.strip()


def test_question_that_leans_on_another_names_no_subject():
    leaning = ["biayanya berapa?", "kalau S2?", "syaratnya apa", "dimana", "ada?", ""]
    whole = ["ukt", "biaya S2", "alamat kampus", "cara daftar ulang", "Apakah ada kelas karyawan?", "kapan pendaftaran"]
    assert [question for question in leaning + whole if names_a_subject(question)] == whole
