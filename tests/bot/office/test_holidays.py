import subprocess
import sys
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from bot.office.holidays import Calendar, Holiday
from bot.office.hours import Office
from bot.server.upkeep import review_tickets
from bot.tickets.student_side import Asker, Content, ask_staff
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import PREFERENCES
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.errors import LoketError
from knowledge_base.markup import plain_text
from knowledge_base.records import Preference
from knowledge_base.tickets import threads
from tests.support.admin import client_for, words

CHAT = Address("web", "5")
UNKNOWN_YEAR = 2060  # for which no decree can be out


def at(text):
    return datetime.fromisoformat(f"2027-{text}+07")


@pytest.mark.parametrize(
    ("changes", "due"),
    [
        ({}, "03-16 11:00"),
        ({"open_days": "9 Maret 2027"}, "03-09 11:00"),
        ({"open_days": "Cuti Bersama"}, "03-09 11:00"),
        ({"open_days": "libur nasional"}, "03-08 11:00"),
        ({"open_days": "cuti bersama", "holidays": "2027-03-09"}, "03-12 11:00"),
        ({"holidays": "16-19 Maret 2027 Libur Lebaran"}, "03-22 11:00"),
    ],
)
def test_no_reply_is_due_on_nyepi_or_idulfitri_unless_the_office_works_then(changes, due):
    assert Office.from_preferences(changes).reply_due(at("03-05 15:00")) == at(due)


def test_open_time_leaves_out_nights_and_holidays():
    office = Office.from_preferences({})
    assert office.open_time(at("03-05 15:30"), at("03-16 08:20")) == timedelta(minutes=50)
    assert not office.open_time(at("03-10 09:00"), at("03-10 12:00"))


@pytest.mark.parametrize(
    "typed",
    [
        "3-4 Mei 2027 Dies Natalis ke-40",
        "2027-05-03..2027-05-04: Dies Natalis ke-40",
        "Senin, 3 Mei 2027 s.d. Selasa, 4 Mei 2027 (Dies Natalis ke-40)",
        "03/05/2027 - 04/05/2027 - Libur Dies Natalis ke-40",
        "Dies Natalis ke-40: 3 sampai 4 Mei 2027",
    ],
)
def test_own_holiday_may_be_named_as_people_do(typed):
    assert Calendar.typed(typed, "").own == (Holiday(date(2027, 5, 3), date(2027, 5, 4), "Dies Natalis ke-40"),)


@pytest.mark.parametrize(
    "typed",
    ["1/2/2027 - 30/2/2027", "1 Mei 2027 s.d. Jumat", "1 Mei 2027 - Jumat 7 Mie 2027", "3 dan 4 Mei 2027", "Dies"],
)
def test_mistyped_range_is_not_taken_for_a_day_and_a_name(typed):
    with pytest.raises(LoketError, match="Cannot read the holiday"):
        Calendar.typed(typed, "")


def test_year_with_no_cuti_bersama_is_named_until_the_office_deals_with_it():
    year = date(UNKNOWN_YEAR, 1, 1), date(UNKNOWN_YEAR, 12, 31)
    assert Calendar().years_lacking_joint_leave(*year) == [UNKNOWN_YEAR]
    assert {one.is_estimated for one in Calendar().listed(*year) if one.name == "Idulfitri"} == {True}
    assert not Calendar().years_lacking_joint_leave(date(2027, 1, 1), date(2027, 12, 31))
    assert not Calendar.typed("", "cuti bersama").years_lacking_joint_leave(*year)
    assert not Calendar.typed(f"24/12/{UNKNOWN_YEAR} Cuti bersama Natal", "").years_lacking_joint_leave(*year)


@pytest.fixture
def ask_at(database, monkeypatch):
    def ask(moment):
        for module in ("notices", "student_side"):
            monkeypatch.setattr(f"bot.tickets.{module}.now", lambda: moment)
        with database.write() as transaction:
            return plain_text(ask_staff(transaction, Asker("a", CHAT, "Sari"), Content("ijazah hilang")).spans)

    return ask


@pytest.mark.parametrize(
    ("moment", "told"),
    [
        (
            "03-05 15:00",
            "Ada libur Nyepi dan Idulfitri pada 8\u201315 Maret 2027. Perkiraan balasan: sebelum Selasa, 16",
        ),
        ("03-10 10:00", "buka lagi Selasa, 16 Maret 2027 pukul 08.00 WIB. Ada libur Idulfitri pada 10\u201315 Maret"),
        ("05-01 10:00", "pukul 08.00 WIB. Perkiraan balasan"),  # Hari Buruh is on a Saturday
    ],
)
def test_student_hears_which_holiday_delays_the_reply(ask_at, moment, told):
    assert told in ask_at(at(moment))


def test_promise_moves_once_when_its_day_becomes_a_holiday(database, ask_at):
    ask_at(at("04-05 15:00"))
    with editing(database, author="admin", summary="Libur") as edit:
        edit.put(PREFERENCES, [Preference("holidays", "6 April 2027 Dies Natalis")])
    with database.write() as transaction:
        for moment in ("04-05 15:30", "04-06 12:00"):
            review_tickets(transaction, at(moment))
        ticket = threads.open_ticket_of(transaction, "a")
        (queued,) = outbox.waiting_for(transaction, CHAT)
    assert ticket.due == ticket.remind == at("04-07 11:00")
    assert "libur Dies Natalis pada Selasa, 6 April 2027" in plain_text(queued.message.spans)


def test_late_ticket_stays_late_and_is_not_raised_on_a_holiday(database, ask_at):
    ask_at(at("03-05 08:00"))
    with database.write() as transaction:
        before = threads.open_ticket_of(transaction, "a")
        review_tickets(transaction, at("03-08 07:00"))
        assert threads.open_ticket_of(transaction, "a") == replace(before, remind=at("03-16 08:00"))


def test_staff_see_the_coming_holidays_and_what_is_missing(live_base, loket, monkeypatch):
    monkeypatch.setattr(Office, "today", lambda _: date(UNKNOWN_YEAR, 8, 1))
    changes = {"holidays": f"3/8/{UNKNOWN_YEAR} Dies <b>", "open_days": f"17/8/{UNKNOWN_YEAR}\n4/8/{UNKNOWN_YEAR}"}
    admin = client_for(live_base, "admin")
    settings = words(admin.submit("/admin/pengaturan/kantor", changes))
    assert f"4 Agustus {UNKNOWN_YEAR} tidak berpengaruh" in settings
    for page in (settings, words(admin.get("/admin/"))):
        assert f"Dies <b> Selasa, 3 Agustus {UNKNOWN_YEAR}" in page
        assert f"17 Agustus {UNKNOWN_YEAR} · libur nasional Tetap buka" in page
        assert f"Cuti bersama {UNKNOWN_YEAR} belum ada" in page
    shown = loket("office")
    assert "Hari Kemerdekaan Republik Indonesia (libur nasional, open)" in shown.stdout
    assert f"No cuti bersama are known for {UNKNOWN_YEAR}" in shown.stderr


def test_reading_the_settings_does_not_load_the_library():
    code = "import sys, bot.cli, bot.office.hours as h; h.office_day({}); sys.exit('holidays' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
