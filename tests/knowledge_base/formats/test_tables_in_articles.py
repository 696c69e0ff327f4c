import io

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_base.formats.articles.pdf.reading import parse_pdf
from knowledge_base.formats.articles.tables import Table
from knowledge_base.formats.articles.word import read_word
from knowledge_base.formats.files import File
from tests.support.documents import pdf_file, table_page, word_file

HEADER = ["Prodi", "Pagi", "Sore"]


def read_pdf(file):
    return parse_pdf((file, {})).article


def pdf_lines(*pages, ruled=True):
    text = read_pdf(pdf_file([table_page(rows, ruled=ruled) for rows in pages])).text
    return list(filter(None, text.splitlines()))


@pytest.mark.parametrize("ruled", [True, False])
def test_fee_in_a_pdf_keeps_its_row_and_column_across_pages(ruled):
    first = [HEADER, ["Perencanaan\nWilayah dan\nKota", "Rp1.000", "Rp2.000"], ["hukum", "", "Rp3.000"]]
    assert pdf_lines(first, [["Gizi", "Rp4.000", "Rp5.000"]], [HEADER, ["Tari", "Rp6.000", ""]], ruled=ruled) == [
        "Prodi: Perencanaan Wilayah dan Kota; Pagi: Rp1.000; Sore: Rp2.000.",
        "Prodi: hukum; Sore: Rp3.000.",
        "Prodi: Gizi; Pagi: Rp4.000; Sore: Rp5.000.",
        "Prodi: Tari; Pagi: Rp6.000.",
    ]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(1, 3), st.sampled_from(["P", "S", "PS"])), min_size=1, max_size=6), st.booleans())
def test_no_fee_in_a_pdf_comes_under_another_name(shapes, ruled):
    rows, expected = [HEADER], []
    for number, (height, filled) in enumerate(shapes):
        name = [f"Prodi{'ABCDEF'[number]}"] * height
        fees = {column: f"Rp{number}.{ord(column[0]):03}" for column in HEADER[1:] if column[0] in filled}
        rows.append(["\n".join(name), fees.get("Pagi", ""), fees.get("Sore", "")])
        expected.append("; ".join(map(": ".join, [("Prodi", " ".join(name)), *fees.items()])) + ".")
    assert pdf_lines(rows, ruled=ruled) == expected


def test_merged_stacked_and_cut_rows_of_a_grid_are_made_whole():
    first = [
        HEADER,
        ["Hukum", "Rp1.000", "Rp2.000"],
        ["Sastra", None, "Rp3.000"],
        ["Gizi\nTari", "Rp4.000\nRp5.000", "Rp6.000\nRp7.000"],
        ["Informatika", "Rp8.000", ""],
    ]
    assert pdf_lines(first, [["Internasional", "", ""], ["Musik", "Rp9.000", ""]])[1:] == [
        "Prodi: Sastra; Pagi: Rp1.000; Sore: Rp3.000.",
        "Prodi: Gizi; Pagi: Rp4.000; Sore: Rp6.000.",
        "Prodi: Tari; Pagi: Rp5.000; Sore: Rp7.000.",
        "Prodi: Informatika Internasional; Pagi: Rp8.000.",
        "Prodi: Musik; Pagi: Rp9.000.",
    ]


def test_another_table_with_the_same_columns_does_not_take_the_last_ones_header():
    fees, dates = [["Layanan", "Tarif"], ["Toga", "Rp9.000"]], [["Daftar", "1 Mei 2027"], ["Ujian", "5 Mei 2027"]]
    assert pdf_lines(fees, dates) == ["Layanan: Toga; Tarif: Rp9.000.", "Daftar: 1 Mei 2027.", "Ujian: 5 Mei 2027."]


def text_at(height, text):
    return b"\nBT /F1 11 Tf 45 %d Td (%s) Tj ET\n" % (height, text.encode())


@pytest.mark.parametrize(
    ("above", "rows", "last"),
    [
        ("Pedoman 2", [["Hukum", "Rp9.000"]], "Prodi: Hukum; UKT: Rp9.000."),
        ("Tabel 2. Uang pangkal", [["Hukum", "Rp9.000"]], "Hukum: Rp9.000."),
        ("Pedoman 2", [["Prodi", "SPI 2027"], ["Hukum", "Rp9.000"]], "Hukum: Rp9.000."),
    ],
)
def test_header_is_carried_past_a_running_head_but_not_past_a_caption_or_another_header(above, rows, last):
    first = text_at(820, "Pedoman 1") + table_page([["Prodi", "UKT"], ["Gizi", "Rp3.000"]], ruled=True)
    text = read_pdf(pdf_file([first, text_at(820, above) + table_page(rows, ruled=True)])).text
    assert text.splitlines()[-1] == last


