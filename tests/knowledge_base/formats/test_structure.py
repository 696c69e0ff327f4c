"""What a document's layout and wording say of its structure."""

import json
import re
from datetime import date
from importlib.util import find_spec

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_base.formats.articles.pdf import reading as pdf_reading
from knowledge_base.formats.articles.questions import question_pairs
from knowledge_base.formats.articles.reading import finished, read_articles
from knowledge_base.formats.notices import Kind
from tests.support.documents import pdf_file, printed, scanned, table_page, text_file, word_file

FULL = "Mahasiswa yang hendak mengambil cuti wajib mengajukan permohonan tertulis kepada dekan melalui"


def pdf(*pages, **metadata):
    file = pdf_file(pages, **metadata)
    return finished(pdf_reading.parse_pdf((file, {})).article, file).articles[0]


def typed(text, name="doc (3).txt"):
    return read_articles([text_file(name, text)]).articles[0]


def lines(article):
    return [line for line in re.split("[\n\f]", article.text) if line]


def test_paragraph_and_item_are_whole_across_lines_and_pages():
    first = ["(1) " + FULL, "ketua jurusan sebagaimana dimaksud pada ayat", "(2) dengan membawa:", "a. " + FULL]
    article = pdf(first, ["Bagian Akademik; dan", "b. salinan Undang-", "Undang."])
    assert article.text.split("\f") == [
        f"(1) {FULL} ketua jurusan sebagaimana dimaksud pada ayat (2) dengan membawa:\na. {FULL} Bagian Akademik; dan",
        "b. salinan Undang-Undang.",
    ]


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from([*FULL.split(), "KRS", "Rp5.000"]), min_size=1, max_size=25), max_size=5))
def test_no_word_of_a_list_is_lost_or_moved(items):
    texts = [f"{number}. Butir {' '.join(words)};" for number, words in enumerate([["awal"], *items], start=1)]
    wrapped = [line.strip() for text in texts for line in re.findall(r".{1,70}(?: |$)", text)]
    assert " ".join(lines(pdf(wrapped))) == " ".join(texts)


def test_headings_are_told_and_ranked_by_their_type():
    page = printed(760, "Layanan Akademik", size=16) + printed(730, "A. Cuti", bold=True) + printed(710, FULL + ".")
    page += printed(690, "1. Syarat", bold=True) + printed(670, "Bawa kartu mahasiswa.")
    page += printed(650, "Biaya: Rp5.000", bold=True) + printed(620, "B. Wisuda", bold=True) + printed(600, FULL + ".")
    assert [line for line in lines(pdf(page)) if line[0] == "#"] == [
        "## Layanan Akademik",
        "### A. Cuti",
        "#### 1. Syarat",
        "### B. Wisuda",
    ]


def test_bold_paragraph_of_a_word_file_or_a_page_is_a_heading():
    document = docx.Document()
    document.add_paragraph().add_run("Syarat cuti").bold = True
    document.add_paragraph("Bawa kartu.")
    (word,) = read_articles([word_file(document)]).articles
    assert lines(word) == lines(typed("<p><b>Syarat cuti</b></p><p>Bawa kartu.", "a.html"))
    assert lines(word) == ["## Syarat cuti", "Bawa kartu."]


def test_columns_are_read_one_after_the_other():
    left = [
        "Cuti diajukan kepada dekan melalui",
        "ketua jurusan dengan surat yang",
        "diketahui oleh wali dan",
        "dosen.",
    ]
    right = [
        "Wisuda diadakan dua kali setahun",
        "di aula kampus bagi lulusan yang",
        "sudah mendaftar pada",
        "waktunya.",
    ]
    assert lines(pdf(printed(700, *left) + printed(700, *right, left=300))) == [" ".join(left), " ".join(right)]


