from datetime import date
from pathlib import Path

import pytest

from knowledge_base.formats import limits
from knowledge_base.formats.dates import as_date
from knowledge_base.formats.entries.reading import read_entries
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Language
from knowledge_base.records import Status
from tests.support.documents import ods_file, text_file, xlsx_file, zip_file

FEE = "Rp3.000.000, per semester."
BASE = [(("Berapa UKT?", "Ongkos studi?"), FEE), (("Di mana kantin?",), "Gedung C.")]
LONG = [["Pertanyaan", "Jawaban"], ["Berapa UKT?", FEE], ["Ongkos studi?", FEE], ["Di mana kantin?", "Gedung C."]]


def csv(text):
    return read_entries([text_file("faq.csv", text)])


def pairs(reading):
    assert reading.refused == ()
    return [(entry.phrasings, entry.answer) for entry in reading.entries]


def kinds(notices):
    return [notice.kind for notice in notices]


@pytest.mark.parametrize(
    "text",
    [
        f"PERTANYAAN;JAWABAN\nBerapa UKT?;{FEE}\nOngkos studi?;{FEE}\nDi mana kantin?;Gedung C.",
        f"sep=;\r\nFAQ, 2027;;\r\n\r\nQuestion;Answer;;\r\nBerapa UKT? | Ongkos studi?;{FEE};;\r\n;;\r\n"
        "Di mana kantin?;Gedung C.;;",
        f"No\tTanya\tJawab\n1\tBerapa UKT?\t{FEE}\n\tOngkos studi?\t\n2\tDi mana kantin?\tGedung C.\n3\t\t",
        f"No.;pertanyaan;jawaban\n1;Berapa UKT?;{FEE}\n1;Ongkos studi?;\n2;Di mana kantin?;Gedung C.",
        f'q,a\n"1. Berapa UKT?\n2. Ongkos studi?","{FEE}"\nq,a\nDi mana kantin?,Gedung C.',
        f'q,a\nBerapa UKT?; Ongkos studi?, "{FEE}"\nDi mana kantin?,Gedung C.',
        f"No;Topik;Respon;Pertanyaan 1;Pertanyaan 2;Pertanyaan 3\n1;ukt;{FEE};Berapa UKT?;;Ongkos studi?\n"
        "2;kantin;Gedung C.;Di mana kantin?",
        f"topik;respon;1;2\nukt;{FEE};Berapa UKT?;Ongkos studi?\nkantin;Gedung C.;Di mana kantin?;",
        f"intent;pattern;response\nukt;Berapa UKT?;{FEE}\nukt;Ongkos studi?;\nukt;Berapa UKT?;{FEE}\n"
        "kantin;Di mana kantin?;Gedung C.",
        f'Berapa UKT?,"{FEE}"\nOngkos studi?,"{FEE}"\nDi mana kantin?,Gedung C.',
    ],
    ids="semicolons title blanks numbers lines list wide digits tags dialogflow".split(),
)
def test_every_layout_gives_the_same_entries(text):
    assert pairs(csv(text)) == BASE


def test_workbooks_give_the_same_entries():
    def merge(workbook):
        workbook["Biaya"].merge_cells("A1:B1")
        workbook["Biaya"].merge_cells("A4:B4")
        workbook["Biaya"].merge_cells("B5:B6")
        workbook["Lama"].sheet_state = "hidden"

    sheets = {
        "Sampul": [["FAQ 2027"]],
        "Biaya": [["Daftar pertanyaan"], [], LONG[0], ["A. KEUANGAN"], *LONG[1:3]],
        "Lama": [LONG[0], ["Berapa UKT?", "Rp1."]],
        "Umum": [[None, *LONG[0]], [None, *LONG[3]]],
    }
    reading = read_entries([xlsx_file(sheets, merge)])
    assert pairs(reading) == BASE
    assert kinds(reading.skipped) == [Kind.HIDDEN, Kind.NO_HEADER, Kind.NOT_QA]
    assert pairs(read_entries([ods_file([*LONG[:2], ["Ongkos studi?", None], LONG[3]])])) == BASE
    assert pairs(read_entries([Path(__file__).with_name("merged.xls")])) == BASE


