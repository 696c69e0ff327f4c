from dataclasses import replace
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.formats.notices import Kind, Refused
from knowledge_base.importing.entries import apply_import
from knowledge_base.records import Status
from tests.support.importing import Base


@pytest.fixture
def base(database):
    return Base(database)


@pytest.mark.parametrize("name", ["faq.csv", "faq (revisi).csv"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("id,q,a / u,UKT?,Rp3 / k,Kantin?,C / p,Parkir?,P", "id,q,a / u,SPP?,Rp4 / k,Kantin?,C / p,Parkir?,P"),
        ("tag,q,a / u,UKT?,Rp3 / k,Kantin?,C / p,Parkir?,P", "tag,q,a / u,SPP?,Rp4 / k,Kantin?,C / p,Parkir?,P"),
        ("No,q,a / 1,UKT?,Rp3 / 2,Kantin?,C / 3,Parkir?,P", "No,q,a / 1,Parkir?,P / 2,Kantin?,C / 3,ukt,Rp4"),
        ("id,q,a / 1,UKT?,Rp3 / 2,Kantin?,C", "id,q,a / 1,Parkir?,P / 2,UKT?,Rp4 / 3,Kantin?,C"),
        ("q,a / UKT?,Rp3 / Kantin?,C / Parkir?,P", "id,q,a / u,UKT?,Rp4 / k,Kantin?,C / p,Parkir?,P"),
        ("tag,q,a / u,UKT?,Rp3 / k,Kantin?,C", "tag,q,a / biaya,UKT?,Rp4 / k,Kantin?,C / p,Parkir?,P"),
        ("q,a / UKT?,Rp3 / SPP?,Rp2 / Kantin?,C", "q,a / UKT?,Rp4 / SPP?,Rp4 / Kantin?,C / Parkir?,P"),
        ("q,a / UKT?,Rp3 / Parkir?,Rp3 / Kantin?,C", "q,a / UKT?,Rp4 / Parkir?,P / Kantin?,C"),
        ("q,a / UKT?,Rp3 / UKT?,Rp4 / Kantin?,C", "q,a / UKT?,Rp4 / Parkir?,P / Kantin?,C"),
    ],
    ids="id tag row-numbers renumbered gains-ids renamed-tag joined split duplicate-removed".split(),
)
def test_edited_file_never_leaves_the_old_fee_live(base, first, second, name):
    base.load(first)
    base.load(second, name)
    assert base.live() == ["C", "P", "Rp4"]


TEMPLATE_TWICE = [
    ("q,a / UKT Hukum?,UKT sebesar Rp5 per semester", "q,a / UKT Farmasi?,UKT sebesar Rp9 per semester"),
    ("q,a / Cuti?,Hubungi loket", "q,a / Denda buku?,Hubungi loket"),
    ("q,a / UKT Geologi?,Rp5", "q,a / UKT Teologi?,Rp9"),
    ("q,a / UKT angkatan 2026?,Rp5", "q,a / UKT angkatan 2027?,Rp9"),
    ("q,a / Biaya? | UKT? | SPP?,Rp5", "q,a / Biaya? | Wisuda? | Toga?,Rp9"),
    ("id,q,a / 1,UKT Hukum?,Rp5", "id,q,a / 1,UKT Farmasi?,Rp9"),
    ("tag,q,a / biaya,UKT Hukum?,Rp5", "tag,q,a / biaya,UKT Farmasi?,Rp9"),
]


@pytest.mark.parametrize(("first", "second"), TEMPLATE_TWICE)
def test_another_question_in_a_file_of_the_same_name_is_added_unless_a_person_says_otherwise(base, first, second):
    (old,) = base.load(first).added
    (change,) = base.plan(second, overwrite={old.id: True}).changed
    plan = base.load(second)
    assert [(one.id, one.notice.kind) for one in plan.decisions] == [(old.id, Kind.MAY_BE_SAME)]
    assert (base[old.id], plan.changed) == (old, ())
    assert [(new.phrasings, new.answer) for new in plan.added] == [(change.new.phrasings, change.new.answer)]


@pytest.mark.parametrize(("one", "other"), [("Ulang B?", "Ulang B-?"), ("Dari D3 ke S1?", "Dari S1 ke D3?")])
def test_sign_or_direction_makes_another_question(base, one, other):
    base.load(f"q,a / {one},Boleh / Kantin?,C")
    base.load(f"q,a / {other},Tidak / Kantin?,C")
    assert base.live() == ["Boleh", "C", "Tidak"]


