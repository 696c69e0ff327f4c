"""How a ticket finds its unit, and what becomes of it as units change."""

from contextlib import closing
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.answering.live_base import LiveBase
from bot.office import staff_texts
from bot.office.clock import now
from bot.office.texts import Texts
from bot.server.upkeep import review_tickets
from bot.tickets import linking, organising, staff_side
from bot.tickets.group import StaffGroup
from bot.tickets.oversights import Oversights
from bot.tickets.picking import PICK_WITHIN, pick, typed_pick
from bot.tickets.routing import category_chances, chances_in
from bot.tickets.staff_side import Staff
from bot.tickets.student_side import Content
from knowledge_base.backups import restoring
from knowledge_base.backups.making import back_up
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.units import Unit, members_of, read_units
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.markup import plain_text
from knowledge_base.records import Entry
from knowledge_base.storage.database import Database
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Routing
from nlu.matching.match import Candidate, Match
from tests.support.admin import account_for
from tests.support.units import BAAK, FINANCE, SATGAS, Student, add_units

BUDI, SARI = Staff("account:1", "Budi"), Student()
REPORT = "saya dilecehkan petugas loket saat bayar UKT"


def group_of(unit):
    return Address("telegram", f"group of {unit.id if unit else 'all'}")


def link(transaction, unit):
    linking.link(transaction, StaffGroup(group_of(unit), "Grup"), unit and unit.id)


def sent(transaction, address):
    """Delivers what waits for a chat, and gives its text."""
    return "\n".join(plain_text(queued.message.spans) for queued in outbox.clear_chat(transaction, address))


def where(transaction):
    ticket = SARI.ticket(transaction)
    return ticket.unit, ticket.routing


@pytest.fixture
def empty(database):
    with database.write() as opened:
        yield opened


@pytest.fixture
def campus(empty):
    """Three units, each with its own group."""
    add_units(empty)
    for unit in (BAAK, FINANCE, SATGAS):
        link(empty, unit)
        sent(empty, group_of(unit))
    return empty


def groups_shown(transaction, text):
    return [unit for unit in (BAAK, FINANCE, SATGAS, None) if text in sent(transaction, group_of(unit))]


@pytest.mark.parametrize("units", [(), (FINANCE,)])
def test_one_unit_or_none_is_never_mentioned(empty, units):
    for unit in units:
        add_units(empty, unit)
    link(empty, None)
    receipt = SARI.write(empty, "ijazah saya hilang")
    posts = [queued.message for queued in outbox.waiting_for(empty, group_of(None))]
    said = " ".join(plain_text(one.spans) + repr(one.buttons) for one in [receipt, *posts]).lower()
    assert ("ijazah saya hilang" in plain_text(posts[-1].spans), receipt.buttons) == (True, ())
    assert [word for word in ("unit", "keuangan", "alihkan") if word in said] == []


def test_chances_of_one_units_categories_add_up(campus):
    receipt = SARI.write(campus, "ijazah saya hilang", Akademik=0.5, Kelulusan=0.4, Biaya=0.1)
    assert "ditangani oleh BAAK" in plain_text(receipt.spans)
    assert groups_shown(campus, "ijazah saya hilang") == [BAAK]


def test_in_doubt_no_unit_sees_the_ticket_until_its_student_picks(campus):
    picker = SARI.write(campus, "cuti bayar tidak?", Biaya=0.6, Akademik=0.4)
    assert [button.label for button in picker.all_buttons] == ["Keuangan", "BAAK", "Satgas", "Tidak tahu"]
    assert groups_shown(campus, "cuti") == []
    pick(campus, SARI.ticket(campus), BAAK.id)
    assert groups_shown(campus, "cuti bayar tidak?") == [BAAK]


@pytest.mark.parametrize("chances", [{}, {"Biaya": 0.05}, {"Asrama": 0.95, "Biaya": 0.05}], ids=str)
def test_question_of_no_units_category_is_asked_about_and_else_goes_to_the_main_unit(campus, chances):
    SARI.write(campus, "motor saya hilang", **chances)
    assert groups_shown(campus, "motor") == []
    pick(campus, SARI.ticket(campus), "")
    assert groups_shown(campus, "motor") == [BAAK]


