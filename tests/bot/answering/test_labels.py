"""What the buttons that offer entries say."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.answering.labels.choosing import Offer, labels_for
from bot.answering.labels.cutting import told_apart
from bot.answering.labels.tidying import spellings_in, tidied
from knowledge_base.markup import shorten
from knowledge_base.records import Entry

FACULTIES = "Fakultas Teknik: email ft@example.org\nFakultas Pertanian: email faperta@example.org"
LEAVE = "Cuti diajukan di SIAKAD, paling lama dua semester."


def offer(*phrasings, answer="Tanyakan di loket.", title="", id="e-1", nearest=""):
    return Offer(Entry(id=id, phrasings=phrasings, answer=answer, given_title=title), answer, nearest)


def labels(question, *offers):
    return labels_for(offers, question, also="(juga $names)")


def test_a_title_is_shown_as_it_was_given():
    titled = offer("Profil Fakultas Pertanian", answer=FACULTIES, title="kontak fakultas")
    assert labels("email pertanian", titled) == ["kontak fakultas"]


@pytest.mark.parametrize("between", [0, 500])
def test_an_entry_for_many_faculties_is_labelled_with_the_students_own(between):
    own = "Profil Fakultas Pertanian"
    phrasings = ("Profil Fakultas Teknik", *(f"Profil gedung {number}" for number in range(between)), own)
    assert labels("email pertanian", offer(*phrasings, answer=FACULTIES, nearest=own)) == [own]


@pytest.mark.parametrize(
    ("question", "answer", "addition"),
    [
        ("email pertanian", FACULTIES, " (juga Fakultas Pertanian)"),
        ("email kedokteran", FACULTIES, ""),
        ("beasiswa pertanian", FACULTIES, ""),
        ("email pertanian", "Gedungnya di sebelah Fakultas Pertanian, dan emailnya ft@example.org", ""),
    ],
)
def test_a_label_adds_a_faculty_only_where_the_answer_covers_it(question, answer, addition):
    assert labels(question, offer("Profil Fakultas Teknik", answer=answer)) == [f"Profil Fakultas Teknik{addition}"]


def test_a_phrasing_that_asks_for_a_fee_is_not_shown_if_the_answer_has_none():
    phrasings = ("Cara mengajukan cuti", "Berapa biaya cuti?")
    assert labels("biaya cuti berapa", offer(*phrasings, answer=LEAVE)) == [phrasings[0]]
    assert labels("biaya cuti berapa", offer(*phrasings, answer=f"{LEAVE} Biayanya Rp50.000.")) == [phrasings[1]]


def test_a_wrong_entry_is_not_dressed_up_in_one_word_of_the_question():
    course = offer("Apa itu semester pendek?", "Daftar semester pendek", answer="Semester pendek diadakan pada Juli.")
    assert labels("daftar asrama putri", course) == ["Apa itu semester pendek?"]


@pytest.mark.parametrize(
    "from_a_chat",
    [
        "cuti dua semester a.n. Siti Aminah",
        "cuti dua semester kata pak budi",
        "agus cuti dua semester",
        "cuti dua semester nim 2023123456",
        "cuti dua semester hubungi 081234567890",
        "saya hamil cuti dua semester",
        "zefanya cuti dua semester",
    ],
)
def test_another_students_details_are_never_a_label(from_a_chat):
    def label_with(phrasing):
        return labels("cuti dua semester", offer("izin", phrasing, answer=LEAVE, nearest=phrasing))

    assert label_with("boleh cuti dua semester") == ["Boleh cuti dua semester"]
    assert label_with(from_a_chat) == ["Izin"]


def test_details_are_cut_from_a_first_phrasing_too():
    assert labels("cuti", offer("NIM saya 2023123456, cara cuti?", answer=LEAVE)) == ["Cara cuti?"]
    assert labels("cuti", offer("081234567890", answer=LEAVE)) == [LEAVE]


def test_a_story_gives_way_to_its_question_or_to_the_intents_name():
    story = "Semester lalu saya bekerja di luar kota dan sekarang keluarga meminta saya cuti untuk beberapa bulan"
    assert labels("cuti", offer(f"{story}. Bagaimana cara cuti?", answer=LEAVE)) == ["Bagaimana cara cuti?"]
    assert labels("libur", offer(story, answer=LEAVE, id="cuti")) == ["Cuti"]
    assert labels("libur", offer(story, answer=LEAVE, id="asrama")) == [story]


def test_entries_with_one_phrasing_or_title_in_common_get_different_labels():
    opening = "Menurut keputusan rektor yang terbaru, besarnya biaya itu untuk mahasiswa"
    assert labels("biaya", offer("Berapa biayanya?", "Tarif toga"), offer("Berapa biayanya?", "Tarif loker")) == [
        "Tarif toga",
        "Tarif loker",
    ]
    first, second = labels("biaya", *(offer("a", title="Biaya", answer=f"{opening} {one}") for one in ("S1", "S2")))
    assert (first[:8], first[-13:], second[-13:]) == ("Biaya (…", "mahasiswa S1)", "mahasiswa S2)")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("halo kak, byr ukt dmn sih", "Bayar UKT di mana?"),
        ("CARA LOGIN SIPANDU GMN???", "Cara login SiPandu bagaimana?"),
        ("Mengapa prodi saya telah berubah?", "Mengapa prodi saya telah berubah?"),
        ("nilai B+ bs diulang ga", "Nilai B+ bisa diulang tidak?"),
        ("https://example.org/yg/ga error", "https://example.org/yg/ga error"),
        ("tinggi cm 150 cm blh g", "Tinggi hanya 150 cm boleh tidak?"),
        ("gedung g dmn y", "Gedung g di mana?"),
        ("kakak saya alumni kak", "Kakak saya alumni"),
        ("kk, perlu fotokopi kk", "Perlu fotokopi kk"),
        ("kuliah daring gagal trs", "Kuliah daring gagal terus"),
        ("e-KTM s1", "e-KTM S1"),
        ("🙏", "🙏"),
        ("kak", "kak"),
    ],
)
def test_a_phrasing_is_tidied_without_changing_what_it_says(typed, shown):
    assert tidied(typed, spellings_in("Masuk ke SiPandu. Cara lain ada di Pusat Bantuan.")) == shown


def test_only_labels_that_would_read_alike_lose_their_opening():
    fees = ["Biaya kuliah program magister", "Biaya kuliah program doktor", "Biaya wisuda tahun ini berapa"]
    assert told_apart(fees, 20) == ["…program magister", "…program doktor", fees[2]]
    assert told_apart(fees, 24) == fees


WORDS = st.sampled_from(
    ["biaya", "kuliah", "S1", "S2", "kak", "ga", "?", ".", "🙂", "pak", "0812345678", "\n", "İ", "_"]
)
TEXTS = st.lists(WORDS, min_size=1, max_size=8).map(" ".join).filter(str.strip)


@settings(max_examples=150)
@given(TEXTS, st.lists(st.lists(TEXTS, min_size=1, max_size=3), min_size=1, max_size=3))
def test_any_entries_get_labels_that_differ(question, entries):
    found = labels(question, *(offer(*one, answer=f"Loket {place}") for place, one in enumerate(entries)))
    assert all(map(str.strip, found))
    assert len(set(found)) == len(entries)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(["apa", "biaya", "program"]), max_size=9), st.sampled_from([17, 20, 24, 60]))
def test_labels_with_one_opening_differ_after_any_cut(opening, room):
    endings = ["teknik sipil S1", "teknik sipil S2", "teknik mesin", "hukum"]
    cut = {shorten(label, room) for label in told_apart([" ".join([*opening, one]) for one in endings], room)}
    assert len(cut) == len(endings)