def test_cells_keep_their_numbers_dates_and_links():
    def link(workbook):
        workbook["FAQ"]["C2"].hyperlink = "https://example.org/f"

    rows = [["id", "question", "answer", "Berlaku sampai"], [7, "Formulir?", "Di sini", date(2027, 3, 4)]]
    (entry,) = read_entries([xlsx_file({"FAQ": rows}, link)]).entries
    assert (entry.id, entry.answer) == ("7", "Di sini (https://example.org/f)")
    assert entry.stated == {"valid_until": date(2027, 3, 4)}


def test_blank_answer_is_the_one_above_only_with_evidence():
    head = "q;a\nBiaya pendaftaran?;Rp250.000\n"
    assert pairs(csv(head + "Bayar daftar berapa?;")) == [(("Biaya pendaftaran?", "Bayar daftar berapa?"), "Rp250.000")]
    doubtful = csv(head + "Biaya wisuda?;")
    assert pairs(doubtful) == [(("Biaya pendaftaran?",), "Rp250.000"), (("Biaya wisuda?",), "")]
    assert kinds(doubtful.notes) == [Kind.DOUBTFUL_BLANK]
    assert len(pairs(csv(head + "Ongkos formulir?;\nKantin?;Gedung C\nTempat makan?;"))) == 2


def test_row_number_is_no_id_and_a_tag_over_several_answers_is_a_category():
    reading = csv("No;tag;q;a\n1;Biaya;UKT?;A\n2;Biaya;Wisuda?;B\n3;Umum;Kantin?;C")
    assert [(one.name, one.stated["category"]) for one in reading.entries] == [
        ("", "Biaya"),
        ("", "Biaya"),
        ("", "Umum"),
    ]


@pytest.mark.parametrize(
    "text",
    ["4/8/2027", "04-08-27", "4 Agustus 2027", "Rabu, 4 agt. 2027", "2027-08-04T10:00:00+07:00", "August 4, 2027"],
)
def test_dates_are_read_day_first(text):
    assert as_date(text) == date(2027, 8, 4)


def test_each_faulty_row_is_named_with_its_cause_in_both_languages():
    rows = ["a,P?,X,,", "a,Q?,Y,,", "b,R?,Z,08/17/2027,", ",,Yatim,,", "c,S?,Satu,,,dua", "d,T?,#N/A,,", "e,U?,V,,hm"]
    refused = csv("\n".join(["id,q,a,berlaku_sampai,status", *rows])).refused
    assert {notice.place.position: notice.kind for notice in refused} == {
        3: Kind.TWO_ANSWERS,
        4: Kind.BAD_DATE,
        5: Kind.NO_QUESTION,
        6: Kind.EXTRA_CELLS,
        7: Kind.CELL_ERROR,
        8: Kind.BAD_STATUS,
    }
    assert "faq.csv, baris 3: id a punya dua jawaban (lihat faq.csv, baris 2)." in [
        notice.worded(Language.INDONESIAN) for notice in refused
    ]


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        (text_file("a.csv", "Keluhan,Solusi\nLupa sandi,Hubungi admin"), Kind.NO_HEADER),
        (text_file("a.csv", "pertanyaan,jawaban,answer\nP?,Satu,One"), Kind.TWO_COLUMNS),
        (text_file("a.csv", "pertanyaan,jawaban,jawaban\nP?,Lama,Baru"), Kind.TWO_COLUMNS),
        (text_file("a.csv", "pertanyaan,jawaban\n"), Kind.NO_ENTRIES),
        (text_file("a.xlsx", "not a workbook"), Kind.DAMAGED),
        (text_file("a.zip", "not a zip"), Kind.DAMAGED),
        (text_file("a.png", "PNG"), Kind.WRONG_TYPE),
        (text_file("a.json", "[" * 100_000), Kind.TOO_DEEP),
        (text_file("a.csv", "q,a\nP?," + "x" * 30_001), Kind.TOO_LONG),
    ],
)
def test_ambiguous_or_damaged_file_is_refused_with_its_cause(file, kind):
    assert kinds(read_entries([file]).refused) == [kind]


