import io
import time
from datetime import date

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import RGBColor

from knowledge_base.formats.answers import clean_answer
from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind
from retrieval.structure.sections import Document, split_sections
from tests.support.documents import pdf_file, text_file, word_file

PAGE = """<html><head><title>Biaya - Kampus</title><meta name="description" content="Tentang biaya">
<meta property="article:published_time" content="2026-08-04T10:00:00Z"><meta property="article:section" content="PMB">
</head><body class="sidebar"><header>Logo</header><nav><a href="/">Beranda</a></nav><div class="main-menu">Profil</div>
<ul><li><a href="/a">Berita</a></li><li><a href="/b">Agenda</a></li><li><a href="/c">Galeri</a></li></ul>
<form><h1>Biaya kuliah</h1><div><div>Dibayar <b>tiap</b>
semester.</div><div>Lewat bank.</div></div><script>x()</script>
<table><tr><th>Prodi</th><th>Kelas</th><th>UKT</th></tr><tr><td rowspan=2>Hukum</td><td>Pagi</td><td>Rp3</td></tr>
<tr><td>Sore</td><td>Rp4</td></tr></table><ol><li><p>Isi</p></li><li>Bayar</li></ol>
<div class="accordion"><button data-bs-toggle="collapse">Bisa dicicil?</button><div hidden>Bisa, dua kali.</div></div>
<details><summary>Ada denda?</summary>Tidak.</details><button>Kirim</button></form><footer>Hak cipta</footer></body>"""


def only(file):
    reading = read_articles([file])
    assert reading.refused == ()
    (article,) = reading.articles
    return article


def lines(article):
    return list(filter(None, article.text.split("\n")))


def test_page_keeps_tables_divs_and_accordions_and_drops_menus():
    article = only(text_file("biaya.html", PAGE))
    assert (article.title, article.category, article.summary) == ("Biaya kuliah", "PMB", "Tentang biaya")
    assert (article.published, article.source) == (date(2026, 8, 4), "biaya.html")
    assert lines(article) == [
        "# Biaya kuliah",
        "Dibayar tiap semester.",
        "Lewat bank.",
        "Prodi: Hukum; Kelas: Pagi; UKT: Rp3.",
        "Prodi: Hukum; Kelas: Sore; UKT: Rp4.",
        "1. Isi",
        "2. Bayar",
        "###### Bisa dicicil?",
        "Bisa, dua kali.",
        "###### Ada denda?",
        "Tidak.",
    ]


def test_regulation_in_a_pdf_is_split_by_its_headings_and_pages():
    pages = [
        ["BAB I", "KETENTUAN UMUM", "Pasal 1", "Mahasiswa wajib mendaftar ulang menurut", "jadwal kampus.", "1"],
        ["BAB II", "CUTI", "Pasal 2", "Cuti paling lama dua semester.", "Pasal 1 ayat (2) tetap berlaku.", "- 2 -"],
        [],
    ]
    reading = read_articles([pdf_file(pages, Title="Peraturan Akademik")])
    (article,) = reading.articles
    passages = split_sections(Document(article.id, article.title, article.text))
    assert [(" > ".join(passage.headings), passage.page, " ".join(passage.text.split())) for passage in passages] == [
        ("BAB I KETENTUAN UMUM > Pasal 1", 1, "Mahasiswa wajib mendaftar ulang menurut jadwal kampus."),
        ("BAB II CUTI > Pasal 2", 2, "Cuti paling lama dua semester. Pasal 1 ayat (2) tetap berlaku."),
    ]
    assert article.title == "Peraturan Akademik"
    assert reading.notes == ()


@pytest.mark.parametrize(
    ("size", "leading", "second", "title"),
    [
        (26, 30, "Tirta 2026/2027", "Pedoman Akademik Tirta 2026/2027"),
        (26, 70, "Pendahuluan", "Pedoman Akademik"),
        (26, 30, "BAB I", "Pedoman Akademik"),
        (11, 14, "Pendahuluan", "Pedoman Akademik"),
    ],
)
def test_pdf_title_is_whole_where_it_wraps(size, leading, second, title):
    body = "/F1 11 Tf (Mahasiswa wajib mendaftar ulang pada awal setiap semester.) Tj"
    page = f"BT /F1 {size} Tf 50 800 Td (Pedoman Akademik) Tj 0 -{leading} Td ({second}) Tj 0 -40 Td {body} ET"
    assert only(pdf_file([page.encode()])).title == title


def test_word_document_keeps_headings_and_tables():
    document, content = docx.Document(), io.BytesIO()
    document.add_heading("Panduan", 0)
    document.add_heading("Biaya", 2)
    table = document.add_table(2, 2)
    for cell, text in zip([*table.rows[0].cells, *table.rows[1].cells], ["Prodi", "UKT", "Hukum", "Rp3"], strict=True):
        cell.text = text
    document.add_paragraph("Pasal 4")
    document.add_paragraph("Bawa KTP.", "List Bullet").add_run(" Dan KK.").font.strike = True
    document.save(content)
    article = only(File("panduan.docx", content.getvalue()))
    assert article.title == "Panduan"
    assert lines(article) == ["# Panduan", "## Biaya", "Prodi: Hukum; UKT: Rp3.", "##### Pasal 4", "• Bawa KTP."]