def test_row_with_no_fee_at_the_top_of_a_page_is_not_the_end_of_a_short_name():
    lines = pdf_lines([["Prodi", "UKT"], ["Gizi", "Rp3.000"]], [["Kelas Sore", ""], ["Gizi", "Rp9.000"]])
    assert lines[0] == "Prodi: Gizi; UKT: Rp3.000."


def test_numbered_clauses_with_amounts_are_no_table():
    clauses = [["(1)", "Denda keterlambatan Rp1.000."], ["(2)", "Denda kehilangan Rp2.000."]]
    assert pdf_lines(clauses, ruled=False) == [" ".join(clause) for clause in clauses]


def test_header_of_two_tiers_in_a_word_table_names_each_fee():
    document, content = docx.Document(), io.BytesIO()
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Prodi"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "UKT"
    for cell, text in zip(
        [*table.rows[1].cells[1:], *table.rows[2].cells], "Pagi Sore Gizi Rp3 Rp4".split(), strict=True
    ):
        cell.text = text
    document.save(content)
    assert read_word(File("a.docx", content.getvalue())).text == "Prodi: Gizi; UKT Pagi: Rp3; UKT Sore: Rp4."


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([["Legalisasi", "Gratis"], ["Wisuda", "Rp750.000"]], "Wisuda: Rp750.000."),
        ([["Hari", ":", "Senin"], ["Tanggal", ":", "5 Mei"]], "Tanggal: 5 Mei."),
        ([["Hukum", "40", "20"], ["Gizi", "30", "10"]], "Gizi | 30 | 10."),
        ([["Prodi", "2026", "2027"], ["Gizi", "", "Rp3.000"]], "Prodi: Gizi; 2027: Rp3.000."),
        ([["Legalisasi", "Tanpa biaya"], ["KTM", "Rp50.000"]], "KTM: Rp50.000."),
        ([["Wisuda", "12 Maret 2027", "Aula"], ["Sidang", "1 Mei 2027", "Rp9.000"]], "Sidang | 1 Mei 2027 | Rp9.000."),
        ([["Hukum", "Pagi", "5 juta"], ["Gizi", "Pagi", "Rp7.000"]], "Gizi | Pagi | Rp7.000."),
        ([["Hukum", "Pagi", "-"], ["Gizi", "Pagi", "Rp7.000"]], "Gizi | Pagi | Rp7.000."),
        ([["Hukum", "Rp1", "Rp2", "Rp3"], ["Gizi", "Rp5", "Rp5", "Rp7"]], "Gizi | Rp5 | Rp5 | Rp7."),
    ],
)
def test_first_row_names_the_columns_only_if_it_is_no_data(rows, last):
    assert Table.of(rows).lines()[-1] == last


def word_table(rows):
    document = docx.Document()
    for row, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for column, text in enumerate(texts):
            if text is None:
                row.cells[column - 1].merge(row.cells[column])
            else:
                row.cells[column].text = text
    return read_word(word_file(document)).text.splitlines()


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            [["(1)", "Peserta wajib:", None], ["", "a.", "hadir; dan"], ["(2)", "Izin diberikan dekan.", None]],
            ["(1) Peserta wajib:", "  a. hadir; dan", "(2) Izin diberikan dekan."],
        ),
        ([["Menimbang", ":", "a.", "bahwa perlu;"]], ["Menimbang : a. bahwa perlu;"]),
        ([["1.", "Toga", "Rp9.000"], ["2.", "Map", "Rp2.000"]], ["1. | Toga | Rp9.000.", "2. | Map | Rp2.000."]),
    ],
)
def test_word_table_that_only_lines_up_clauses_is_read_as_clauses(rows, expected):
    assert word_table(rows) == expected


def test_service_standard_is_read_as_labels_and_values_with_its_steps_apart():
    rows = [["No", "Komponen", "Uraian"], ["1", "Alur", "1. Ke meja 3\n2. Bayar"], ["2", "Tarif", "Rp9.000"]]
    assert word_table(rows) == ["Alur: 1. Ke meja 3, 2. Bayar.", "Tarif: Rp9.000."]


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([["Masa kerja", "Cuti"], ["1-5 tahun", "12 hari"]], "Masa kerja: 1-5 tahun; Cuti: 12 hari."),
        ([["Layanan", "Toga"], ["Tempat", "Koperasi"], ["Lama", "2 hari"]], "Lama: 2 hari."),
    ],
)
def test_bold_row_names_two_columns_of_figures(rows, last):
    assert Table.of(rows, bold=1).lines()[-1] == last