def test_old_file_does_not_undo_an_answer_corrected_by_hand_unless_told_to(base):
    base.load("id,q,a / u,UKT?,Rp3")
    base.edit("u", answer="Rp4")
    assert [one.notice.kind for one in base.load("id,q,a / u,UKT?,Rp3").decisions] == [Kind.OUTDATED_ANSWER]
    assert base.live() == ["Rp4"]
    assert base.plan("id,q,a / u,UKT?,Rp3", overwrite={"u": True}).changed[0].new.answer == "Rp3"
    base.load("id,q,a / u,UKT?,Rp5")
    base.load("id,q,a / u,UKT?,Rp3")
    assert base.live() == ["Rp3"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("q,a,sampai,next answer,next answer from / SPP?,A,1/3/2027,B,2/3/2027", Kind.SCHEDULE_TOO_LATE),
        ("id,q,a,next answer,next answer from / u,UKT?,A,B,1/8/2027", Kind.SCHEDULE_TOO_LATE),
        ("id,q,a,mulai / u,UKT?,A,1/8/2027", Kind.ENDS_BEFORE_START),
        ("id,q,a,next answer,next answer from / u,UKT?,C,B,1/1/2027", Kind.HIDDEN_ANSWER),
    ],
)
def test_answer_that_could_never_be_sent_is_refused(base, text, kind):
    base.load("id,q,a,sampai,next answer,next answer from / u,UKT?,A,31/7/2027,B,1/1/2027")
    assert [notice.kind for notice in base.plan(text).refused] == [kind]


def test_id_of_another_files_unrelated_entry_is_refused_and_nothing_changes(base):
    base.load("id,q,a / 1,UKT?,A / 2,Kantin?,B / 3,Parkir?,C")
    with pytest.raises(Refused, match='row 2: 1 already names an unrelated entry, "UKT'):
        base.load("id,q,a / 1,Kamar?,X / 2,Kunci?,Y / 3,Tamu?,Z / 4,Cuci?,W", "asrama.csv")
    assert base.live() == ["A", "B", "C"]


def test_missing_entries_are_listed_retired_on_request_and_come_back(base):
    base.load("q,a / Asrama?,Lain", "other.csv")
    base.load("q,a / UKT?,A / Kantin?,B")
    assert [entry.answer for entry in base.load("q,a / UKT?,A / Parkir?,C", "faq2.csv").missing] == ["B"]
    assert base.live() == ["A", "B", "C", "Lain"]
    base.load("q,a / UKT?,A", retire_missing=True)
    assert base.live() == ["A", "Lain"]
    base.load("q,a / UKT?,A / Kantin?,B")
    assert base.live() == ["A", "B", "Lain"]


def test_editors_work_survives_a_file_that_says_nothing_of_it(base):
    base.load("id,q,a / u,UKT? | Salah ketik,Rp3 / k,Kantin?,C")
    kept = {"category": "Biaya", "valid_until": date(2027, 7, 1), "follow_ups": ("k",)}
    base.edit("u", phrasings=("UKT?", "Salah ketik", "ukt brp", "parkir"), **kept)
    base.edit("k", status=Status.RETIRED)
    plan = base.load("id,q,a / u,UKT?,Rp4 / k,Kantin?,C / p,Parkir?,P")
    assert base["u"] == replace(base["u"], phrasings=("UKT?", "ukt brp"), answer="Rp4", **kept)
    assert [note.kind for note in plan.notes] == [Kind.KEPT_PHRASINGS, Kind.STAYS_RETIRED]
    base.load("id,q,a,berlaku sampai / u,UKT?,Rp4,")
    assert base["u"].valid_until is None


def test_one_row_correction_keeps_the_other_phrasings_and_entries(base):
    base.load("id,q,a / u,UKT? | SPP?,Rp3 / k,Kantin?,C / p,Parkir?,P")
    assert base.load("q,a / SPP?,Rp4", "ralat.csv").missing == ()
    assert (base["u"].phrasings, base["u"].answer) == (("UKT?", "SPP?"), "Rp4")


def test_scheduled_answer_already_in_force_does_not_hide_a_new_one(base):
    base.load("id,q,a,next answer,next answer from / u,UKT?,Rp3,Rp4,1/1/2027")
    base.load("id,q,a / u,UKT?,Rp5")
    assert base["u"].answer_on(date(2027, 1, 2)) == "Rp5"


def test_next_years_entry_stands_beside_this_years(base):
    base.load("id,q,a,valid until / u27,UKT?,Rp3,31/12/2027")
    base.load("id,q,a,valid from / u28,UKT?,Rp4,1/1/2028", "2028.csv")
    assert base.live() == ["Rp3", "Rp4"]


def test_entry_with_no_answer_is_a_draft_until_it_gets_one(base):
    assert [note.kind for note in base.load("id,q,a / u,UKT?,").notes] == [Kind.DRAFT]
    assert base["u"].status is Status.DRAFT
    base.load("id,q,a / u,UKT?,Rp3")
    assert base.live() == ["Rp3"]


def test_plan_is_refused_once_its_entry_has_been_edited(base):
    base.load("id,q,a / u,UKT?,Rp3")
    plan = base.plan("id,q,a / u,UKT?,Rp4 / k,Kantin?,C")
    base.edit("u", answer="Rp5")
    with pytest.raises(Refused, match="changed since the preview"):
        apply_import(base.database, plan, author="test")
    assert base.live() == ["Rp5"]


def test_renumbered_entry_takes_its_dates_to_its_new_id(base):
    base.load("id,q,a / 1,UKT?,Rp3 / 2,Kantin?,C")
    base.edit("1", valid_until=date(2026, 1, 1))
    base.load("id,q,a / 1,Parkir?,P / 2,UKT?,Rp3 / 3,Kantin?,C")
    assert [base[id].valid_until for id in "123"] == [None, date(2026, 1, 1), None]