@pytest.mark.parametrize(
    "file",
    [
        text_file("a.md", '---\ntitle: "Cuti"\ntanggal: 4 Agustus 2026\nkategori: Studi\n---\nBoleh **dua** kali.'),
        text_file("a.csv", "Artikel kampus;;\nJudul;Isi;Tanggal;Kategori\nCuti;Boleh dua kali.;04/08/2026;Studi\n;;;"),
        text_file("a.jsonl", '{"title":"Cuti","text":"<p>Boleh dua kali.</p>","date":"2026-08-04","category":"Studi"}'),
    ],
)
def test_title_date_and_category_are_kept(file):
    one = only(file)
    assert (one.title, one.text, one.published, one.category) == ("Cuti", "Boleh dua kali.", date(2026, 8, 4), "Studi")


def test_folder_is_read_whole_and_other_files_are_named(tmp_path):
    (tmp_path / "2027").mkdir()
    for name in ("2027/jam_buka.txt", "foto.png", ".tersembunyi.txt"):
        (tmp_path / name).write_text("Buka pukul 8.")
    reading = read_articles([tmp_path])
    assert [(article.id, article.title) for article in reading.articles] == [("2027/jam_buka.txt", "jam buka")]
    assert [notice.place.file for notice in reading.skipped] == ["foto.png"]


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        (pdf_file([[], []]), Kind.NO_TEXT),
        (pdf_file([["Rahasia"]], password="x"), Kind.LOCKED),
        (text_file("a.pdf", "%PDF-1.4 terpotong"), Kind.DAMAGED),
        (text_file("a.docx", "bukan Word"), Kind.DAMAGED),
        (text_file("a.html", "<nav>Menu</nav>"), Kind.NO_TEXT),
        (text_file("a.html", "<p>Awal</p>" + "<div>" * 5000 + "Akhir"), Kind.TOO_DEEP),
        (text_file("a.csv", "nama,nim\nAni,1"), Kind.NO_TEXT_COLUMN),
    ],
)
def test_unreadable_document_is_refused_by_name(file, kind):
    (notice,) = read_articles([file]).refused
    assert (notice.place.file, notice.kind) == (file.name, kind)


def test_fee_that_a_style_strikes_out_is_dropped_from_pages_and_answers():
    html = '<p>Biaya <span style="text-decoration: line-through"><span>Rp1</span> lama</span> <span>Rp2</span>.</p>'
    assert only(text_file("a.html", html)).text == clean_answer(html) == "Biaya Rp2."


@pytest.mark.parametrize(
    "attribute",
    [
        "hidden",
        'style="DISPLAY: none"',
        'style="position:absolute;left:-9999px"',
        'style="font-size:0"',
        "class=d-none",
        "class=lama",
        "id=coret",
    ],
)
def test_hidden_text_of_a_page_is_left_out(attribute):
    sheet = "<style>/* x */ p.lama, .x {visibility:hidden} #coret {text-decoration: line-through}</style>"
    assert only(text_file("a.html", f"{sheet}<p>Biaya Rp2.</p><p {attribute}>Biaya Rp1.</p>")).text == "Biaya Rp2."


@pytest.mark.parametrize(
    "html",
    [
        '<a href="#dua">Tab</a><div id=dua hidden>Biaya Rp2.</div>',
        '<p>Berapa biayanya?</p><div style="display:none">Biaya Rp2.</div>',
        '<div class="d-none d-md-block">Biaya Rp2.</div>',
        "<style>@media print { .a {display:none} }</style><p class=a>Biaya Rp2.</p>",
        "<style>.a {display:none} .a.aktif {display:block}</style><p class=a>Biaya Rp2.</p>",
        '<div style="display:none"><h1>Tarif</h1><p>Biaya Rp2.</p></div>',
    ],
)
def test_text_that_a_click_or_a_wider_screen_shows_is_kept(html):
    assert "Biaya Rp2." in only(text_file("a.html", html)).text


@pytest.mark.parametrize("effect", ["strike", "double_strike", "hidden"])
def test_word_text_that_a_style_strikes_out_or_hides_is_left_out(effect):
    document = docx.Document()
    for name, kind in (("Huruf", WD_STYLE_TYPE.CHARACTER), ("Alinea", WD_STYLE_TYPE.PARAGRAPH)):
        setattr(document.styles.add_style(name, kind).font, effect, True)
        document.styles.add_style(f"{name} turunan", kind).base_style = document.styles[name]
    document.add_paragraph("Biaya Rp2.").add_run(" Dulu Rp1.", "Huruf turunan")
    setattr(document.add_paragraph("Dicabut.", "Alinea turunan").add_run("Tetap berlaku.").font, effect, False)
    document.add_paragraph().add_run("Draf.").font.color.rgb = RGBColor(255, 255, 255)
    assert lines(only(word_file(document))) == ["Biaya Rp2.", "Tetap berlaku."]


def test_cells_that_span_a_thousand_columns_are_read_at_once():
    start = time.process_time()
    cells = "".join(f"<td colspan=1000 rowspan=1000>sel{number}</td>" for number in range(800))
    assert "sel799" in only(text_file("a.html", f"<table><tr>{cells}</tr>{'<tr><td>b</td></tr>' * 200}</table>")).text
    assert time.process_time() - start < 1
