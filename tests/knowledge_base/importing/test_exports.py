"""Export, edit, import: the editor's changes arrive, and everybody else's stay."""

import csv
import io
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowledge_base.backups import restoring
from knowledge_base.backups.making import back_up
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.formats.entries.writing import export_bytes
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Refused
from knowledge_base.records import Entry, Status
from tests.support.importing import Base

JULY = date(2027, 7, 31)
FEE = Entry(id="ukt", phrasings=("UKT?", "SPP?", "Uang kuliah?"), answer="Rp3", category="Biaya", valid_until=JULY)
CANTEEN = Entry(id="kantin", phrasings=("Kantin?", "Makan?"), answer="Gedung C", status=Status.DRAFT)
COLUMNS = {"answer": "jawaban", "category": "kategori", "valid_until": "berlaku_sampai", "status": "status"}


@pytest.fixture
def base(database):
    base = Base(database)
    base.put(FEE, CANTEEN)
    return base


def rows_of(file):
    if file.suffix == ".csv":
        return list(csv.DictReader(io.StringIO(file.text())))
    header, *rows = openpyxl.load_workbook(io.BytesIO(file.content)).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def saved(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return File("suntingan.csv", text.getvalue().encode())


def retyped(file, old, new):
    return File(file.name, file.content.replace(old.encode(), new.encode()))


@pytest.mark.parametrize("descending", [False, True])
def test_sorting_the_rows_changes_no_title(base, descending):
    rows = sorted(rows_of(base.export()), key=lambda row: row["pertanyaan"].casefold(), reverse=descending)
    assert not base.plan(saved(rows)).changed


def edits(side):
    """Each is an entry's id, a field and its new value. The sides' values differ, but for the status."""
    values = {
        "answer": st.just(f"Jawaban {side}"),
        "category": st.just(f"Kategori {side}"),
        "valid_until": st.just(date(2030, 1, len(side))),
        "status": st.just(Status.RETIRED),
        "add": st.just(f"Tambahan {side}"),
        "drop": st.sampled_from(["UKT?", "SPP?", "Kantin?"]),
    }
    edit = st.sampled_from(list(values)).flatmap(
        lambda name: st.tuples(st.sampled_from(["ukt", "kantin"]), st.just(name), values[name])
    )
    return st.lists(edit, max_size=6, unique=True)


def edited(entry, id, name, value):
    if id != entry.id:
        return entry
    if name == "add":
        return replace(entry, phrasings=(*entry.phrasings, f"{value} {id}"))
    if name == "drop":
        return replace(entry, phrasings=tuple(text for text in entry.phrasings if text != value))
    return replace(entry, **{name: value})


def edited_rows(rows, changes):
    """As in a spreadsheet: rows are deleted and added, and then values are typed over the old ones."""
    rows = [row for row in rows if (row["id"], "drop", row["pertanyaan"]) not in changes]
    for id, name, value in changes:
        own = [row for row in rows if row["id"] == id]
        if name == "add":
            rows.append(dict.fromkeys(rows[0]) | {"id": id, "pertanyaan": f"{value} {id}"})
        elif name != "drop":
            for row in [row for row in own if row[COLUMNS[name]]] or own[:1]:
                row[COLUMNS[name]] = value
    return rows


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(mine=edits("berkas"), theirs=edits("situs"), file_wins=st.booleans())
def test_any_edits_on_both_sides_all_arrive_or_conflict(base, name, mine, theirs, file_wins):
    base.put(FEE, CANTEEN)
    file = saved(edited_rows(rows_of(base.export(name)), mine))
    for change in theirs:
        base.put(edited(base[change[0]], *change))
    clashing = {one[0] for one in mine for other in theirs if one[:2] == other[:2] and one[1] in list(COLUMNS)[:3]}
    assert {one.id for one in base.plan(file).decisions} == clashing
    base.load(file, overwrite=dict.fromkeys(clashing, file_wins))
    for expected in (FEE, CANTEEN):
        for change in [*theirs, *mine] if file_wins else [*mine, *theirs]:
            expected = edited(expected, *change)
        found = base[expected.id]
        assert sorted(found.phrasings) == sorted(expected.phrasings)
        assert found == replace(expected, phrasings=found.phrasings)


def test_conflict_stops_the_whole_import_until_it_is_settled(base):
    file = retyped(retyped(base.export(), "Rp3", "Rp4"), "Gedung C", "Gedung D")
    base.edit("ukt", answer="Rp5")
    with pytest.raises(Refused, match='"UKT\\?" was changed both in the file and in the base'):
        base.load(file)
    assert base["kantin"] == CANTEEN


@pytest.mark.parametrize(("old", "new"), [("250.000", "250"), ("2027-08-04", "8/4/2027"), ("007,", "7,")])
def test_value_that_a_spreadsheet_rewrote_is_not_taken_for_an_edit(base, old, new):
    base.put(Entry(id="007", phrasings=("Denda?",), answer="250.000", valid_until=date(2027, 8, 4)))
    assert [notice.kind for notice in base.plan(retyped(base.export(), old, new)).refused] == [Kind.REWRITTEN]


def test_only_entries_that_the_export_had_can_be_missing_from_it(base):
    rows = rows_of(base.export())
    base.put(Entry(id="spp", phrasings=("SPP?",), answer="Rp1"))
    base.edit("ukt", phrasings=("UKT?",))
    plan = base.load(saved([row for row in rows if row["id"] == "ukt"]))
    assert (plan.missing, plan.changed) == ((CANTEEN,), ())


def test_old_export_does_not_bring_back_a_removed_entry(base):
    file = base.export()
    with editing(base.database, author="editor", summary="Urungkan") as edit:
        edit.remove(ENTRIES, ["kantin"])
    assert base.load(file).added == ()


def test_new_row_conflicts_with_a_colleagues_new_entry_for_the_same_question(base):
    rows = rows_of(base.export())
    base.put(Entry(id="toga", phrasings=("Toga?",), answer="Rp1"))
    assert [one.id for one in base.plan(saved([*rows, {"pertanyaan": "Toga?", "jawaban": "Rp2"}])).decisions] == [
        "toga"
    ]


def test_changed_answer_replaces_a_schedule_that_the_export_showed_as_in_force(base):
    base.edit("ukt", next_answer="Rp4", next_answer_from=date(2027, 1, 1))
    assert base.load(base.export()).changed == ()
    base.load(retyped(base.export(), "Rp3", "Rp5"))
    assert base["ukt"] == replace(FEE, answer="Rp5")


def test_schedule_that_came_into_force_after_the_export_is_neither_dropped_nor_hides_an_answer(base):
    unaware = retyped(base.export(), "Rp3", "Rp5")
    base.edit("ukt", next_answer="Rp4", next_answer_from=date(2027, 2, 1))
    aware = retyped(base.export(), "Rp3", "Rp5")
    base.today = date(2027, 2, 2)
    assert [notice.kind for notice in base.plan(aware).refused] == [Kind.HIDDEN_ANSWER]
    assert [(one.kept.answer, one.overwritten.answer) for one in base.plan(unaware).decisions] == [("Rp4", "Rp5")]


def test_export_from_before_a_restore_brings_back_lost_work_and_keeps_later_work(base, tmp_path):
    base.load("id,q,a / a,Toga?,Rp1 / b,Parkir?,Rp2 / c,Denda?,Rp7")
    back_up(base.database, backup := tmp_path / "backup.db")
    base.edit("a", answer="Rp11")
    base.edit("b", answer="Rp22")
    file = base.export()
    with restoring.opened(backup, tmp_path) as opened:
        restoring.restore(opened, base.database, tmp_path)
    base.load("id,q,a / b,Parkir?,Rp33 / c,Denda?,Rp8")
    assert [one.id for one in base.plan(file).decisions] == ["b"]
    base.load(file, overwrite={"b": False})
    assert [base[id].answer for id in "abc"] == ["Rp11", "Rp33", "Rp8"]


def test_another_bases_exports_replace_what_they_brought_but_not_local_fixes(base, empty_base, tmp_path):
    (tmp_path / "other").mkdir()
    with empty_base(tmp_path / "other") as database:
        other = Base(database)
        other.load(base.export())
        other.edit("kantin", answer="Gedung E")
        base.edit("ukt", answer="Rp4")
        plan = other.load(base.export())
        assert (other["kantin"].answer, other["ukt"].answer) == ("Gedung E", "Rp4")
        assert Kind.FOREIGN_EXPORT in [note.kind for note in plan.notes]


def test_export_with_no_stamp_keeps_the_values_of_a_deleted_first_row(base):
    rows = rows_of(File("a.xlsx", export_bytes([FEE, CANTEEN], "a.xlsx")))
    base.load(saved(rows[1:]))
    assert (base["ukt"].answer, base["ukt"].valid_until) == ("Rp3", JULY)


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.xlsx"])
def test_whatever_is_stored_moves_to_another_base(database, name):
    stored = [
        replace(FEE, phrasings=("Mohon bantuannya. " * 200 + "Terima kasih", "Dua\nbaris")),
        replace(FEE, id="lewat", next_answer="Rp4", next_answer_from=date(2028, 1, 1)),
        replace(FEE, id="terbalik", valid_from=date(2028, 1, 1)),
        Entry(id="judul", phrasings=("pertanyaan",), answer="jawaban"),
    ]
    plan = Base(database).plan(File(name, export_bytes(stored, name)))
    assert ([replace(entry, origin="") for entry in plan.added], plan.refused) == (stored, ())
