from dataclasses import replace
from datetime import date

import pytest

from knowledge_base.content.editions import edition_pairs, quotable
from knowledge_base.records import Article, Status

TODAY = date(2027, 1, 10)
FEES = "Uang kuliah sebesar Rp{}.000 dibayar tiap semester melalui bank mitra sebelum mengisi kartu rencana studi."


def article(name, title="Tarif Kuliah", opening="", text=FEES, **fields):
    return Article(id=name, source=name, title=title, text=opening + text.format(len(name)), **fields)


def quoted(*articles, day=TODAY):
    ids = {one.id for one in quotable(articles, day)}
    assert ids == {one.id for one in quotable(articles[::-1], day)}
    return ids


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (article("ukt-2026.pdf"), article("ukt-2027.pdf")),
        (article("2025/ukt.pdf"), article("2026/ukt.pdf")),
        (article("doc (9).pdf", "Tarif Kuliah 2025/2026"), article("doc (1).pdf", "Tarif Kuliah T.A. 2026/2027")),
        (article("sk.pdf", opening="Tahun Akademik 2025/2026\n"), article("tarif.pdf", opening="Tahun 2026\n")),
        (article("a.pdf", published=date(2026, 2, 1)), article("b.pdf", published=date(2026, 9, 1))),
        (article("biaya-lama.docx"), article("biaya.pdf")),
        (article("a.pdf", "Pedoman Skripsi 2021", text="Naskah dijilid."), article("b.pdf", "Pedoman Skripsi 2026")),
        (article("SK_No_4_Tahun_2025.pdf", "Menimbang", "Tarif:\n"), article("SK_No_17_Tahun_2026.pdf")),
        (article("https://example.org/biaya-2025"), article("https://example.org/biaya-2026")),
    ],
)
def test_only_the_later_edition_is_quoted(old, new):
    assert quoted(old, new) == {new.id}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (article("ukt-hukum-2025.pdf"), article("ukt-teknik-2026.pdf")),
        (article("a.pdf", "Tarif Sarjana 2025"), article("b.pdf", "Tarif Magister 2026")),
        (article("a.pdf", "Tarif 2025"), article("b.pdf", "Tarif Kelas Malam 2026")),
        (article("a.pdf", "Tarif Gelombang 1 2025"), article("b.pdf", "Tarif Gelombang 2 2026")),
        (article("a.pdf", "Tarif Angkatan 2025"), article("b.pdf", "Tarif Angkatan 2026")),
        (article("2025.pdf", opening="Fakultas Hukum\n"), article("2026.pdf", opening="Fakultas Teknik\n")),
        (article("a.pdf"), article("b.pdf")),
    ],
)
def test_alike_documents_for_other_students_are_both_quoted_and_named(one, other):
    assert quoted(one, other) == {one.id, other.id}
    assert [pair.is_settled for pair in edition_pairs([one, other], TODAY)] == [False]


def test_next_years_edition_waits_for_its_year_or_for_the_day_that_staff_set():
    past, present, coming = (article(f"ukt {year}-{year + 1}.pdf") for year in (2025, 2026, 2027))
    assert quoted(past, present, coming) == {present.id}
    assert quoted(past, present, coming, day=date(2027, 7, 1)) == {coming.id}
    assert quoted(present, replace(coming, valid_from=TODAY)) == quoted(coming) == {coming.id}


def test_old_edition_returns_only_if_staff_say_so():
    old, new = article("ukt-2025.pdf"), article("ukt-2026.pdf")
    assert quoted(old, replace(new, valid_until=date(2026, 12, 31))) == set()
    assert quoted(old, replace(new, status=Status.RETIRED)) == {old.id}
    assert quoted(replace(old, stands_alone=True), new) == {old.id, new.id}


def test_rows_of_a_table_of_articles_are_no_editions():
    rows = [Article(id=f"berita-{year}", title=f"Wisuda Raya {year}", text=FEES) for year in (2025, 2026)]
    assert len(quoted(*rows)) == 2


def test_stored_title_that_names_nothing_is_cited_as_the_text_gives_it():
    opening = "Telepon 555123 PERATURAN REKTOR\nNOMOR 3 TAHUN 2026\nTENTANG\nUANG KULIAH\nMenimbang\n"
    (one,) = quotable([article("doc (2).pdf", "Menimbang", opening)], TODAY)
    assert one.title == "Peraturan Rektor tentang Uang Kuliah"
