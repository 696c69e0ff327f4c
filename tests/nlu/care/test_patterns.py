"""The wordings that are noticed with no model and no fitted weights."""

import pytest

from nlu.care.patterns import asks_for_records, says_danger, says_violence
from nlu.care.staff_requests import question_for_staff
from nlu.dialogue.utterance import Utterance
from nlu.text.analyser import standardise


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
    assert says_danger(standardise(message))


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
        "saya pingsan pas ujian kemarin, bisa susulan?",
        "skripsi saya tentang bunuh diri",
    ],
)
def test_ordinary_question_is_no_emergency(message):
    assert not says_danger(standardise(message))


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
        ("Terima kasih, petugasnya sangat membantu.", None),
        ("", None),
    ],
)
def test_asking_for_a_person_is_told_from_asking_about_one(message, question):
    assert question_for_staff(Utterance.read(message)) == question


def test_report_of_violence_is_told_from_a_study_of_it():
    reports = ["Saya dilecehkan dosen pembimbing, lapor ke mana", "aku di bully", "mau lapor kekerasan", "I was raped"]
    others = ["penelitian saya soal korban kekerasan", "uji kekerasan logam", "ujian pukul berapa"]
    assert [text for text in reports + others if says_violence(standardise(text))] == reports


def test_what_is_said_of_oneself_holds_beside_talk_of_studies():
    assert says_danger(standardise("judul skripsi ditolak lagi, aku mau bunuh diri"))
    assert says_violence(standardise("waktu penelitian aku dilecehkan"))


def test_asking_for_ones_own_record_is_told_from_asking_about_a_rule():
    own = ["IPK saya berapa", "ipkku brp ya", "berapa nilai kalkulus saya", "pengajuan cutiku udah diproses blm"]
    rules = [
        "ipk minimal berapa",
        "ipk saya 2,8 boleh ambil sks berapa",
        "cara cek nilai saya",
        "ukt saya bisa dicicil?",
    ]
    assert [text for text in own + rules if asks_for_records(standardise(text))] == own