def test_files_past_a_limit_are_refused(monkeypatch, tmp_path):
    def corner(workbook):
        workbook["FAQ"]["XFD1048576"] = "x"

    assert kinds(read_entries([xlsx_file({"FAQ": LONG}, corner)]).refused)[0] in (Kind.TOO_COSTLY, Kind.TOO_MANY_CELLS)
    for name in ("ROWS", "FILE_BYTES", "UNPACKED_BYTES"):
        monkeypatch.setattr(limits, name, 1000)
    (tmp_path / "big.csv").write_text("x" * 1001)
    sources = [tmp_path / "big.csv", zip_file("a.xlsx", {"a": "x" * 1001})]
    assert kinds(read_entries(sources).refused) == [Kind.TOO_LARGE, Kind.UNPACKS_TOO_LARGE]
    monkeypatch.setattr(limits, "ROWS", 3)
    assert kinds(read_entries([File("a.csv", b"q,a\n" + b"P,J\n" * 4)]).refused) == [Kind.TOO_MANY_ROWS]


def test_names_that_differ_only_in_case_are_one():
    reading = csv("id,kategori,q,a\nukt,Biaya,UKT?,A\nUKT,biaya,SPP?,A\nwisuda,BIAYA,Wisuda?,B")
    assert [(one.id, one.stated["category"]) for one in reading.entries] == [("ukt", "Biaya"), ("wisuda", "Biaya")]


@pytest.mark.parametrize(
    "text",
    [
        "q;a\nUKT S1 Teknik Sipil?;Rp5\nUKT S2 Teknik Sipil?;",
        "q;a\nUKT Teknik Sipil?;Rp5\nUKT Teknik Mesin?;",
        "q;a\nUKT gelombang 1?;Rp5\nUKT gelombang 2?;\nKantin?;C\nKantin di mana?;",
        "No;q;a\n1;Kantin?;C\n2;UKT?;Rp5\n;Asrama?;",
        "No;q;a\n1;Kantin?;C\n;Tempat makan?;\n2;UKT?;Rp5\n;;\n;Kepala BAAK;",
        "q;a\nUKT?;Rp5\nAsrama?;\nKantin?;C\nParkir?;\nCuti?;D\nToga?;\nLibur?;E\nWifi?;",
        "q;a\nUKT?;Rp5\nBerapa UKT?;-",
    ],
    ids="degree subject wave appended signature half-answered dash".split(),
)
def test_unanswered_question_does_not_take_the_fee_above(text):
    assert [len(phrasings) for phrasings, answer in pairs(csv(text)) if answer == "Rp5"] == [1]


def test_ditto_is_the_answer_above_and_a_placeholder_is_none():
    reading = csv("q;a\nWisuda?;Rp5\nToga?;s.d.a.\nIjazah?;Idem\nAsrama?;TBD")
    assert pairs(reading) == [(("Wisuda?", "Toga?", "Ijazah?"), "Rp5"), (("Asrama?",), "")]


@pytest.mark.parametrize("header", ["Jawaban 2026;Jawaban 2027", "Jawaban;Jawaban Revisi"])
def test_old_and_new_answer_columns_are_refused(header):
    assert kinds(csv(f"Pertanyaan;{header}\nUKT?;Rp3;Rp4").refused) == [Kind.TWO_COLUMNS]


def test_number_that_excel_has_shortened_is_refused():
    assert kinds(csv("q;a\nRekening?;1,23457E+15").refused) == [Kind.UNCLEAR_NUMBER]


@pytest.mark.parametrize(
    "header",
    [
        "Pertanyaan Mahasiswa,Jawaban Petugas,Tanggal Jawaban",
        "Isi Pertanyaan,Jawaban / Solusi,Jawaban Lama",
        "Pertanyaan yang Sering Diajukan,Tanggapan dari BAAK,Pertanyaan Dari",
        "Student Question,Official Answer,Answer Date",
        "Pertanyaan,Jawaban,Jawaban Dosen",
    ],
)
def test_header_may_be_worded_as_an_office_words_it(header):
    assert pairs(csv(f"{header}\nDi mana kantin?,Gedung C.,lain")) == BASE[1:]