def test_white_invisible_slanting_and_struck_out_text_is_left_out():
    page = printed(760, "Biaya toga Rp200.000.") + b"50 757 m 170 757 l S 1 g" + printed(740, "Draf Rp1.")
    page += b"0 0 1 rg 40 695 300 20 re f 1 g" + printed(700, "Bayar di kasir.") + b"0 g"
    page += printed(660, "Dulu Rp2.") + b"49 663.5 m 101 663.5 l S q 3 Tr" + printed(640, "Tak tampak.") + b"Q"
    page += b" BT /F1 40 Tf 0.7 0.7 -0.7 0.7 100 300 Tm (SALINAN) Tj ET"
    assert lines(pdf(page)) == ["Biaya toga Rp200.000.", "Bayar di kasir."]


def test_running_footer_is_neither_text_nor_title():
    bodies = [["ATURAN ASRAMA", "Tamu melapor."], ["Pasal 2", "Lampu padam."], ["Pasal 3", "Kunci dibawa."]]
    article = pdf(*(printed(50, f"jdih.example | {n + 1}") + printed(780, *body) for n, body in enumerate(bodies)))
    assert (article.title, "jdih" in article.text, "Pasal 3" in article.text) == ("ATURAN ASRAMA", False, True)


def test_title_that_each_page_repeats_stays_once_and_a_counted_heading_is_no_page_number():
    pages = [
        ["JADWAL SELEKSI", f"Gelombang {number}", f"Ujian pada hari {day}."]
        for number, day in ((1, "Rabu"), (2, "Sabtu"))
    ]
    assert [line.lstrip("# ") for line in lines(pdf(*pages))] == [*pages[0], *pages[1][1:]]


def test_cells_that_nearly_touch_keep_their_columns():
    rows = [["Prodi", "Jenjang", "Kuota"], ["Teknologi Hasil Hutan", "S1", "40"], ["Gizi", "D3", "25"]]
    drawn = [
        printed(700 - 16 * n, cell, left=x)
        for n, row in enumerate(rows)
        for cell, x in zip(row, (50, 161, 260), strict=True)
    ]
    assert lines(pdf(b"".join(drawn)))[0] == "Prodi: Teknologi Hasil Hutan; Jenjang: S1; Kuota: 40."


def test_band_across_a_table_starts_each_row_under_it():
    rows = "<tr><th>No<th>Prodi<th>UKT<tr><td>(1)<td>(2)<td>(3)<tr><td colspan=3>Magister<tr><td>1<td>Gizi<td>Rp9.000"
    assert lines(typed(f"<table>{rows}</table>", "a.html")) == ["Magister; Prodi: Gizi; UKT: Rp9.000."]


REGULATION = """KEMENTERIAN PENDIDIKAN TINGGI
UNIVERSITAS TIRTA
Jalan Kenanga 5, Telepon 555123

PERATURAN REKTOR UNIVERSITAS TIRTA
NOMOR 4 TAHUN 2026
TENTANG
{}
DENGAN RAHMAT TUHAN YANG MAHA ESA
REKTOR UNIVERSITAS TIRTA,
Menimbang : a. bahwa cuti perlu diatur;
Mengingat : 1. Statuta Universitas Tirta;
MEMUTUSKAN:
Menetapkan : PERATURAN REKTOR TENTANG HAL ITU.

DAFTAR ISI
BAB I UMUM ........ 1
BAB II CUTI ........ 2

Pasal 1
Izin cuti akademik paling lama dua semester.

Ditetapkan di Tirta
pada tanggal 5 Maret 2026
Rektor,
ttd
NIP 000111
Tembusan:
1. Para dekan"""


@pytest.mark.parametrize(
    ("subject", "title"),
    [("IZIN CUTI DAN UKT", "Peraturan Rektor tentang Izin Cuti dan UKT"), ("PEDOMAN AKADEMIK", "Pedoman Akademik")],
)
def test_regulation_keeps_only_its_rules_and_is_titled_by_its_subject(subject, title):
    article = typed(REGULATION.format(subject))
    assert lines(article) == ["##### Pasal 1", "Izin cuti akademik paling lama dua semester."]
    assert (article.title, article.published) == (title, date(2026, 3, 5))
    assert article.summary == "Peraturan Rektor Nomor 4 Tahun 2026"


