from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.office.end_times import LONGEST, end_named_in, read_end
from bot.office.hours import Office
from bot.office.relative_dates import as_read_on
from knowledge_base.errors import ChangeRefused

OFFICE = Office.from_preferences({})
MONDAY = date(2027, 1, 4)
NOW = datetime(2027, 1, 4, 3, tzinfo=UTC)  # ten in the morning in Jakarta


@pytest.fixture(autouse=True, scope="module")
def _monday_morning():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.office.end_times.now", lambda: NOW)
        yield


@pytest.mark.parametrize(
    ("spellings", "ends"),
    [
        (
            ["3 jam", "3h", "180 menit", "3 Jam lagi", "13.00", "13:00", "pukul 13.00 WIB", "14.00 WITA", "jam 13"],
            "04 13",
        ),
        (["hari ini", "Senin", "23.59", "4/1/2027", "2027-01-04", "4 Januari"], "04 23"),
        (["24.00", "jam 12 malam", "besok 00.00"], "05 00"),
        (
            ["besok 12.00", "Selasa, pukul 12.00", "5 Jan 2027 12:00", "2027-01-05T12:00", "2027-01-05T05:00:00Z"],
            "05 12",
        ),
        (["besok jam 4 sore", "besok 16.00", "besok pukul 4.00 sore", "sampai besok 16.00"], "05 16"),
        (["besok", "Besok ", "05-01-2027"], "05 23"),
    ],
)
def test_end_time_is_read_as_people_write_it(spellings, ends):
    read = {text: f"{read_end(text, OFFICE).astimezone(OFFICE.zone):%d %H}" for text in spellings}
    assert read == dict.fromkeys(spellings, ends)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[(text, "Cannot read") for text in ("", "nanti", "25.00", "besok 12.75", "31/02/2027", "9999-01-01", "5")],
        *[(text, "has passed") for text in ("09.00", "0 jam", "1/1/2027")],
        ("100 hari", "90 days at most"),
    ],
)
def test_bad_end_time_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ChangeRefused, match=cause):
        read_end(typed, OFFICE)


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("Besok kuliah libur.", "05 23.59"),
        ("Hari ini loket tutup.", "04 23.59"),
        ("sampai 11.00 Air di asrama mati", "04 11.00"),
        ("Sampai 11.30, portal mati.", "04 11.30"),
        ("selama 1 jam portal mati", "04 11.00"),
        ("Hari ini portal mati sampai jam 4 sore.", "04 16.00"),
        ("Portal mati hingga besok pukul 12.00 WIB. Maaf.", "05 12.00"),
        ("Besok loket hanya buka sampai 12.00.", "05 23.59"),
        ("KRS diperpanjang s.d. hari Jumat, 8 Januari 2027 pukul 16.00 WIB", "08 16.00"),
        ("Diperpanjang sampai tanggal 10 Januari.", "10 23.59"),
        ("Portal mati sampai pulih, sejak kemarin.", None),
        ("Buku boleh dipinjam selama 30 hari.", None),
        ("Kuota 10 sampai 20 orang.", None),
    ],
)
def test_text_may_name_its_own_end(text, ends):
    found = end_named_in(text, OFFICE)
    assert (found and f"{found.astimezone(OFFICE.zone):%d %H.%M}") == ends


@given(st.lists(st.sampled_from([*"0123456789.:/- ", "24", "2027", "besok", "jam", "sore", "wib", "+07:00"])))
def test_any_end_time_is_refused_or_lies_ahead(pieces):
    try:
        ends = read_end("".join(pieces), OFFICE)
    except ChangeRefused:
        return
    assert NOW < ends <= NOW + LONGEST


@pytest.mark.parametrize(
    ("written", "days", "read"),
    [
        ("Besok kuliah libur.", 0, "Besok kuliah libur."),
        ("Besok kuliah libur.", 1, "Hari ini (Selasa, 5 Januari) kuliah libur."),
        ("Besok kuliah libur.", 2, "Kemarin (Selasa, 5 Januari) kuliah libur."),
        ("Besok kuliah libur.", 3, "Selasa, 5 Januari kuliah libur."),
        ("Tutup hari ini, buka lusa.", 1, "Tutup kemarin (Senin, 4 Januari), buka besok (Rabu, 6 Januari)."),
        ("Pulih besok pagi.", 1, "Pulih pagi ini (Selasa, 5 Januari)."),
        ("Mati nanti malam.", 1, "Mati kemarin malam (Senin, 4 Januari)."),
        ("Libur besok, Selasa 5 Januari.", 1, "Libur pada Selasa 5 Januari."),
        ("Ujian Jumat besok.", 1, "Ujian Jumat."),
        ("Ujian Jumat ini.", 1, "Ujian Jumat ini."),
        ("Ujian Jumat ini.", 7, "Ujian Jumat, 8 Januari."),
        ("Ujian Kamis depan.", 7, "Ujian Kamis depan (terhitung dari 4 Januari)."),
        ("Buka 3 hari lagi.", 1, "Buka 3 hari lagi (terhitung dari 4 Januari)."),
        ("UTS minggu depan.", 7, "UTS minggu ini."),
        ("Wisuda bulan depan.", 30, "Wisuda bulan ini."),
        ("Nilai semester kemarin: https://example.org/besok", 1, "Nilai semester kemarin: https://example.org/besok"),
    ],
)
def test_words_for_days_stay_true_on_a_later_day(written, days, read):
    assert as_read_on(written, MONDAY, MONDAY + timedelta(days)) == read