@pytest.mark.parametrize(
    "names",
    [
        ["Solusi", "Ket."],
        ["Jawaban Dosen", "Jawaban Petugas"],
        ["Tanggapan Internal", "Solusi"],
        ["Jawaban Mahasiswa", "Kunci"],
        ["Jawaban Draf", "Ket."],
    ],
)
def test_refused_header_is_told_what_it_lacks_and_what_it_has(names):
    rows = [["Daftar Pertanyaan"], ["No", "Pertanyaan", *names], ["1", "Di mana kantin?", "Gedung C.", "x"]]
    for file in (xlsx_file({"FAQ": rows}), text_file("faq.csv", "\n".join(map(";".join, rows)))):
        (refusal,) = read_entries([file]).refused
        assert f'Missing: "jawaban". Seen: "No", "Pertanyaan", "{names[0]}", "{names[1]}".' in refusal.worded()


@pytest.mark.parametrize(
    "block",
    [
        [[None, "Purwokerto, 2 Januari 2027"], [None, "Kepala BAAK"], [], [None, "NIP 1970"]],
        [["Mengetahui,", "Kota Baru, ..... 2027"], ["Wakil Rektor I", "Kepala BAAK"]],
        [["Catatan: biaya dapat berubah."]],
    ],
)
def test_closing_block_is_skipped_and_each_of_its_rows_is_named(block):
    reading = read_entries([xlsx_file({"FAQ": [*LONG, [], *block]})])
    assert (pairs(reading), kinds(reading.skipped)) == (BASE, [Kind.CLOSING] * sum(map(bool, block)))


@pytest.mark.parametrize(
    "rows",
    [
        [[], [None, "Buka pukul 8."]],
        [[], [None, "Senin, 4 Januari 2027"]],
        [[None, "Kepala BAAK"]],
        [[], ["tempat wisuda", "Purwokerto, 2 Mei 2027"]],
        [[], ["Catatan:"], ["jam buka", "Pukul 8."]],
        [[], ["Catatan:"], ["Kapan libur?"]],
        [[], ["Mengetahui,"], ["Kepala BAAK"], ["Syarat cuti", "Lunas UKT"]],
        [[], ["Mengetahui,", "Kepala BAAK"], ["Biaya wisuda", "Rp 500.000"]],
    ],
)
def test_question_or_answer_after_a_gap_is_no_closing_block(rows):
    assert Kind.CLOSING not in kinds(read_entries([xlsx_file({"FAQ": [*LONG, *rows]})]).skipped)


@pytest.mark.parametrize(
    "text",
    [
        "q,a\nBerapa UKT?|Ongkos studi?,{fee}\n\nFasilitas\nJawaban,Pertanyaan\nGedung C.,Di mana kantin?",
        "Respon,Contoh kalimat 1,Contoh kalimat 2\n{fee},Berapa UKT?,Ongkos studi?\nGedung C.,Di mana kantin?,",
        'kata kunci,jawaban\n"Berapa UKT?, Ongkos studi?",{fee}\nDi mana kantin?,Gedung C.',
        'q,keywords,a\nBerapa UKT?|Ongkos studi?,"ukt, spp",{fee}\nDi mana kantin?,makan,Gedung C.',
    ],
    ids=["second-header", "numbered-examples", "keywords-alone", "keywords-beside-questions"],
)
def test_other_layouts_give_the_same_entries(text):
    assert pairs(csv(text.format(fee=f'"{FEE}"'))) == BASE


def test_status_column_may_track_the_work():
    reading = csv("q,a,Status\nUKT?,Rp3,Selesai\nToga?,Rp1,Dalam proses")
    assert [entry.stated["status"] for entry in reading.entries] == [Status.LIVE, Status.DRAFT]


def test_stray_byte_in_utf8_is_refused_by_its_line():
    (refusal,) = read_entries([File("a.csv", "q,a\nUKT?,“Rp3”\n".encode() + b"Kopi?,Di kaf\xe9")]).refused
    assert (refusal.kind, refusal.place.position) == (Kind.STRAY_BYTE, 3)


def test_formula_gives_its_link_or_is_refused_and_is_never_blank():
    rows = [["No", "q", "a"], ["=ROW()", "Daftar?", '=HYPERLINK("https://x.id/daftar","Formulir")']]
    rows += [[2, "Daftar ulang?", "=C2"], [None, "=B2", "=C2"]]
    reading = read_entries([xlsx_file({"FAQ": rows})])
    assert [entry.answer for entry in reading.entries] == ["Formulir (https://x.id/daftar)"]
    assert [(one.kind, one.place.position) for one in reading.refused] == [(Kind.UNREAD_FORMULA, n) for n in (3, 4)]
