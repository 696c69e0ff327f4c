import io
import json
import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from scipy.stats import binomtest

from bot.quality.reports.accuracy import wilson
from bot.quality.reports.period import Period
from bot.quality.reports.waits import Distribution
from bot.quality.review.grading import Judgement, record_grade
from knowledge_base.chats import feedback
from knowledge_base.chats.counts import catch_up
from knowledge_base.chats.grades import Verdict
from knowledge_base.chats.retention import erase_student, expire_text
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.delivery.receipts import DeliveryStatus, Receipt, add_receipt
from knowledge_base.records import Entry
from knowledge_base.tickets.threads import Ticket, add_ticket
from tests.support.chats import log

JAKARTA = ZoneInfo("Asia/Jakarta")
MONDAY = datetime(2026, 3, 1, 17, 0, tzinfo=UTC)  # midnight in Jakarta, while it is still Sunday in UTC
DAYS = ("--from", "2026-03-02", "--to", "03/03/2026")
HOSTILE = '=HYPERLINK("x")<script>alert(1)</script>'
# The outcome, the bot's best entry, the RVM's category, and what is right.
LOG = [
    ("answer", "ukt", "Biaya", "ukt"),
    ("answer", "ukt", "Biaya", "ukt"),
    ("answer", "wisuda", "Biaya", "wisuda"),
    ("answer", "ukt", "Biaya", "cicil"),
    ("choices", "cicil", "Biaya", "cicil"),
    ("unknown", "ukt", "~toga", "wisuda"),
    ("article", "ukt", "Biaya", Verdict.EXCERPT),
    ("answer", "ukt", "Biaya", Verdict.NO_ANSWER),
    ("unknown", None, None, Verdict.NO_ANSWER),
    ("unknown", None, None, Verdict.ARTICLE),
]


@pytest.fixture
def ids(database):
    kinds = {"ukt": "Biaya", "cicil": "Biaya", "wisuda": "Lulus"}
    titles = {"ukt": "ukt?", "cicil": HOSTILE, "wisuda": "wisuda?"}
    with editing(database, author="x", summary="x") as edit:
        edit.put(ENTRIES, [Entry(id=id, phrasings=(titles[id],), answer="a", category=kinds[id]) for id in kinds])
    with database.write() as transaction:
        ids = [
            log(
                transaction,
                "x",
                outcome,
                entry=best,
                category=kinds.get(best),
                guess=guess,
                at=MONDAY + timedelta(hours=3 * n),
                ms=10 * n,
            )
            for n, (outcome, best, guess, _) in enumerate(LOG)
        ]
        log(transaction, "cicil?", "answer", reason="chosen", entry="cicil", at=MONDAY)
        log(transaction, "halo", "smalltalk", reason="courtesy", at=MONDAY)
        for outside in (MONDAY - timedelta(seconds=1), MONDAY + timedelta(days=2)):
            log(transaction, at=outside)
        for id, helpful in ((ids[0], True), (ids[3], False), (ids[7], False)):
            feedback.record_vote(transaction, id, helpful=helpful)
        for minutes in (10, 30, 300, None):
            answered = minutes and MONDAY + timedelta(minutes=minutes)
            add_ticket(
                transaction,
                Ticket(student="s", channel="telegram", address="1", name="", opened=MONDAY, answered=answered),
            )
        add_ticket(
            transaction, Ticket(student="s", channel="telegram", address="", name="", opened=MONDAY, closed=MONDAY)
        )
    catch_up(database)
    return ids


def grade(database, ids, rights=tuple(right for *_, right in LOG)):
    frame = Period(date(2026, 3, 2), date(2026, 3, 3), JAKARTA).slots
    with database.write() as transaction:
        for id, right in zip(ids, rights, strict=True):
            judgement = Judgement(right) if isinstance(right, Verdict) else Judgement(Verdict.ENTRY, right)
            assert record_grade(transaction, id, judgement, frame=frame, grader="x")


def report(loket):
    return json.loads(loket("report", *DAYS, "--json").stdout)


