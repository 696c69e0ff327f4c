from dataclasses import replace
from datetime import date

import pytest

from knowledge_base.content.editing import editing
from knowledge_base.content.editions import quotable
from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.formats.notices import Kind, Refused
from knowledge_base.importing.articles import apply_articles, plan_articles
from knowledge_base.records import Status
from tests.support.documents import pdf_file, text_file


def add(database, **texts):
    reading = read_articles([text_file(f"{name}.txt", text) for name, text in texts.items()])
    with database.read() as transaction:
        plan = plan_articles(transaction, reading)
    apply_articles(database, plan, author="test")
    return plan


def test_only_what_changed_is_written_and_it_keeps_what_staff_set(database):
    first, _ = add(database, ukt="UKT Rp3 juta.", kantin="Di gedung C.").added
    edited = replace(first, category="Biaya", valid_until=date(2027, 7, 1), status=Status.RETIRED)
    with editing(database, author="editor", summary="Ubah artikel") as edit:
        edit.put(ARTICLES, [edited])
    assert add(database, ukt="UKT Rp4 juta.", kantin="Di gedung C.").written == (replace(edited, text="UKT Rp4 juta."),)


def test_unrelated_document_with_a_known_name_does_not_replace_it(database):
    def document(title, word):
        return f"{title}\n" + " ".join(f"{word}{number}" for number in range(30))

    add(database, panduan=document("Panduan PMB 2026", "daftar"))
    assert len(add(database, panduan=document("Panduan PMB 2027", "daftar")).changed) == 1
    with pytest.raises(Refused, match="unrelated article"):
        add(database, panduan=document("Panduan Perpustakaan", "pinjam"))
    assert take_snapshot(database).articles[0].title == "Panduan PMB 2027"


FEES = "Uang kuliah sebesar Rp{} dibayar tiap semester melalui bank mitra sebelum mengisi kartu rencana studi."


def live(database):
    return [article.id for article in take_snapshot(database).articles if article.status is Status.LIVE]


@pytest.mark.parametrize("name", ["UKT_revisi2", "ukt (1)", "ukt-final-v2"])
def test_new_edition_under_a_versions_name_retires_the_old_one(database, name):
    add(database, ukt=FEES.format(3))
    assert [note.kind for note in add(database, **{name: FEES.format(4)}).notes] == [Kind.NEW_EDITION]
    assert live(database) == [f"{name}.txt"]
    assert add(database, **{name: FEES.format(4)}).written == ()


def test_revision_is_not_retired_by_the_first_version_that_is_added_after_it(database):
    add(database, ukt_revisi=FEES.format(4))
    assert [note.kind for note in add(database, ukt=FEES.format(3)).notes if "id" in note.values] == [Kind.OLD_EDITION]
    assert [one.id for one in quotable(take_snapshot(database).articles, date(2027, 1, 2))] == ["ukt_revisi.txt"]


@pytest.mark.parametrize(
    ("first", "second", "kind", "about"),
    [
        ("ukt2024", "ukt2025", Kind.OLD_EDITION, "ukt2024.txt"),
        ("ukt2025", "ukt2024", Kind.OLD_EDITION, "ukt2024.txt"),
        ("ukt2025", "ukt2099", Kind.NEXT_EDITION, "ukt2099.txt"),
        ("ukt_hukum", "ukt_teknik", Kind.LOOKS_ALIKE, "ukt_teknik.txt"),
    ],
)
def test_staff_are_told_of_a_pair_of_editions(database, first, second, kind, about):
    add(database, **{first: FEES.format(3)}, kantin="Kantin ada di gedung C dan buka tiap hari kerja sampai sore.")
    (note,) = add(database, **{second: FEES.format(4)}).notes
    assert (note.kind, note.place.file) == (kind, about)


def test_title_is_asked_for_and_outlasts_adding_the_file_again(loket, tmp_path):
    (path := tmp_path / "doc (13).pdf").write_bytes(pdf_file([["Toga dikembalikan dalam tiga hari."]]).content)
    assert "--title" in loket("articles", "add", path, "--dry-run").stdout
    loket("articles", "add", path, "--title", "Aturan Toga")
    assert "1 unchanged" in loket("articles", "add", path).stdout
    assert loket("articles", "list").stdout.endswith("\tAturan Toga\n")
