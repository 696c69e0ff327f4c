import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.comparison import scope_of
from retrieval.structure.sections import SECTION_CHARACTERS, Document, Form, split_sections
from retrieval.structure.sentences import split_sentences


def sentences(text, longest=500):
    return [sentence.strip() for sentence in split_sentences(text, longest=longest)]


def sections(*lines, title="Pedoman"):
    return split_sections(Document("a", title, "\n".join(lines)))


def placed(*lines):
    return [(section.names, section.leads, section.text) for section in sections(*lines)]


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


def test_an_overlong_sentence_is_cut_after_a_clause():
    assert sentences("satu dua tiga empat, lima enam tujuh", longest=30) == ["satu dua tiga empat,", "lima enam tujuh"]


def test_tabs_separate_cells_but_not_a_list_mark_from_its_item():
    assert [one.text for one in sections("Hukum\tRp5 juta", "1.\tIjazah")] == ["Hukum | Rp5 juta", "1. Ijazah"]


@pytest.mark.parametrize("cut", ["\n", "\r\n", "\f"])
def test_lines_cut_by_a_margin_or_a_page_are_one_sentence(cut):
    lines = ["Mahasiswa yang ingin mengambil cuti harus mengajukan surat kepada", "Dekan paling lambat", "dua minggu."]
    assert [one.text for one in sections(cut.join(lines))] == [" ".join(lines)]


def test_each_clause_is_a_section_with_its_headings_and_page():
    found = sections("BAB II", "CUTI", "Pasal4", "(1) Cuti diizinkan.\f(2) Cuti tidak dihitung.", "Pasal 5", "Isi.")
    assert [(one.headings, one.page, one.text) for one in found] == [
        (("BAB II CUTI", "Pasal4"), 1, "(1) Cuti diizinkan."),
        (("BAB II CUTI", "Pasal4"), 2, "(2) Cuti tidak dihitung."),
        (("BAB II CUTI", "Pasal 5"), 2, "Isi."),
    ]


def test_a_list_stays_with_its_lead_in_across_a_page_break():
    assert placed("(1) Syaratnya:", "a. foto;\fb. ijazah.", "(2) Berkas diantar sendiri.") == [
        ([], ("(1) Syaratnya:",), "a. foto;\nb. ijazah."),
        ([], (), "(2) Berkas diantar sendiri."),
    ]


def test_a_clause_carries_the_one_that_it_cites():
    first, second = (
        "(1) Ujian susulan diadakan bagi yang sakit.",
        "(2) Ujian sebagaimana dimaksud pada ayat (1) gratis.",
    )
    cited = sections("Pasal 3", first, second)[1]
    assert cited.leads == (first,)
    assert cited.in_context() == "Pedoman. Ujian susulan diadakan bagi yang sakit. Ujian gratis."


def test_numbered_and_unnumbered_titles_are_headings():
    lines = ["A. Kartu Mahasiswa", "Persyaratan", "1. foto", "2. bukti bayar", "B. Kartu Parkir", "Gratis untuk semua."]
    assert placed(*lines) == [
        (["Kartu Mahasiswa", "Persyaratan"], (), "1. foto\n2. bukti bayar"),
        (["Kartu Parkir"], (), "Gratis untuk semua."),
    ]


def test_the_letter_i_follows_h_and_otherwise_opens_a_roman_list():
    letters = [f"{letter}. butir" for letter in "abcdefghij"]
    assert placed("Isinya:", *letters) == [([], ("Isinya:",), "\n".join(letters))]
    assert sections("(1) Isinya:", "i. satu", "ii. dua", "(2) Selesai.")[0].text == "i. satu\nii. dua"


def test_a_question_heads_its_answer_and_no_other():
    assert placed("Di mana loketnya?", "Gedung Rektorat", "Bolehkah diwakilkan?", "Tidak boleh") == [
        (["Di mana loketnya?"], (), "Gedung Rektorat"),
        (["Bolehkah diwakilkan?"], (), "Tidak boleh"),
    ]


