"""Courtesy, emergencies, follow-ups and several questions: what is read from a message before any matching."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.dialogue.emergency import is_emergency
from nlu.dialogue.follow_ups import complete, names_a_subject, picked_number
from nlu.dialogue.questions import split_questions
from nlu.dialogue.staff_requests import question_for_staff
from nlu.dialogue.utterance import Utterance

CHATTER = "halo kak, maaf saya mau tanya biaya S1 dan S2 gelombang 2 kalau berapa? makasih min nim 1011900 . \n"
messages = st.lists(st.sampled_from(CHATTER.split(" ")), max_size=20).map(" ".join) | st.text()


@pytest.mark.parametrize(
    "message",
    [
        "temenku sesek napas",
        "napasku berat banget",
        "pengen mati aja",
        "capek hidup",
        "I can't breathe",
        "mau bundir",
        "teman saya tidak sadar",
        "aku pengen bgt mati",
        "sesek nafas kak tolong",
        "sesak napas",
        "dadaku sesak",
        "bunuhdiri",
        "aku mau bunuh dri",
        "aku ngelukain diri",
        "mau loncat dari lt 5",
        "i dont want to live anymore",
        "mending aku gak usah hidup",
        "buat apa aku hidup",
        "barusan minum obat 30 butir",
        "ayah kena stroke barusan",
        "ada kebakaran di lab",
        "my friend fainted",
        "aku sesak napas, ini gejala covid?",
    ],
)
def test_danger_is_noticed(message):
    assert is_emergency(Utterance.read(message))


@pytest.mark.parametrize(
    "message",
    [
        "apakah sesak napas gejala covid?",
        "wifi mati",
        "mau matikan notifikasi",
        "biaya hidup",
        "parkiran sesak banget",
        "hp mau mati nih",
        "mau mati lampu ga",
        "saya tidak sadar sudah telat",
        "sakit tangan boleh izin?",
    ],
)
def test_ordinary_question_is_no_emergency(message):
    assert not is_emergency(Utterance.read(message))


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


@pytest.mark.parametrize(
    ("message", "question"),
    [
        ("Tanya petugas", ""),
        ("halo min, bs chat dgn admin ga? makasih", ""),
        ("tlg sambungin ke cs", ""),
        ("pengen ngobrol sm orang asli aja", ""),
        ("talk to a human", ""),
        ("mau tanya petugas soal ijazah hilang", "soal ijazah hilang"),
        ("tanya petugas: KRS saya terkunci", "KRS saya terkunci"),
        ("Petugas, kapan libur?", None),
        ("mau tanya admin", None),
        ("mau tanya petugas perpustakaan siapa", None),
        ("nomor untuk hubungi petugas berapa?", None),
        ("cara jadi petugas upacara", None),
        ("", None),
    ],
)
def test_asking_for_a_person_is_told_from_asking_about_one(message, question):
    assert question_for_staff(Utterance.read(message)) == question
