import json
from datetime import timedelta

import pytest

from bot.office.clock import now
from bot.quality.reports.accuracy import ENOUGH_GRADES
from bot.sample.history import simulate_history
from knowledge_base.chats.grades import find_grade
from knowledge_base.chats.retention import expire_text
from tests.support.admin import client_for, soup, words
from tests.support.chats import ask, converse, log
from tests.support.forms import fields_of


@pytest.fixture
def editor(live_base):
    return client_for(live_base, "editor")


def grade(editor, **fields):
    return editor.submit(editor.read("/admin/nilai").select_one("main form[method=post]")["action"], fields)


def test_eval_replays_what_staff_graded(editor, live_base, loket):
    assert "nothing to replay" in loket("eval", "--graded").stderr
    converse(live_base, "ongkos ikut wisuda brp")
    assert "tidak ditemukan" in words(grade(editor, cari="tidak ada", uji="on"))
    assert "Tidak ada yang perlu dinilai" in words(grade(editor, cari="alamat kampus", uji="on"))
    (failure,) = json.loads(loket("eval", "--graded", "--json").stdout)["failures"]
    assert (failure["question"], failure["expected"], failure["id"]) == (
        "ongkos ikut wisuda brp",
        "alamat",
        "biaya-wisuda",
    )


def test_staff_cannot_pick_what_to_grade_but_can_return_to_a_skipped_question(editor, database):
    (id,) = ask(database, "parkir di mana")
    assert editor.get(f"/admin/nilai/{id}").status_code == 404
    grade(editor, putusan="skipped")
    assert "Dilewati" in words(editor.get("/admin/nilai/daftar"))
    assert "parkir di mana" in words(editor.get(f"/admin/nilai/{id}"))
    assert editor.submit(f"/admin/nilai/{id}", {"putusan": "bagus"}).status_code == 400
    editor.submit(f"/admin/nilai/{id}", {"putusan": "no_answer"})
    assert editor.read("/admin/nilai").select_one("#sampel").text == "1"


def screen(editor):
    return editor.read("/admin/nilai").select_one("main form[method=post]")


def test_two_graders_get_different_questions_and_each_keeps_their_own(editor, live_base):
    ask(live_base.database, "satu", "dua")
    colleague = client_for(live_base, "editor", "sari")
    mine, theirs = screen(editor)["action"], screen(colleague)["action"]
    assert mine != theirs
    assert (screen(colleague)["action"], screen(editor)["action"]) == (theirs, mine)
    assert screen(client_for(live_base, "editor", "third")) is None


def test_a_colleagues_grade_is_replaced_only_after_it_has_been_shown(editor, live_base, monkeypatch):
    monkeypatch.setattr("bot.quality.review.grading.RESERVED_FOR", timedelta(0))
    (id,) = ask(live_base.database, "parkir di mana")
    left_open = screen(editor)
    grade(client_for(live_base, "editor", "sari"), entri="alamat")

    def send_as(form, **choice):
        page = editor.submit(form["action"], fields_of(form) | choice)
        with live_base.database.read() as transaction:
            return page, find_grade(transaction, id)

    assert send_as(left_open, entri="alamat")[1].grader == "sari"
    page, kept = send_as(left_open, putusan="no_answer")
    assert (kept.grader, kept.entry) == ("sari", "alamat")
    assert "Sudah dinilai oleh sari: “Di mana alamat kampus?”" in words(page)
    assert send_as(soup(page).select_one("main form.card"), putusan="no_answer")[1].verdict == "no_answer"


def test_text_that_expired_under_a_shorter_retention_does_not_hold_the_sample_back(editor, database):
    with database.write() as transaction:
        for _ in range(200):
            log(transaction, at=now() - timedelta(days=20))
        expire_text(transaction, now() - timedelta(days=10))
    ask(database, "satu", "dua")
    for _ in range(2):
        grade(editor, putusan="no_answer")
    assert "Sampel hanya mewakili 2 dari 202 pertanyaan" in words(editor.get("/admin/laporan"))
    assert editor.read("/admin/nilai").select_one("#sampel").text == "2"


def test_a_period_that_cannot_be_read_gets_a_message(editor):
    for query in ("dari=kemarin", "dari=2026-03-05&sampai=2026-03-01", "sampai=0001-01-01"):
        assert "Periksa tanggalnya" in words(editor.get(f"/admin/laporan?{query}"))
    for month in ("kemarin", "2199-01", "0001-01"):
        assert "Periksa bulannya" in words(editor.get(f"/admin/laporan?bulan={month}"))


def test_simulated_history_fills_every_page_and_says_what_it_is(editor, live_base):
    assert "simulasi" not in words(editor.get("/admin/laporan")).lower()
    simulate_history(live_base)
    for page in ("tinjau", "tiket", "tiket/selesai", "tiket/1", "nilai", "nilai/daftar", "laporan"):
        assert "Simulasi" in words(editor.get(f"/admin/{page}")), page
    assert "riwayat percakapan simulasi" in editor.get("/admin/laporan/unduh/html").text
    report = editor.get("/admin/laporan/unduh/json?bulan=last").json()
    assert report["simulated"]
    assert min(report["precision"]["of"], report["previous"]["precision"]["of"]) >= ENOUGH_GRADES
    assert report["channels"].keys() == {"web", "telegram", "whatsapp"}
    assert report["tickets"]["minutes_to_first_reply"]["count"]
    assert report["most_missed"]
