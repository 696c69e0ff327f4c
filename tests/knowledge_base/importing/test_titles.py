"""An entry's title through import, export and undo."""

import io
import json
from dataclasses import replace

import openpyxl
import pytest

from knowledge_base.content.editing import editing
from knowledge_base.content.history import items_of, undo
from knowledge_base.content.search import SearchTerms
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind
from knowledge_base.records import Entry
from knowledge_base.storage import tables
from tests.support.importing import Base

FEE = Entry(id="ukt", phrasings=("ukt brp?", "SPP?"), answer="Rp3", given_title="Besaran UKT")


@pytest.fixture
def base(database):
    return Base(database)


def titles(entries):
    return [entry.given_title for entry in entries]


def kinds(notices):
    return [notice.kind for notice in notices]


def retyped(file, old, new):
    return File(file.name, file.content.replace(old.encode(), new.encode()))


@pytest.mark.parametrize("header", ["judul", "Title", " JUDUL ", "Judul Tombol", "Judul/Title"])
def test_a_title_on_one_row_names_the_whole_entry(base, header):
    plan = base.load(f"{header},q,a / Besaran  UKT,UKT?,Rp3 / ,SPP?,Rp3 / -,Kantin?,Gedung C")
    assert [(one.given_title, one.phrasings) for one in plan.added] == [
        ("Besaran UKT", ("UKT?", "SPP?")),
        ("", ("Kantin?",)),
    ]


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("Keuangan,UKT?,Rp3 / keuangan,Denda?,Rp1", Kind.SHARED_TITLE),
        ("UKT,UKT?,Rp3 / SPP,SPP?,Rp3", Kind.TWO_TITLES),
        (f"{'Ringkasan ' * 9},UKT?,Rp3", Kind.NOT_A_TITLE),
        ("biaya_ukt,UKT?,Rp3", Kind.NOT_A_TITLE),
    ],
)
def test_a_column_that_holds_no_titles_changes_nothing_but_a_note(base, rows, note):
    plan, without = base.plan(f"judul,q,a / {rows}"), base.plan(f"catatan,q,a / {rows}")
    assert (plan.added, plan.refused, kinds(plan.notes)) == (without.added, (), [note])


@pytest.mark.parametrize("header", ["Pertanyaan/Judul", "Title Question"])
def test_a_question_column_that_mentions_a_title_still_holds_the_questions(base, header):
    (entry,) = base.plan(f"{header},jawaban / UKT?,Rp3").added
    assert (entry.phrasings, entry.given_title) == (("UKT?",), "")


def test_json_titles_are_read_where_they_are_text(base):
    items = [{"title": title, "q": f"Soal {n}?", "a": f"Rp{n}"} for n, title in enumerate(["UKT", {"en": "Fee"}, None])]
    assert titles(base.load(File("a.json", json.dumps(items).encode())).added) == ["UKT", "", ""]


def test_a_fee_changed_only_on_the_titled_row_is_still_noticed(base):
    base.load("no,judul,q,a / 1,UKT,UKT?,Rp3 / 1,,SPP?,Rp3")
    assert kinds(base.plan("no,judul,q,a / 1,UKT,UKT?,Rp4 / 1,,SPP?,Rp3").refused) == [Kind.HALF_EDITED]


def test_a_file_changes_its_own_titles_but_does_not_undo_an_editors(base):
    def title_after(stated):
        base.load(f"id,judul,q,a / ukt,{stated},UKT?,Rp3")
        return base["ukt"].given_title

    assert [title_after(stated) for stated in ("UKT", "", "Biaya")] == ["UKT", "", "Biaya"]
    base.edit("ukt", given_title="Besaran UKT")
    assert kinds(base.plan("id,judul,q,a / ukt,Biaya,UKT?,Rp3").notes) == [Kind.KEPT_TITLE]
    assert [title_after(stated) for stated in ("Biaya", "", "Tarif", "")] == ["Besaran UKT", "Besaran UKT", "Tarif", ""]


def test_an_export_of_the_first_release_keeps_the_title(base):
    base.put(FEE)
    base.load("id,kategori,pertanyaan,jawaban / ukt,,ukt brp?,Rp4 / ukt,,SPP?,Rp4")
    assert base["ukt"] == replace(FEE, answer="Rp4")


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.xlsx"])
def test_an_export_from_before_a_title_was_given_keeps_it(base, name):
    base.put(replace(FEE, given_title=""))
    file = base.export(name)
    base.put(FEE)
    assert not base.load(file).changed


def test_a_title_edited_in_an_export_merges_with_other_edits_and_conflicts_with_another_title(base):
    base.put(FEE)
    file = base.export()
    base.edit("ukt", answer="Rp4")
    base.load(retyped(file, "Besaran UKT", "Tarif UKT"))
    assert base["ukt"] == replace(FEE, answer="Rp4", given_title="Tarif UKT")
    assert kinds(base.plan(retyped(file, "Besaran UKT", "Biaya UKT")).unsettled) == [Kind.CONFLICT]
    base.load(retyped(base.export(), "Tarif UKT", ""))
    assert base["ukt"].title == "ukt brp?"


def test_titles_can_be_filled_into_any_xlsx_export_and_outlast_their_row(base):
    def edited(change):
        workbook, content = openpyxl.load_workbook(io.BytesIO(base.export("a.xlsx").content)), io.BytesIO()
        change(workbook.active)
        workbook.save(content)
        return File("a.xlsx", content.getvalue())

    base.put(replace(FEE, given_title=""))
    base.load(edited(lambda sheet: sheet.cell(2, [cell.value for cell in sheet[1]].index("judul") + 1, FEE.title)))
    assert base["ukt"] == FEE
    base.load(edited(lambda sheet: sheet.delete_rows(2)))
    assert base["ukt"] == replace(FEE, phrasings=("SPP?",))


def test_undoing_a_change_from_before_there_were_titles_keeps_the_title(base, database):
    base.put(replace(FEE, given_title="", answer="Rp2"))
    base.edit("ukt", answer="Rp3")
    with database.write() as transaction:
        for row in transaction.execute(tables.change_items.select()).all():
            sides = {"before": row.before, "after": row.after}
            old = {side: one and {k: v for k, v in one.items() if k != "given_title"} for side, one in sides.items()}
            transaction.execute(tables.change_items.update().filter_by(revision=row.revision).values(old))
    base.put(FEE)
    for revision, expected in [(2, FEE.title), (3, "")]:
        with editing(database, author="editor", summary="Urungkan") as edit:
            undo(edit, items_of(edit.transaction, revision))
        assert base["ukt"] == replace(FEE, answer="Rp2", given_title=expected)


def test_search_finds_a_title():
    assert SearchTerms.parse("besaran").matches(FEE)