@pytest.mark.parametrize(
    ("typed", "unit"), [("ke baak aja kak", BAAK), ("gak tau", FINANCE), ("BAAK buka jam berapa?", None)]
)
def test_pick_may_be_typed(campus, typed, unit):
    SARI.write(campus, "cuti bayar tidak?", Biaya=0.6)
    assert bool(typed_pick(campus, SARI.ticket(campus), typed)) == bool(unit)
    assert groups_shown(campus, "cuti") == [unit] * bool(unit)


def test_unpicked_ticket_goes_to_the_likeliest_unit_and_a_late_pick_corrects_it_until_it_is_claimed(campus):
    SARI.write(campus, "cuti bayar tidak?", Biaya=0.6)
    review_tickets(campus, now())
    assert groups_shown(campus, "cuti") == []
    review_tickets(campus, now() + PICK_WITHIN)
    assert (groups_shown(campus, "cuti"), "oleh Keuangan" in sent(campus, SARI.address)) == ([FINANCE], True)
    staff_side.claim(campus, 1, BUDI)
    assert "oleh Keuangan" in plain_text(pick(campus, SARI.ticket(campus), BAAK.id).spans)
    staff_side.release(campus, 1)
    pick(campus, SARI.ticket(campus), BAAK.id)
    assert groups_shown(campus, "cuti") == [BAAK]


def test_question_that_follows_a_bare_request_ends_the_doubt(campus):
    SARI.write(campus, "")
    SARI.write(campus, "tagihan saya dobel", Biaya=0.9)
    assert (where(campus), groups_shown(campus, "tagihan")) == ((FINANCE.id, Routing.CATEGORY), [FINANCE])


@pytest.mark.parametrize("earlier", [None, {"Biaya": 0.5}, {"Biaya": 1.0}])
@pytest.mark.parametrize(("text", "is_confidential"), [(REPORT, False), ("orangnya yang urus UKT", True)])
def test_report_reaches_its_unit_at_once_and_no_other(campus, earlier, text, is_confidential):
    if earlier:
        SARI.write(campus, "tagihan saya dobel", **earlier)
    assert SARI.write(campus, text, is_confidential=is_confidential, Biaya=1.0).buttons == ()
    assert "Satgas" not in "".join(repr(one.message) for one in outbox.waiting_for(campus, group_of(FINANCE)))
    assert groups_shown(campus, text) == [SATGAS]


def test_report_from_before_there_were_units_moves_to_its_unit_when_more_is_told(empty):
    SARI.write(empty, REPORT)
    add_units(empty)
    SARI.write(empty, "tadi saya dilecehkan lagi")
    assert where(empty) == (SATGAS.id, Routing.REPORT)


def test_bare_request_after_an_emergency_waits_for_no_pick(campus):
    SARI.write(campus, "", is_confidential=True)
    assert groups_shown(campus, staff_texts.NO_QUESTION) == [SATGAS]


def test_transfer_promises_a_reply_by_the_new_units_hours_and_skips_holidays(campus, monkeypatch):
    for module in ("student_side", "notices", "moving"):
        monkeypatch.setattr(f"bot.tickets.{module}.now", lambda: datetime.fromisoformat("2027-03-04 09:00+07"))
    SARI.write(campus, "cuti bayar tidak?", Akademik=1.0)
    assert SARI.ticket(campus).due == datetime.fromisoformat("2027-03-04 13:00+07")
    staff_side.claim(campus, 1, BUDI)
    moved = staff_side.transfer(campus, 1, FINANCE, BUDI)
    # It opens for three hours on Wednesdays, and the first of those is Idulfitri.
    assert (moved.due, moved.owner) == (datetime.fromisoformat("2027-03-24 10:00+07"), None)
    told = sent(campus, SARI.address)
    assert [part for part in ("oleh Keuangan", "Idul", "24 Maret") if part not in told] == []
    assert sent(campus, group_of(BAAK)) == "Dialihkan ke Keuangan oleh Budi."
    assert "cuti bayar tidak?" in sent(campus, group_of(FINANCE))