def test_accuracy_matches_a_small_log_worked_out_independently(loket, database, ids):
    grade(database, ids)
    made = report(loket)
    accuracy = made["accuracy"]
    assert {
        name: (one["hits"], one["of"]) for name, one in accuracy.items() if isinstance(one, dict) and "of" in one
    } == {
        "classification_accuracy": (4, 6),
        "answer_accuracy": (5, 10),
        "answer_accuracy_of_answerable": (5, 8),
        "precision": (4, 6),
        "coverage": (4, 8),
    }
    assert accuracy["answer_accuracy"] == {"hits": 5, "of": 10, "percent": 50, "low": 23.7, "high": 76.3}
    assert accuracy["confusion"] == {
        "actual": ["Biaya", "Lulus"],
        "predicted": ["Biaya", "Lulus", "(lainnya)"],
        "counts": [[4, 0, 0], [1, 0, 1]],
    }
    rows = [(row["category"], row["questions"], row["answer_accuracy"]["hits"]) for row in accuracy["by_category"]]
    assert rows == [("Biaya", 4, 3), ("Lulus", 2, 1)]
    assert [point["answer_accuracy"]["percent"] for point in made["accuracy_over_time"]] == [62.5, 0]
    assert made["sample"] == {"questions": 10, "stretches": [["2026-03-02", "2026-03-03"]], "surplus_grades": 0}


def test_activity_matches_the_same_log_in_the_offices_days(loket, ids):
    made = report(loket)
    assert (made["questions"], made["taps"], made["smalltalk"]) == (10, 1, 1)
    assert made["outcomes"] == {"answer": 5, "article": 1, "choices": 1, "unknown": 3, "announced": 0, "paused": 0}
    assert {day: sum(counts.values()) for day, counts in made["days"].items()} == {"2026-03-02": 8, "2026-03-03": 2}
    assert made["busy_hours"][0] == [1, 0, 0] * 8
    assert (made["latency_ms"]["median"], made["latency_ms"]["p95"]) == (40, 90)
    tickets = made["tickets"]
    assert tickets.pop("minutes_to_first_reply")["median"] == 30
    assert tickets == {"opened": 5, "answered": 3, "unanswered": 2, "waiting": 1}
    assert made["votes"] == {"helpful": 1, "unhelpful": 2}
    assert [(one["entry"], one["count"]) for one in made["most_asked"]] == [("ukt", 4), ("cicil", 1), ("wisuda", 1)]
    assert made["worst_rated"] == [{"question": "ukt?", "count": 2, "previous": 0, "entry": "ukt", "helpful": 1}]
    assert [(one["question"], one["entry"], one["count"]) for one in made["most_missed"]] == [
        ("Topik lain", None, 2),
        (HOSTILE, "cicil", 1),
        ("Tanpa entri yang cocok (topik terdekat: Biaya)", None, 1),
    ]


def test_previous_period_has_the_totals_of_its_own_report(loket, ids):
    own, next_days = report(loket), ("--from", "2026-03-04", "--to", "2026-03-05")
    previous = json.loads(loket("report", *next_days, "--json").stdout)["previous"]
    assert previous == {name: own[name] for name in previous}
    assert {"first", "last", "questions", "students", "channels", "outcomes", "tickets"} <= previous.keys()


def test_expiry_leaves_every_figure(loket, database, ids):
    grade(database, ids)
    before = report(loket)
    with database.write() as transaction:
        expire_text(transaction, datetime.now(UTC))
    assert report(loket) | {"made": ""} == before | {"made": ""}


def test_skipped_questions_widen_the_interval_both_ways(loket, database, ids):
    grade(database, ids, ["ukt", "ukt", "wisuda", "cicil", *[Verdict.SKIPPED] * 6])
    accuracy = report(loket)["accuracy"]
    assert (accuracy["graded"], accuracy["skipped"]) == (4, 6)
    # Wilson's low end for 3 of 10, and its high end for 9 of 10.
    assert accuracy["answer_accuracy"] == {"hits": 3, "of": 4, "percent": 75, "low": 10.8, "high": 98.2}


def test_with_nothing_graded_every_format_says_so(loket, ids, tmp_path):
    assert report(loket)["accuracy"] is None
    assert "no accuracy" in loket("report", tmp_path / "r.html", *DAYS).stdout
    assert "Belum ada sampel" in (tmp_path / "r.html").read_text()
    loket("report", tmp_path / "r.xlsx", *DAYS)
    assert "Belum ada sampel" in dict(load_workbook(tmp_path / "r.xlsx")["Rincian"].values)["Akurasi"]


