import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.passages import PASSAGE_CHARACTERS, Document, split_passages
from retrieval.sentences import split_sentences


def sentences(text, longest=500):
    return [sentence.strip() for sentence in split_sentences(text, longest=longest)]


def passages(text, title="Pedoman"):
    return split_passages(Document("a", title, text))


@pytest.mark.parametrize(
    "expected",
    [
        ["Hubungi Prof. Dr. H. A. Rahman, S.Kom., M.T. di Jl. Merdeka No. 5.", "Kantor buka pukul 08.00."],
        ["Biayanya Rp. 1.500.000,00 s.d. Rp2.000.000.", "Apakah bisa dicicil?", "Bisa!"],
        ["Bawa KTP, KK, dll. ke loket.", "Bawa juga foto, meterai, dsb.", "Loket tutup hari Minggu."],
        ["Ia berkata, \u201cDaftar dahulu.\u201d", "Lalu ia pergi.[3][4]", "2027 adalah tahun terakhir."],
        ["Buka https://pmb.example.org.", "Tulis ke pmb@example.org.", "Pilih menu Daftar."],
    ],
)
def test_a_full_stop_ends_a_sentence_only_where_a_reader_would(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_list_items_and_table_rows_stay_whole_and_apart(newline):
    lines = [
        "Syarat:",
        "1. Ijazah",
        "2. Foto",
        "a. berwarna",
        "- tanpa kacamata",
        "Prodi | Biaya",
        "Hukum. S1 | Rp5 juta",
    ]
    assert sentences(newline.join(lines)) == lines


def test_tabs_separate_cells_but_not_a_list_mark_from_its_item():
    assert sentences("Hukum\tRp5 juta\n1.\tIjazah") == ["Hukum | Rp5 juta", "1. Ijazah"]


def test_lines_wrapped_by_a_margin_are_one_sentence():
    lines = ["Mahasiswa yang ingin mengambil cuti harus mengajukan surat kepada", "Dekan paling lambat", "dua minggu."]
    assert sentences("\n".join(lines)) == [" ".join(lines)]


def test_an_overlong_sentence_is_cut_after_a_clause():
    assert sentences("satu dua tiga empat, lima enam tujuh", longest=30) == ["satu dua tiga empat,", "lima enam tujuh"]


def test_a_passage_keeps_its_headings_across_pages():
    text = "Pembuka.\n# BAB I\n## Pasal 1\nIsi satu.\fLanjutan.\n## Pasal 2\nIsi dua.\f\f# BAB II\nIsi tiga."
    assert [(passage.heading, passage.page, passage.text) for passage in passages(text)] == [
        ("", 1, "Pembuka."),
        ("BAB I > Pasal 1", 1, "Isi satu."),
        ("BAB I > Pasal 1", 2, "Lanjutan."),
        ("BAB I > Pasal 2", 2, "Isi dua."),
        ("BAB II", 4, "Isi tiga."),
    ]


def test_the_models_read_a_passage_after_its_title_and_heading():
    (passage,) = passages("# Cuti\nPaling lama dua semester.\n#kampus")
    assert (passage.page, passage.in_context()) == (None, "Pedoman. Cuti. Paling lama dua semester.\n#kampus")


def test_an_article_without_a_body_is_found_by_what_it_has():
    assert [passage.text for passage in passages(" \n")] == ["Pedoman"]
    assert [passage.text for passage in passages("# Kampus tutup")] == ["Kampus tutup"]
    assert passages("", title="") == []


def test_a_heading_with_nothing_under_it_is_not_lost():
    found = passages("# Jadwal\n## Senin libur\n## Selasa\nKuliah umum.\n## Rabu ujian")
    assert [passage.text for passage in found] == ["Senin libur", "Kuliah umum.", "Rabu ujian"]


def test_a_section_does_not_end_in_a_scrap():
    lengths = [len(passage.text) for passage in passages("Kalimat ini panjangnya empat puluh huruf. " * 14)]
    assert len(lengths) == 2 and min(lengths) > 250


PIECES = ["kata", "Kata", " ", " ", ". ", ", ", "\n", "\n\n", "\f", "- ", "1. ", "Dr. ", "|", "x" * 700, "?", "\u2028"]


@given(st.lists(st.sampled_from(PIECES) | st.text(st.characters(exclude_characters="#\t"), max_size=5), max_size=150))
def test_passages_fit_the_encoder_and_lose_nothing(pieces):
    text = "".join(pieces)
    found = passages(text, title="")
    assert all(0 < len(passage.text) <= PASSAGE_CHARACTERS for passage in found)
    assert "".join("".join(passage.text for passage in found).split()) == "".join(text.split())
