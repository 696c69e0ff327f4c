import json
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from bot.quality.reports.notation import share
from bot.quality.reports.period import Period
from bot.quality.reports.waits import median_wait
from bot.quality.review.grading import Judgement, record_grade
from knowledge_base.chats.counts import catch_up
from knowledge_base.chats.grades import Verdict
from knowledge_base.chats.retention import erase_student
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.units import Unit, assign_category, save_unit
from knowledge_base.records import Entry
from knowledge_base.tickets.threads import Ticket, add_ticket
from tests.support.chats import log

JAKARTA = ZoneInfo("Asia/Jakarta")
JUNE, JULY = (datetime(2026, month, 1, 9, tzinfo=JAKARTA) for month in (6, 7))  # the second is a working day


@pytest.fixture(autouse=True)
def base(database):
    kinds = {"ukt": "Biaya", "toga": "Wisuda"}
    with editing(database, author="x", summary="x") as edit:
        edit.put(ENTRIES, [Entry(id=id, phrasings=(f"{id}?",), answer="a", category=kinds[id]) for id in kinds])


@pytest.fixture
def opening(loket, tmp_path):
    """Gives July's sentences by their headings, having checked that the page and the first sheet say the same."""

    def read():
        for name in ("r.html", "r.xlsx"):
            loket("report", tmp_path / name, "--month", "Juli 2026")
        page = BeautifulSoup((tmp_path / "r.html").read_text(), "lxml")
        sheet = dict(load_workbook(tmp_path / "r.xlsx").worksheets[0].values)
        shown = {row.dt.contents[0].strip(): row.dd.text for row in page.select(".findings > div")}
        assert (shown | {"Periode": page.select_one(".cautions").text}).items() <= sheet.items()
        return sheet

    return read


def asked(database, count, at, outcome="answer", entry="ukt", **rest):
    with database.write() as transaction:
        fields = {"at": at, "entry": entry, **rest}
        return [log(transaction, "x", outcome, **{"student": f"{outcome}{n}", **fields}) for n in range(count)]


def graded(database, at, *, right, wrong):
    ids, day = asked(database, right + wrong, at), at.date()
    catch_up(database)
    with database.write() as transaction:
        for place, id in enumerate(ids):
            judgement = Judgement(Verdict.ENTRY, "ukt" if place < right else "toga")
            record_grade(transaction, id, judgement, frame=Period(day, day, JAKARTA).slots, grader="x")


def tickets(database, opened, *waits, **rest):
    with database.write() as transaction:
        for minutes in waits:
            answered = minutes and opened + timedelta(minutes=minutes)
            fields = {"student": "t", "channel": "telegram", "address": "1", "name": "", **rest}
            add_ticket(transaction, Ticket(opened=opened, answered=answered, **fields))


def test_each_figure_stands_beside_that_of_the_calendar_month_before(database, opening):
    asked(database, 7, JUNE - timedelta(1))  # which as many days as July has would take in
    asked(database, 1, JUNE), asked(database, 1, JUNE, "unknown", channel="web")
    asked(database, 5, JULY), asked(database, 2, JULY, "unknown", "toga"), asked(database, 1, JULY, "choices")
    tickets(database, JUNE + timedelta(1), 90), tickets(database, JULY, 10, 20, 30, None, None)
    said = opening()
    assert (said["Laporan Loket"], said["Periode"]) == ("Juli 2026", "“Sebelumnya” berarti Juni 2026.")
    assert (
        said["Mahasiswa dilayani"] == "8 mahasiswa mengajukan 8 pertanyaan (sebelumnya 2 mahasiswa dan 2 pertanyaan)."
    )
    assert said["Selesai tanpa petugas"].startswith(
        "62% pertanyaan selesai tanpa petugas (sebelumnya 50%). Sisanya: 1 "
    )
    assert said["Jawaban yang benar"].startswith("Belum diketahui")
    assert said["Balasan petugas"] == (
        "Petugas menerima 5 tiket, dan separuhnya dibalas dalam 30 menit. Ada 2 yang masih menunggu. "
        "Sebelumnya 1 tiket, yang dibalas dalam 1,5 jam."
    )
    assert "“Biaya” (6 kali, sebelumnya 1)" in said["Topik teratas"]
    assert "untuk 2 pertanyaan (sebelumnya 1)" in said["Yang perlu dilengkapi"]
    assert "paling sering “Wisuda” (2 kali, sebelumnya 0)" in said["Yang perlu dilengkapi"]
    assert "Selesai tanpa petugas: 62% (sebelumnya 100%)" in said["Saluran: Telegram"]
    assert "Topik teratas: Biaya (sebelumnya Biaya)\nTidak terjawab: 2 (sebelumnya 0)" in said["Saluran: Telegram"]
    assert "Pertanyaan: 0 (sebelumnya 1)" in said["Saluran: Situs web"]


def test_a_running_month_meets_only_the_same_part_of_the_month_before(database, loket, monkeypatch):
    monkeypatch.setattr("bot.quality.reports.report.now", lambda: JULY + timedelta(9))
    asked(database, 2, JUNE + timedelta(9)), asked(database, 5, JUNE + timedelta(9, hours=1))
    previous = json.loads(loket("report", "--json", "--month", "2026-07").stdout)["previous"]
    assert (previous["last"], previous["questions"]) == (str(date(2026, 6, 10)), 2)


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        (5, 0, "terlalu sedikit untuk disimpulkan: dari seluruh jawaban, yang benar bisa 56-100%."),
        (27, 3, "90% benar. Angka sebenarnya kemungkinan 74-97%. Sebelumnya 80%, kemungkinan 62-91%; belum terbukti"),
        (9, 21, "30% benar. Angka sebenarnya kemungkinan 16-48%. Sebelumnya 80%, kemungkinan 62-91%."),
    ],
)
def test_rightness_comes_with_its_margin_and_claims_no_more_than_the_sample_shows(
    database, opening, right, wrong, expected
):
    graded(database, JUNE, right=24, wrong=6), graded(database, JULY, right=right, wrong=wrong)
    assert expected in opening()["Jawaban yang benar"].replace("\N{EN DASH}", "-")


