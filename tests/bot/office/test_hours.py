from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.office.hours import Office, checked_changes
from bot.office.pause import pause
from knowledge_base.errors import LoketError

HOURS = "Senin-Kamis 08.00-16.00; Jumat 08.00-11.30, 13.30-16.00"
OFFICE = Office.from_preferences({"office_hours": HOURS, "holidays": "2027-01-11, 18/01/2027 s.d. 20/01/2027"})


@pytest.mark.parametrize(
    ("asked", "due"),
    [
        ("2027-01-04 09:00+07", "Senin, 4 Januari 2027 pukul 13.00 WIB"),
        ("2027-01-06 15:00+07", "Kamis, 7 Januari 2027 pukul 11.00 WIB"),
        ("2027-01-03 23:30+00", "Senin, 4 Januari 2027 pukul 12.00 WIB"),
        ("2027-01-08 10:00+07", "Jumat, 8 Januari 2027 pukul 16.00 WIB"),
        ("2027-01-09 10:00+07", "Selasa, 12 Januari 2027 pukul 12.00 WIB"),
        ("2027-01-15 17:00+07", "Kamis, 21 Januari 2027 pukul 12.00 WIB"),
    ],
)
def test_reply_is_due_after_four_opening_hours(asked, due):
    assert OFFICE.written(OFFICE.reply_due(datetime.fromisoformat(asked))) == due


@given(st.integers(0, 60 * 24 * 21))
def test_due_time_agrees_with_counting_open_half_hours(minutes):
    asked = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=minutes // 30 * 30)
    step = timedelta(minutes=30)
    assert sum(OFFICE.is_open(asked + n * step) for n in range((OFFICE.reply_due(asked) - asked) // step)) == 8


@pytest.mark.parametrize(
    "typed",
    [
        "senin s.d. kamis: 8:00 \u2013 16:00 WIB\nJum'at pukul 08.00-11.30 dan 13.30-16.00",
        "Senin-Jumat 8-16, Jumat 13.30-16 & 8-11.30",
        "Mon, Tue, Wed, Thu 08:00-16:00; Fri 08:00-11:30, 13:30-16:00.",
        "Senin sampai Kamis jam 8 sampai 16; Jumat 08.00 s/d 11.30, 13.30 s/d 16.00",
        "Senin-Kamis 8-16\nJumat 08.00-11.30\nJumat 13.30-16.00 (WIB)",
        "Senin-Jumat 8-16; Jumat 13.30-16; Jumat 8-11.30",
    ],
)
def test_hours_may_be_typed_as_people_do(typed):
    assert Office.from_preferences(checked_changes({}, {"office_hours": typed})).hours == OFFICE.hours


@pytest.mark.parametrize(
    ("stored", "changes", "zone"),
    [
        ({}, {"office_hours": "Senin 08.00-16.00 WITA"}, "Asia/Makassar"),
        ({"time_zone": "WITA"}, {"office_hours": "Senin 8-16wit"}, "Asia/Jayapura"),
        ({"time_zone": "Asia/Pontianak"}, {"office_hours": "Senin 8-16 WIB"}, "Asia/Pontianak"),
        ({"office_hours": "Senin 8-16 WITA"}, {}, "Asia/Makassar"),
        ({"office_hours": "Senin 8-16 WITA"}, {"office_hours": "Senin 8-15"}, "Asia/Makassar"),
        ({"office_hours": "Senin 8-16 WITA", "time_zone": "WIT"}, {"campus": "Lama"}, "Asia/Jayapura"),
    ],
)
def test_a_zone_typed_in_the_hours_is_the_offices(stored, changes, zone):
    assert Office.from_preferences(stored | checked_changes(stored, changes)).zone.key == zone


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"office_hours": "Senin 8-12\nSenin 11-15"}, "overlap on Senin"),
        ({"office_hours": "Jumat 8-11; Senin-Jumat 8-16"}, "overlap on Jumat"),
        ({"office_hours": "Senin 8-16 WIB; Selasa 8-16 WITA"}, "another time zone"),
        ({"office_hours": "Senin 8-16 WITA", "time_zone": "WIB"}, "another time zone"),
    ],
)
def test_contradictory_hours_are_refused_but_still_open_once_stored(values, cause):
    with pytest.raises(LoketError, match=cause):
        checked_changes({}, values)
    assert Office.from_preferences(values).hours[0]


def test_holidays_may_name_their_month():
    typed = Office.from_preferences({"holidays": "11 Januari 2027\n18-20 Jan 2027"})
    assert typed.holidays == OFFICE.holidays


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("office_hours", "Senin-Jumat", "Cannot read the hours"),
        ("office_hours", "Senin 8-4", "24-hour"),
        ("office_hours", "Senin 8-25", "24-hour"),
        ("office_hours", "Sabtu tutup, Senin 8-16", "not a day"),
        ("holidays", "2027-02-30", "Cannot read the holiday"),
        ("holidays", "2027-03-12..2027-03-08", "ends before"),
        ("time_zone", "../Bandung", "not a time zone"),
        ("retention_days", "0", "whole number"),
    ],
)
def test_bad_value_is_refused_with_its_cause(name, value, cause):
    with pytest.raises(LoketError, match=cause):
        Office.from_preferences({name: value})


def test_a_name_from_telegram_cannot_send_commands_to_the_terminal(loket, database):
    with database.write() as transaction:
        pause(transaction, "", by="Ani\x1b]0;x\x07")
    assert "paused by Ani ]0;x \n" in loket("telegram", "status").stdout


def test_command_stores_all_or_nothing(loket, database):
    assert "WITA" in loket("office", "--time-zone", "wita", "--hours", HOURS).output
    assert loket("office", "--campus", "Gaharu", "--hours", "kapan saja").exit_code == 1
    shown = loket("office").output
    assert (HOURS in shown, "Gaharu" in shown) == (True, False)