def test_reply_from_the_site_is_shown_only_in_each_tickets_own_group(campus):
    SARI.write(campus, "a", Akademik=1.0), Student("dewi").write(campus, "b", Biaya=1.0)
    staff_side.answer(campus, [1, 2], BUDI, Content("Besok."))
    assert ["#2" in sent(campus, group_of(unit)) for unit in (BAAK, FINANCE, SATGAS)] == [False, True, False]


def test_unit_with_no_group_uses_the_general_one_but_a_lost_group_does_not(campus):
    link(campus, None)
    linking.unlink(campus, BAAK.id)
    linking.chat_lost(campus, group_of(FINANCE), "kicked")
    receipt = SARI.write(campus, "tagihan saya dobel", Biaya=1.0)
    assert (Texts().ticket_unseen in plain_text(receipt.spans), groups_shown(campus, "tagihan")) == (True, [])
    Student("dewi").write(campus, "ijazah hilang", Akademik=1.0)
    assert groups_shown(campus, "ijazah") == [None]
    link(campus, FINANCE)
    assert "tagihan" in (posted := sent(campus, group_of(FINANCE))) and "ijazah" not in posted


def test_renamed_unit_keeps_its_tickets_and_its_buttons(campus):
    SARI.write(campus, "cuti bayar tidak?")
    organising.save(campus, replace(FINANCE, name="Biro Keuangan"))
    assert "oleh Biro Keuangan" in plain_text(pick(campus, SARI.ticket(campus), FINANCE.id).spans)


def test_removed_units_heir_gets_its_tickets_as_they_stand(campus):
    waiting, answered, picking = SARI, Student("dewi"), Student("eka")
    for student, chance in [(waiting, 1.0), (answered, 1.0), (picking, 0.6)]:
        student.write(campus, f"tagihan {student.name}", Biaya=chance)
    staff_side.answer(campus, [2], BUDI, Content("Sudah lunas."))
    sent(campus, answered.address)
    assert organising.remove(campus, FINANCE, BAAK, BUDI) == 3
    assert [(one.unit, bool(one.due)) for one in threads.open_tickets(campus)] == [
        (BAAK.id, True),
        (BAAK.id, False),
        (BAAK.id, True),
    ]
    assert ["oleh BAAK" in sent(campus, one.address) for one in (waiting, answered, picking)] == [True, False, False]
    assert read_units(campus).of_category("Biaya") == BAAK
    assert "oleh BAAK" in plain_text(pick(campus, picking.ticket(campus), FINANCE.id).spans)


def test_tickets_stay_in_front_of_staff_as_the_last_units_are_removed(campus):
    link(campus, None)
    SARI.write(campus, "cuti bayar tidak?")
    organising.remove(campus, SATGAS, FINANCE, BUDI)
    assert read_units(campus).for_reports.id == FINANCE.id
    organising.remove(campus, read_units(campus).for_reports, BAAK, BUDI)
    assert groups_shown(campus, "cuti") == [BAAK]
    organising.remove(campus, read_units(campus).main, None, BUDI)
    assert (SARI.ticket(campus).unit, groups_shown(campus, "cuti")) == (None, [None])


def test_overdue_ticket_is_raised_in_its_own_group(campus):
    SARI.write(campus, "tagihan saya dobel", Biaya=1.0)
    sent(campus, group_of(FINANCE))
    review_tickets(campus, SARI.ticket(campus).due + timedelta(minutes=1))
    assert groups_shown(campus, "tagihan") == [FINANCE]


def test_admin_is_told_of_a_unit_that_nobody_reads_and_of_reports_that_everybody_does(empty):
    add_units(empty)
    assert Oversights.find(empty) == Oversights(unstaffed=["BAAK", "Keuangan", "Satgas"])
    link(empty, None)
    assert Oversights.find(empty) == Oversights(exposed=["Satgas"])
    link(empty, SATGAS)
    assert Oversights.find(empty) == Oversights()