def test_a_sample_of_one_day_does_not_speak_for_the_month(database, opening):
    graded(database, JULY, right=30, wrong=0), asked(database, 10, JULY + timedelta(1))
    assert "(hanya mewakili 30 dari 40 pertanyaan)" in opening()["Jawaban yang benar"]


def test_quick_replies_to_a_few_tickets_give_no_reply_time(database, opening):
    tickets(database, JULY, 5, None), tickets(database, JULY, None, closed=JULY)
    assert opening()["Balasan petugas"] == (
        "Petugas menerima 3 tiket, dan hanya 1 yang dibalas. "
        "Ada 1 yang masih menunggu dan 1 yang ditutup tanpa balasan."
    )


def test_a_wait_overnight_is_given_by_the_clock_and_in_opening_hours(database, opening):
    tickets(database, JULY.replace(hour=20), 12 * 60 + 30)
    assert "dalam 12,5 jam (30 menit jika hanya jam kerja dihitung)" in opening()["Balasan petugas"]


def test_a_wait_in_opening_hours_goes_by_those_of_the_tickets_unit(database, opening):
    with database.write() as transaction:
        unit = save_unit(transaction, Unit(name="PMB", hours="Senin-Jumat 08.00-21.00"))
    tickets(database, JULY.replace(hour=20), 12 * 60 + 30, unit=unit.id)
    assert "(1,5 jam jika hanya jam kerja dihitung)" in opening()["Balasan petugas"]


def test_an_empty_a_short_and_a_partly_erased_period_before_are_each_said_to_be_so(database, opening):
    asked(database, 1, JULY)
    said = opening()
    assert said["Periode"].startswith("Tidak ada pembanding")
    assert [text for text in said.values() if "sebelumnya" in (text or "").lower()] == [said["Periode"]]
    asked(database, 3, JUNE + timedelta(19))
    catch_up(database)
    with database.write() as transaction:
        erase_student(transaction, "answer2")
    cautions = opening()["Periode"]
    assert "Pencatatan baru dimulai 20 Juni 2026" in cautions
    assert "Pada periode sebelumnya, 1 dari 3 pertanyaan dihapus riwayatnya" in cautions


def test_questions_go_to_their_categorys_unit_and_tickets_to_their_own(database, loket, opening):
    with database.write() as transaction:
        main = save_unit(transaction, Unit(name="BAAK"))
    graded(database, JULY, right=2, wrong=1), asked(database, 2, JULY, entry="toga", channel="telegram")
    asked(database, 1, JULY, "unknown", None, channel="web")
    assert "unit" not in str(opening()).lower()
    with database.write() as transaction:
        finance = save_unit(transaction, Unit(name="Keuangan"))
        assign_category(transaction, "Biaya", finance.id)
    tickets(database, JULY, 10, unit=main.id), tickets(database, JULY, 40, None, unit=finance.id)
    tickets(database, JULY, 5)
    by_unit = json.loads(loket("report", "--json", "--month", "2026-07").stdout)["by_unit"]
    assert {
        name: (one["students"], one["questions"], one["settled_percent"], one["precision"]["of"])
        for name, one in by_unit.items()
    } == {"BAAK": (3, 3, 66.7, 0), "Keuangan": (3, 3, 100, 3), "": (0, 0, None, 0)}
    said = opening()
    assert "Tiket dibalas: 1 dari 2\nSeparuh tiket dibalas dalam: 40 menit" in said["Unit: Keuangan"]
    assert "Tiket dibalas: 1 dari 1" in said["Unit: Tanpa unit"]


def test_a_gap_is_called_the_commonest_only_if_it_came_up_again(database, opening):
    asked(database, 1, JULY, "choices"), asked(database, 1, JULY, "choices", "toga")
    assert opening()["Yang perlu dilengkapi"] == "Tidak ada kekurangan jawaban yang berulang."
    asked(database, 1, JULY, "choices", "toga")
    assert "mirip “toga?” (2 kali)" in opening()["Yang perlu dilengkapi"]


def test_a_printed_figure_stays_on_its_own_periods_line(database, loket, browser, tmp_path):
    for month in (JUNE, JULY):
        graded(database, month, right=2, wrong=1), tickets(database, month, *[3000] * 110, *[None] * 40)
    loket("report", tmp_path / "r.html", "--month", "2026-07")
    with browser.new_page(viewport={"width": 688, "height": 900}) as page:  # A4, less its margins
        page.emulate_media(media="print")
        page.set_content((tmp_path / "r.html").read_text())
        lines = page.locator(".services tbody tr").first.locator("small")
        tops = [one.bounding_box()["y"] for one in lines.all()]
        assert (len(tops), max(tops) - min(tops) < 3) == (9, True)
        assert page.evaluate("document.documentElement.scrollWidth") == 688


@given(st.lists(st.none() | st.integers(0, 50), min_size=1))
def test_the_median_wait_ranks_an_unanswered_ticket_last(waits):
    assert median_wait(waits) == sorted(waits, key=lambda wait: (wait is None, wait))[(len(waits) - 1) // 2]


def test_a_share_is_never_rounded_to_all_or_none():
    assert [share(part, 1000) for part in (0, 1, 500, 999, 1000)] == ["0%", "<1%", "50%", ">99%", "100%"]