def test_html_loads_nothing_and_an_entrys_title_stays_text(loket, database, ids, tmp_path):
    grade(database, ids)
    loket("report", tmp_path / "r.HTML", *DAYS)
    html = (tmp_path / "r.HTML").read_text()
    page = BeautifulSoup(html, "lxml")
    assert not page.select("script, link, img, [src], [href]")
    assert not re.search(r"url\(|@import", html)
    assert "<script>alert(1)" in page.get_text()
    assert page.select_one("#classification_accuracy strong").text == "66,7%"
    loket("report", tmp_path / "r.xlsx", *DAYS)
    workbook = load_workbook(io.BytesIO((tmp_path / "r.xlsx").read_bytes()))
    assert list(workbook["Akurasi"].values)[2][:6] == ("Akurasi jawaban", 5, 10, 50, 23.7, 76.3)
    assert "HYPERLINK" in workbook["Sering terlewat"]["A3"].value
    assert not [cell for sheet in workbook for row in sheet for cell in row if cell.data_type == "f"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["r.pdf"], "ends in .html, .xlsx or .json"),
        (["--from", "2026-03-05", "--to", "2026-03-01"], "runs backwards"),
        (["--to", "9999-12-31"], "between the years"),
        (["--from", "kemarin"], "Invalid value for '--from'"),
        (["--month", "2026-13"], "is not a month"),
        (["--month", "2026-03-05"], "is not a month"),
        (["--month", "2199-01"], "has not begun"),
        (["--month", "0001-01"], "between the years"),
        (["--month", "last", "--to", "2026-03-01"], "either --month"),
        (["missing/r.html"], "cannot be written"),
    ],
)
def test_bad_arguments_get_one_line(loket, database, arguments, message):
    result = loket("report", *arguments)
    assert result.exit_code
    assert message in result.stderr


@given(st.integers(0, 500), st.integers(0, 500))
def test_interval_is_wilsons(hits, misses):
    expected = binomtest(hits, hits + misses + 1).proportion_ci(method="wilson")
    assert wilson(hits, hits + misses + 1) == pytest.approx(tuple(expected), abs=1e-9)


@given(st.lists(st.integers(0, 50), min_size=1))
def test_percentiles_and_bands_are_numpys(values):
    spread = Distribution.of(Counter(values), (10, 25))
    assert [spread.median, spread.p95] == np.quantile(values, [0.5, 0.95], method="inverted_cdf").tolist()
    assert spread.bands == np.histogram(values, [0, 10, 25, 99])[0].tolist()


def test_questions_are_counted_by_channel_and_student_with_whatsapps_messages(loket, database, tmp_path):
    with database.write() as transaction:
        for channel, student in [("web", "a"), ("whatsapp", "b"), ("whatsapp", "b"), ("whatsapp", "c")]:
            log(transaction, channel=channel, student=student, at=MONDAY)
        log(transaction, "halo", "smalltalk", reason="courtesy", channel="telegram", student="d", at=MONDAY)
        log(transaction, channel="rasa", student="e", at=MONDAY - timedelta(seconds=1))
        add_receipt(transaction, Receipt("1", MONDAY, fate=DeliveryStatus.DELIVERED, is_billable=True))
        add_receipt(transaction, Receipt("2", MONDAY, is_template=True, fate=DeliveryStatus.FAILED, is_billable=True))
        add_receipt(transaction, Receipt("3", MONDAY - timedelta(seconds=1)))
    catch_up(database)
    with database.write() as transaction:
        erase_student(transaction, "c")
    report = json.loads(loket("report", "--json", *DAYS, tmp_path / "r.html").stdout)
    assert (report["students"], report["channels"]) == (2, {"whatsapp": 3, "web": 1})
    assert report["whatsapp_messages"] == {"sent": 2, "delivered": 1, "failed": 1, "templates": 1, "billable": 1}
    page = (tmp_path / "r.html").read_text()
    assert all(text in page for text in ("dari 2 mahasiswa", "WhatsApp: 3;", "Berbayar menurut Meta"))