def test_regulations_number_is_whole_though_typed_with_spaces_at_its_slashes():
    text = REGULATION.format("CUTI").replace("4 TAHUN 2026", "104/UN7/ SK / 2026")
    assert typed(text).summary == "Peraturan Rektor Nomor 104/UN7/SK/2026"


@pytest.mark.parametrize(
    "text",
    [
        "Jadwal\nSenin, 5 April 2027\nSambutan Rektor\nSelasa, 6 April 2027\nKuliah umum",
        "Mengingat banyaknya peminat, loket buka lebih lama.\nMenetapkan: pukul 17.",
        "Pimpinan\nDekan: Nama Contoh\nNIP 000111",
    ],
)
def test_what_only_resembles_a_formality_stays(text):
    assert typed(text).text.replace("#", "").split() == text.split()


@pytest.mark.parametrize(
    ("opening", "stated", "title"),
    [
        (["UNIVERSITAS TIRTA", "", "Panduan Magang", "", "2026"], "Laporan Keuangan", "Panduan Magang 2026"),
        (["Nomor : 12/2026", "Perihal : Libur Semester"], "Microsoft Word - a.docx", "Libur Semester"),
        (["Toga dikembalikan dalam tiga hari."], "Aturan Toga", "Aturan Toga"),
    ],
)
def test_title_is_what_the_document_calls_itself(opening, stated, title):
    assert pdf([*opening, "", "Mahasiswa wajib membaca ini."], Title=stated).title == title


@pytest.mark.parametrize(
    "file",
    [
        text_file("a.txt", "Boleh menginap?\nTidak boleh\nBerapa dendanya?\nRp5.000\n\nKONTAK\nHubungi pengelola."),
        text_file("a.txt", "Tanya: Boleh menginap\nJawab: Tidak boleh\nT: Berapa dendanya?\nJ: Rp5.000"),
        text_file("a.md", "1. Boleh menginap?\n\n   Tidak boleh\n2. Berapa dendanya?\n\n   Rp5.000"),
        text_file("a.md", "Pertanyaan|Jawaban\n-|-\nBoleh menginap|Tidak boleh\nBerapa dendanya?|Rp5.000"),
        pdf_file([["Boleh menginap?", "Tidak boleh", "Berapa dendanya?"], ["Rp5.000"]]),
    ],
)
def test_each_question_keeps_its_own_answer(file):
    text = read_articles([file]).articles[0].text
    assert question_pairs(text) == [("Boleh menginap?", "Tidak boleh"), ("Berapa dendanya?", "Rp5.000")]


def test_checklist_is_no_list_of_questions_and_answers():
    assert question_pairs(typed("Periksa:\n- Sudah bayar?\n- Sudah foto?\n- Sudah daftar?\nLalu datanglah.").text) == []


def test_footnotes_links_and_nested_lists_read_as_plain_text():
    text = "Cuti dua kali.[^a] Isi [ini](https://example.org/f).\n\n1. Bawa:\n   - KTM\n\n[^a]: **Kecuali** sakit."
    assert lines(typed(text, "a.md")) == [
        "Cuti dua kali. (Kecuali sakit.) Isi ini (https://example.org/f).",
        "1. Bawa:",
        "  • KTM",
    ]
    assert lines(typed("<ol type=a start=2><li>KTM<li><p>KTP</ol>", "a.html")) == ["b. KTM", "c. KTP"]