def test_rows_and_calendar_lines_stand_alone_under_their_caption():
    rows = ["Prodi: Hukum; UKT: Rp5.000.000.", "Pengisian KRS 2 - 6 Agustus 2027", "Wisuda: 9 Oktober 2027."]
    found = sections("Berikut rinciannya:", *rows)
    assert [(one.form, one.leads, one.text) for one in found] == [(Form.ROW, ("Berikut rinciannya:",), r) for r in rows]
    assert (found[0].row_name, found[2].row_name) == ("Hukum", "Wisuda")


def test_recitals_are_left_out():
    lines = ["Menimbang : a. bahwa cuti perlu diatur;", "MEMUTUSKAN:", "Pasal 1", "Cuti diizinkan."]
    assert [one.text for one in sections(*lines)] == ["Cuti diizinkan."]


@pytest.mark.parametrize(
    ("lines", "degrees"),
    [
        (["## Program Magister", "Masa studi 8 semester."], [{"s2"}]),
        (["## Pascasarjana", "(1) Program Doktor 12 semester.", "(2) Cuti diizinkan."], [{"s3"}, {"s2", "s3"}]),
        (["Masa studi:", "a. diploma tiga 10 semester;", "b. sarjana terapan 14 semester."], [{"d3"}, {"d4"}]),
        (["Tarif Program Sarjana:", "Prodi: Hukum; UKT: Rp5.000.000."], [{"s1"}]),
        (["Program Magister menerima lulusan sarjana di mana pun."], [{"s2"}]),
        (["Untuk menyelesaikan Program Doktor, mahasiswa diuji."], [{"s3"}]),
        (["Magang wajib bagi Program Diploma III dan IV."], [{"d3", "d4"}]),
        (["Tesis diuji oleh dosen bergelar doktor."], [{"s2"}]),
    ],
)
def test_a_section_inherits_its_scope_from_headings_lead_ins_and_captions(lines, degrees):
    assert [scope_of(one).named["degree"] for one in sections(*lines)] == degrees


def test_an_article_without_a_body_is_found_by_what_it_has():
    assert [one.text for one in sections(" ")] == ["Pedoman"]
    assert [one.text for one in sections("# Kampus tutup")] == ["Kampus tutup"]
    assert sections("", title="") == []


def test_a_heading_with_nothing_under_it_is_not_lost():
    found = sections("# Jadwal", "## Senin libur", "## Selasa", "Kuliah umum.", "## Rabu ujian")
    assert [one.text for one in found] == ["Senin libur", "Kuliah umum.", "Rabu ujian"]


def test_a_long_paragraph_does_not_end_in_a_scrap():
    lengths = [len(one.text) for one in sections("Kalimat ini panjangnya empat puluh huruf. " * 14)]
    assert len(lengths) == 2 and min(lengths) > 250


PIECES = ["kata", "Kata", " ", ". ", ", ", ": ", ":\n", "\n", "\n\n", "\f", "\n- ", "\n1. ", "\n2. ", "\na. ", "\nI. "]
PIECES += ["\n(1) ", "\n(2) ayat (1)", "Dr. ", " | ", "x" * 700, "?", "\u2028", "\n# ", "\nPasal 3\n"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=100), st.data())
def test_sections_fit_the_encoder_and_lose_no_word(pieces, data):
    pieces.insert(data.draw(st.integers(0, len(pieces))), "\nunik\n")
    found = sections("".join(pieces), title="")
    assert all(0 < len(one.text) <= SECTION_CHARACTERS for one in found)
    assert any("unik" in text for one in found for text in (*one.headings, *one.leads, one.text))


def test_lists_nested_without_end_are_read():
    assert sections(*["1. Isinya:", "a. isinya:"] * 2000)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Daftar Ulang Mahasiswa Baru, Pindahan dan Pascasarjana", "Bayar di bank."),
        ("Pedoman Akademik 2022", "Cuti boleh diambil, kecuali oleh mahasiswa S3."),
        ("Cuti", "Lampirkan:\na. surat permohonan;\nb. izin promotor bagi mahasiswa doktor."),
        ("Tarif", "Jenis: Legalisasi; Tarif: Rp2.000."),
    ],
)
def test_what_is_named_in_passing_gives_no_scope(title, text):
    (section,) = sections(text, title=title)
    assert not scope_of(section).named