def files(header):
    row = st.tuples(
        st.sampled_from("123"), st.sampled_from(["UKT?", "SPP?", "Kantin?", "Parkir?"]), st.sampled_from("ABCD")
    )
    rows = st.lists(
        row, min_size=1, max_size=4, unique_by=(lambda row: row[1], *[lambda row: row[0]] * (header == "id"))
    )
    return rows.map(lambda rows: (" / ".join([f"{header},q,a", *map(",".join, rows)]), rows))


@settings(suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(["id", "tag", "no"]).flatmap(files), min_size=2, max_size=3))
def test_after_any_edits_each_question_in_the_file_has_only_its_new_answer(base, editions):
    with editing(base.database, author="test", summary="Kosongkan") as edit:
        edit.remove(ENTRIES, [entry.id for entry in ENTRIES.all(edit.transaction)])
    for text, rows in editions:
        if base.plan(text).refused:
            continue
        base.load(text)
        live = [entry for entry in take_snapshot(base.database).entries if entry.status is Status.LIVE]
        for _, question, answer in rows:
            assert [entry.answer for entry in live if question in entry.phrasings] == [answer]


def test_ids_that_share_an_answer_or_a_phrasing_import_whole(base):
    rows = [f"q{number},Umum,Soal {number}?,Hubungi BAAK." for number in range(30)]
    rows += ["q0,Umum,Libur?,Hubungi BAAK.", "q1,Umum,Libur?,Hubungi BAAK.", "x,Jadwal,Libur?,Juni."]
    plan = base.load(" / ".join(["id,kategori,pertanyaan,jawaban", *rows]))
    assert [entry.id for entry in plan.added] == [*(f"q{number}" for number in range(30)), "x"]
    base.load("id,q,a / y,Libur? | Cuti bersama?,Mei. / z,Soal 0? | Toga?,Rp5", "lain.csv")
    assert base["q0"].phrasings == ("Soal 0?", "Libur?")
    assert base["q0"].status is Status.LIVE


@pytest.mark.parametrize(
    ("before", "after", "live"),
    [
        ("Berapa biaya wisuda?", "Biaya wisuda berapa ya?", ["C", "Rp4"]),
        ("Biaya wisdua?", "Biaya wisuda?", ["C", "Rp4"]),
        ("Berapa UKT 2026?", "Berapa UKT tahun 2027?", ["C", "Rp4"]),
        ("Berapa UKT S1?", "Berapa UKT S2?", ["C", "Rp3", "Rp4"]),
    ],
)
def test_question_that_is_touched_up_with_its_fee_replaces_the_old_one(base, before, after, live):
    base.load(f"q,a / {before},Rp3 / Kantin?,C")
    base.load(f"q,a / {after},Rp4 / Kantin?,C")
    assert base.live() == live


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("no,q,a / 1,UKT?,Rp3 / 1,SPP?,Rp3", "no,q,a / 1,UKT?,Rp4 / 1,SPP?,Rp3"),
        ("tag,q,a / u,UKT?,Rp3 / u,SPP?,Rp3", "tag,q,a / u,UKT?,Rp4 / u,SPP?,Rp3"),
        ("q,a / UKT?,Rp3", "q,a / UKT?,Rp4 / UKT?,Rp3"),
    ],
)
def test_fee_changed_on_only_one_of_an_entrys_rows_is_refused(base, first, second):
    base.load(first)
    with pytest.raises(Refused, match=r"row 2: .* but faq\.csv, row 3 still has the old one"):
        base.load(second)


def test_questions_that_stop_sharing_an_answer_are_reported(base):
    base.load("q,a / UKT?,Rp3 / Cuti?,Rp3")
    assert [note.kind for note in base.load("q,a / UKT?,Rp4 / Cuti?,Rp3").notes] == [Kind.SPLIT]


def test_a_number_and_a_stock_answer_do_not_make_two_offices_entries_one(base):
    base.load("id,q,a / 1,Cuti?,Hubungi loket")
    with pytest.raises(Refused, match="unrelated entry"):
        base.load("id,q,a / 1,Denda buku?,Hubungi loket", "perpustakaan.csv")


def test_category_in_another_case_joins_the_stored_one_unless_the_file_renames_all_of_it(base):
    base.load("id,kategori,q,a / u,Biaya,UKT?,Rp3")
    base.load("id,kategori,q,a / t,BIAYA,Toga?,Rp1", "wisuda.csv")
    assert base["t"].category == "Biaya"
    base.load("id,kategori,q,a / u,BIAYA,UKT?,Rp3 / t,BIAYA,Toga?,Rp1")
    assert (base["u"].category, base["t"].category) == ("BIAYA", "BIAYA")


def test_questions_that_differ_by_a_sign_are_different_questions(base):
    plan = base.plan(
        "pertanyaan,jawaban / Beasiswa IPK >3?,Ada / Beasiswa IPK <3?,Tidak / Nilai A?,4 / Nilai A\u2212?,3.7"
    )
    assert (len(plan.added), plan.notes) == (4, ())
