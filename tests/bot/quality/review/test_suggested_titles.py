import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.quality.review.titles import suggest_title
from knowledge_base.records import MAX_TITLE_LENGTH


@pytest.mark.parametrize(
    ("wordings", "title"),
    [
        (["byr ukt dmn sih kak"], "Tempat bayar UKT"),
        (["wisuda biayanya brp ya min"], "Biaya wisuda"),
        (["Halo kak, NIM 20231234567, apa aja syarat yudisium??"], "Syarat yudisium"),
        (["cetak ktm gmn"], "Cara cetak KTM"),
        (["KAPAN PENDAFTARAN WISUDA"], "Jadwal pendaftaran wisuda"),
        (["ada kolam renang ga"], "Apakah ada kolam renang?"),
        (["kapan nilai saya bisa dilihat"], "Kapan nilai saya bisa dilihat?"),
        (["gue mo nitip motor dmn yak", "parkir motor dmn", "motorcycle parking"], "Lokasi parkir motor"),
        (["komplain nilai sampai kapan"], "Sampai kapan komplain nilai?"),
        (["ruang uts diumumkan kapan"], "Kapan ruang UTS diumumkan?"),
        (["kedokteran akreditasinya apa"], "Akreditasi kedokteran apa?"),
        (["tinggi badan 150 cm bs daftar ga"], "Apakah tinggi badan 150 cm bisa daftar?"),
        (["klinik kampus buka kpn"], "Kapan klinik kampus buka?"),
        (["ada diskon untuk adik kakak?"], "Ada diskon untuk adik kakak?"),
        (["jadwal bus kampus jam brp"], "Jadwal bus kampus"),
        (["cuti kuliah syaratnya"], "Syarat cuti kuliah"),
        (["brp soal tes nya"], "Berapa soal tes?"),
        (["gedung g dmn"], "Lokasi gedung g"),
        (["mau sidang harus nyiapin apa"], ""),
        (["Saya mendapat surat dari bank."], ""),
        (["biayanya berapa?"], ""),
        ([], ""),
    ],
)
def test_a_title_is_standard_indonesian(wordings, title):
    assert suggest_title(wordings) == title


def test_a_name_is_spelt_as_the_answer_spells_it():
    assert suggest_title(["cara login simaru gmn"], "Buka situs SIMARU.") == "Cara login SIMARU"


@pytest.mark.parametrize("name", ["sister", "syahriyah", "jogging"])
def test_an_unknown_word_is_never_corrected_into_another(name):
    assert suggest_title([f"jadwal {name} kpn"]) in ("", f"Jadwal {name}")
    assert suggest_title([f"jadwal {name} kpn"], f"Lihat jadwal {name}.") == f"Jadwal {name}"


@given(st.lists(st.sampled_from(["mau", "saya", "ukt", "kapan", "tidak", "nya", "?", ",", "kak"]) | st.text()))
def test_any_message_gives_a_title_that_can_be_saved(words):
    title = suggest_title([" ".join(words)])
    assert len(title) <= MAX_TITLE_LENGTH
    assert "\n" not in title
