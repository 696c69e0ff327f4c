"""The kinds of error that a base with one phrasing an entry invites. The bases here are model-written."""

from datetime import date

import pytest

from bot.answering.building import Builder
from bot.conversation import respond
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.records import Entry

FORM = "formulir rencana kegiatan penelitian mandiri mahasiswa"
BASE = {
    "form": (f"Bagaimana cara mengisi {FORM}?", "Buka portal, pilih menu Penelitian, lalu lengkapi semua kolom."),
    "form-unduh": (f"Di mana saya dapat mengunduh {FORM}?", "Berkasnya ada di laman Unduhan fakultas."),
    "form-batas": (f"Kapan batas pengumpulan {FORM}?", "Paling lambat 20 Maret pukul 15.00."),
    "form-ttd": (f"Siapa yang menandatangani {FORM}?", "Dosen pendamping dan ketua program studi."),
    "form-salah": (f"Bagaimana jika saya salah mengisi {FORM}?", "Minta operator membuka kuncinya, lalu perbaiki."),
    "form-tolak": (f"Bagaimana jika {FORM} saya ditolak?", "Baca catatan penilai, lalu ajukan lagi dalam seminggu."),
    "form-cetak": (f"Bagaimana cara mencetak {FORM}?", "Tekan tombol Cetak setelah statusnya disetujui."),
    "tes": ("Bagaimana pelaksanaan tes penempatan?", "Tes berupa 60 soal pilihan ganda yang dikerjakan di komputer."),
    "uts": ("Kapan ujian tengah semester (UTS) dilaksanakan?", "UTS berlangsung 8 sampai 19 Maret."),
    "futsal": ("ada lapangan futsal ga", "Ada, di belakang gedung rektorat. Pemakaiannya gratis."),
    "ktm": ("Bagaimana cara mengganti KTM yang hilang?", "Bawa surat kehilangan dari polisi ke loket akademik."),
    "cicil": ("Apakah UKT dapat dicicil?", "Dapat, paling banyak tiga kali dalam satu semester."),
}


@pytest.fixture(scope="module")
def ask(runtime):
    entries = tuple(Entry(id=id, phrasings=(question,), answer=answer) for id, (question, answer) in BASE.items())
    cascade = Builder(runtime).cascade(Snapshot(entries=entries), date(2027, 3, 1))
    return lambda question: respond(cascade, question)


@pytest.fixture
def sent(ask):
    def sent(question):
        reply = ask(question)
        return reply.id if reply.outcome == "answer" else None

    return sent


def test_telling_word_picks_its_entry_from_a_family_of_long_questions(ask, sent):
    family = {
        "form-unduh": f"{FORM} downloadnya di mana",
        "form-batas": f"{FORM} terakhir dikumpulkan kapan",
        "form-ttd": f"{FORM} harus ditandatangani siapa",
        "form-salah": f"saya keliru mengisi {FORM}, harus bagaimana",
        "form-tolak": f"{FORM} saya ditolak, gimana",
        "form-cetak": f"cara print {FORM}",
        "form": f"cara isi {FORM} gimana",
    }
    assert [ask(question).match.offers[0].id for question in family.values()] == list(family)
    assert sum(sent(question) is not None for question in family.values()) >= 4  # the rest get buttons


@pytest.mark.parametrize(
    "question",
    [
        "apa yang harus dibawa saat tes penempatan",
        "tes penempatan bawa apa",
        "tes penempatan di mana",
        "kapan hasil tes penempatan keluar",
        "kapan uas dilaksanakan",
        "kapan ujian komprehensif dilaksanakan",
        f"berapa biaya {FORM}",
    ],
)
def test_another_thing_asked_of_the_same_subject_gets_no_answer(sent, question):
    assert sent(question) is None


@pytest.mark.parametrize("question", ["ada kolam renang?", "ada gym ga", "ada lapangan golf ga", "ada asrama ga"])
def test_lone_entry_does_not_take_its_whole_frame(sent, question):
    assert sent(question) is None


@pytest.mark.parametrize(
    "question, expected",
    [
        ("uts kapan sih", "uts"),
        ("jadwal uts", "uts"),
        ("kampus punya lapangan futsal?", "futsal"),
        ("ukt boleh diangsur ga", "cicil"),
        ("Dompet saya jatuh di angkot kemarin sore. Cara ganti KTM yang hilang gimana?", "ktm"),
        ("usaha bapak lagi sepi bulan ini, ukt bisa dicicil ga ya", "cicil"),
    ],
)
def test_plain_rewording_is_answered_without_buttons(sent, question, expected):
    assert sent(question) == expected