def test_going_back_to_a_backup_gives_no_editor_their_old_unit(database, tmp_path):
    editor = account_for(database, "editor")
    with database.write() as transaction:
        add_units(transaction)
        organising.set_editors(transaction, SATGAS, [editor])
        SARI.write(transaction, "tagihan saya dobel", Biaya=1.0)
    back_up(database, tmp_path / "saved.db")
    with database.write() as transaction:
        organising.set_editors(transaction, SATGAS, [])
        organising.set_editors(transaction, BAAK, [editor])
        organising.remove(transaction, FINANCE, BAAK, BUDI)
    with restoring.opened(tmp_path / "saved.db", tmp_path) as backup:
        restoring.restore(backup, database, tmp_path)
    with database.read() as transaction:
        assert [members_of(transaction, unit.id) for unit in read_units(transaction)] == [{editor.id}, set()]
        assert SARI.ticket(transaction).unit == BAAK.id


def test_backup_carries_units_to_a_new_database(database, tmp_path):
    editor = account_for(database, "editor")
    with database.write() as transaction:
        add_units(transaction)
        organising.set_editors(transaction, FINANCE, [editor])
        SARI.write(transaction, "tagihan saya dobel", Biaya=1.0)
        units = read_units(transaction)
    back_up(database, tmp_path / "saved.db")
    new = Database.open_file(tmp_path / "new.db")
    with closing(new), restoring.opened(tmp_path / "saved.db", tmp_path) as backup:
        restoring.restore(backup, new, tmp_path)
        with new.read() as transaction:
            assert (read_units(transaction), members_of(transaction, FINANCE.id)) == (units, {editor.id})
            assert where(transaction) == (FINANCE.id, Routing.CATEGORY)


def test_answered_question_has_its_entrys_category_though_the_rvm_regroups_it_or_it_has_expired(
    database, builder, monkeypatch
):
    monkeypatch.setattr("nlu.matching.categories.MOST_CATEGORIES", 2)
    asked = {"Akademik": "Kapan isi KRS?", "Biaya": "Berapa UKT?", "Kelulusan": "Apa syarat wisuda?"}
    entries = [Entry(id=name, category=name, phrasings=(text,), answer="Ada.") for name, text in asked.items()]
    entries.append(Entry(id="cuti", category="Akademik", phrasings=("Cara cuti",), answer="Ada."))
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [replace(entries[0], valid_until=date(2020, 1, 1)), *entries[1:]])
    cascade = LiveBase.on(database, builder).cascade
    assert [category_chances(cascade, text).get(name) for name, text in asked.items()] == [1, 1, 1]


@given(st.lists(st.tuples(st.floats(0, 0.25), st.floats(-1, 1), st.sampled_from("ab")), max_size=4), st.floats(0, 1))
def test_chances_of_categories_are_never_negative_and_add_up_to_one_at_most(entries, share):
    found = tuple(Candidate(str(id), chance, "", cosine) for id, (chance, cosine, _) in enumerate(entries))
    category_of = {str(id): entry[2] for id, entry in enumerate(entries)}
    chances = chances_in(Match("", {"a": share, "b": 1 - share}, found), category_of).values()
    assert min(chances, default=0) >= 0 and sum(chances) <= 1 + 1e-9


def test_open_tickets_find_a_unit_in_a_restored_base_that_lacks_theirs(database, tmp_path):
    academic, counselling = Unit(name="Akademik"), Unit(name="Konseling", takes_reports=True)
    with closing(Database.open_file(tmp_path / "other.db")) as other:
        with other.write() as transaction:
            add_units(transaction, academic, counselling)
            link(transaction, academic), link(transaction, counselling), link(transaction, None)
        back_up(other, tmp_path / "saved.db")
    with database.write() as transaction:
        add_units(transaction)
        SARI.write(transaction, "tagihan saya dobel", Biaya=1.0)
        Student("dewi").write(transaction, REPORT)
    with restoring.opened(tmp_path / "saved.db", tmp_path) as backup:
        restoring.restore(backup, database, tmp_path)
    with database.write() as transaction:
        review_tickets(transaction, now())
        assert [ticket.unit for ticket in threads.open_tickets(transaction)] == [academic.id, counselling.id]
        assert [REPORT in sent(transaction, group_of(one)) for one in (academic, counselling, None)] == [0, 1, 0]
        assert "oleh Akademik" in sent(transaction, SARI.address)
