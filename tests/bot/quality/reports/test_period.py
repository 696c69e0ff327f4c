from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.quality.reports.period import Period, read_month

JAKARTA = ZoneInfo("Asia/Jakarta")
MARCH = Period(date(2026, 3, 1), date(2026, 3, 31), JAKARTA)


@pytest.mark.parametrize("text", ["2026-12", "12/2026", " Desember 2026 ", "des 2026", "12-2026", "last"])
def test_a_month_is_read_as_people_write_it(text):
    assert read_month(text, date(2027, 1, 31)) == date(2026, 12, 1)


@pytest.mark.parametrize(
    ("now", "title"),
    [
        ((2026, 4, 1), "Februari 2026"),
        ((2026, 3, 30), "Februari 2026"),
        ((2026, 3, 10, 9, 20), "1 Februari 2026 \N{EN DASH} 10 Februari 2026 pukul 09.29"),
        ((2026, 3, 1, 23, 59), "1 Februari 2026 pukul 23.59"),
    ],
)
def test_a_month_is_compared_with_as_much_of_the_month_before_as_has_passed(now, title):
    assert MARCH.before(datetime(*now, tzinfo=JAKARTA)).title == title


def test_other_periods_are_compared_with_as_many_days():
    before = Period(date(2026, 3, 1), date(2026, 3, 30), JAKARTA).before(datetime(2026, 3, 30, tzinfo=JAKARTA))
    assert before == Period(date(2026, 1, 30), date(2026, 2, 28), JAKARTA)


def test_a_period_with_days_to_come_is_compared_with_as_much_as_has_passed():
    before = Period(date(2026, 3, 1), date(2026, 3, 15), JAKARTA).before(datetime(2026, 3, 4, 9, tzinfo=JAKARTA))
    assert before.title == "14 Februari 2026 \N{EN DASH} 17 Februari 2026 pukul 09.14"


@given(st.dates(date(2020, 1, 1), date(2030, 1, 1)), st.integers(0, 500), st.sampled_from([14, 62]))
def test_a_periods_parts_hold_each_day_once(first, length, most):
    period = Period(first, first + timedelta(length), JAKARTA)
    assert [day for part in period.parts(most) for day in part.days] == period.days