def test_footnote_and_link_of_a_word_file_are_kept():
    document, space = docx.Document(), nsdecls("w", "r")
    notes = f'<w:footnotes {space}><w:footnote w:id="2"><w:p><w:r><w:t>Kecuali sakit.</w:t></w:r></w:p></w:footnote>'
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, f"{notes}</w:footnotes>".encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    id = document.part.relate_to("https://example.org/f", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    runs = '<w:r><w:t>Cuti dua kali.</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r>'
    link = f'<w:hyperlink r:id="{id}"><w:r><w:t>Formulir</w:t></w:r></w:hyperlink>'
    document.element.body[:0] = [parse_xml(f"<w:p {space}>{inside}</w:p>") for inside in (runs, link)]
    (article,) = read_articles([word_file(document)]).articles
    assert lines(article) == ["Cuti dua kali. (Kecuali sakit.)", "Formulir (https://example.org/f)"]


@pytest.mark.parametrize("turn", [b"0 1 -1 0 842 0", b"0 -1 1 0 -300 700"])
def test_table_that_is_printed_sideways_is_read_upright(turn):
    table = table_page([["Prodi", "UKT"], ["Gizi", "Rp3.000"]], ruled=True)
    assert lines(pdf(turn + b" cm " + table)) == ["Prodi: Gizi; UKT: Rp3.000."]


def test_record_of_a_service_is_written_field_by_field():
    record = {
        "nama_layanan": "Ganti KTM",
        "syarat": "Foto | KTP",
        "tarif": {"baru": "<p>Rp5.000</p>"},
        "kategori": "Kartu",
    }
    article = typed(json.dumps({"data": [record]}), "a.json")
    assert (article.title, article.category) == ("Ganti KTM", "Kartu")
    assert lines(article) == ["Syarat:", "• Foto", "• KTP", "Tarif baru: Rp5.000"]


def test_scan_without_ocr_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(pdf_reading, "find_spec", lambda name: None)
    (notice,) = read_articles([scanned(pdf_file([["Biaya toga Rp200.000."]]))]).refused
    assert "pip install '.[ocr]'" in notice.worded()


@pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the extra `ocr`")
def test_tilted_scan_is_read_with_its_table_and_marked():
    table = table_page([["Prodi", "Pagi", "Sore"], ["Gizi", "Rp1.500.000", "Rp2.750.000"]], ruled=True)
    page = table + printed(700, FULL, "kepala bagian.")
    reading = read_articles([scanned(pdf_file([page]), tilt=1)])
    assert lines(reading.articles[0]) == [
        "Prodi: Gizi; Pagi: Rp1.500.000; Sore: Rp2.750.000.",
        f"{FULL} kepala bagian.",
    ]
    assert reading.articles[0].is_scanned
    assert [note.kind for note in reading.notes] == [Kind.READ_BY_OCR]


def test_preamble_does_not_run_on_from_the_line_above_it():
    preamble = [FULL + " rektor,", "Menimbang : a. bahwa perlu;", "b. bahwa patut;", "MEMUTUSKAN:"]
    assert lines(pdf([*preamble, "Pasal 1", "Cuti diizinkan."]))[1:] == ["##### Pasal 1", "Cuti diizinkan."]


def test_annex_does_not_run_on_from_the_page_before_it():
    article = pdf([FULL], ["LAMPIRAN II", "Tarif toga ditetapkan setiap tahun."])
    assert article.text.split("\f")[1].startswith("## LAMPIRAN II")


@pytest.mark.parametrize("foreword", ["Kata Pengantar", "Sambutan Dekan"])
def test_chapter_is_no_part_of_a_foreword(foreword):
    first, second = (
        printed(760, heading, size=14, bold=True) + printed(730, FULL + ".") for heading in (foreword, "1. Cuti")
    )
    assert lines(pdf(first, second))[::2] == [f"## {foreword}", "## 1. Cuti"]


def test_foot_that_numbers_its_page_is_left_out_though_it_stands_once():
    assert lines(pdf(printed(700, FULL + ".") + printed(50, "Formulir F-12 | Halaman 2"))) == [FULL + "."]


def test_price_list_with_dotted_leaders_has_a_line_for_each_price():
    prices = [f"{name}{'.' * 140}Rp9.000" for name in ("Toga", "Map")]
    assert lines(pdf(prices)) == ["Toga: Rp9.000", "Map: Rp9.000"]
