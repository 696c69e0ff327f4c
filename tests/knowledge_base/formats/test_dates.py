from datetime import date

import pytest

from knowledge_base.formats.dates import as_date, as_span

AUGUST_4, AUGUST_9 = date(2027, 8, 4), date(2027, 8, 9)


@pytest.mark.parametrize(
    "text",
    [
        "04-08-27",
        "Rabu, 4 Agustus 2027 pukul 08.00 WIB",
        "4/8/2027 08.00-16.00",
        "4/8/2027 8:00:00 AM",
        "2027-08-04",
        "2027-08-04T08:00:00.123+07:00",
    ],
)
def test_one_day_is_read_with_any_time(text):
    assert (as_date(text), as_span(text)) == (AUGUST_4, (AUGUST_4, AUGUST_4))


@pytest.mark.parametrize(
    "text",
    [
        "4/8/2027 08.00 s.d. 9/8/2027 16.00",
        "4-9 Agustus 2027",
        "4 Agustus sampai 9 Agustus 2027",
        "4/8 - 9/8/2027",
        "2027-08-04..2027-08-09",
        "2027-08-04 - 2027-08-09",
        "04-08-2027-09-08-2027",
    ],
)
def test_range_is_never_taken_for_its_first_day(text):
    assert (as_date(text), as_span(text)) == (None, (AUGUST_4, AUGUST_9))
