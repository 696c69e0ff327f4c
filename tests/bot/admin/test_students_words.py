"""Viewers and report files get none of a student's own words."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace

from bot.quality.reports.files import FORMATS
from knowledge_base.accounts.accounts import AccountRole
from knowledge_base.chats import feedback
from knowledge_base.content.editing import editing
from knowledge_base.content.history import list_changes
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.content.snapshot import current_revision
from knowledge_base.storage.database import Database
from tests.bot.admin.test_roles import ROUTES
from tests.support.admin import app_for, client_for, words
from tests.support.chats import converse, graded, log, open_ticket
from tests.support.released import released_database

MARKER = "zebrakuning"


def readable(content):
    """Lower case, and a workbook unpacked."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace").lower()


def plant(live_base, editor):
    """Puts the marker wherever a student's words are kept. Returns the id of the article that was quoted."""
    database = live_base.database
    graded(editor, database, f"{MARKER} ongkos wisuda", "biaya-wisuda")
    with database.write() as transaction:
        article = ARTICLES.all(transaction)[0]
        entry = ENTRIES.get(transaction, "biaya-wisuda")
        for outcome in ("answer", "choices", "unknown", "article", "smalltalk", "paused"):
            sent = {"reply": article.text if outcome == "article" else entry.answer, "articles": (article.id,)}
            id = log(transaction, f"{MARKER} {outcome}", outcome, entry=entry.id, category=entry.category, **sent)
            feedback.record_vote(transaction, id, helpful=False)
        unwanted = log(transaction, f"{MARKER} resep rendang")
    for question in ("berapa biaya wisuda", "saya hamil, apa boleh ikut praktikum", "gejala covid apa saja"):
        converse(live_base, f"{question} {MARKER}?")
    for chat in (7, 8):
        ticket = open_ticket(database, chat, f"{MARKER} tiket {chat}")
    editor.submit("/admin/tiket/balas", {"tiket": ticket, "balasan": "Boleh.", "usulkan": "on", "tutup": "on"})
    editor.get("/admin/tinjau")
    for dish in ("soto", "rendang"):  # the first mark is removed again
        mark = {"pilih": "1", "teks-1": f"{dish} {MARKER}", "percakapan-1": unwanted, "tetap": "1"}
        assert "Ditandai" in words(editor.submit("/admin/tinjau/luar-cakupan", mark))
        if dish == "soto":
            id = editor.read("/admin/tinjau/luar-cakupan").select_one("[name=id]")["value"]
            editor.submit("/admin/tinjau/luar-cakupan/hapus", {"id": id})
    with editing(database, author="x", summary="Ralat") as edit:
        edit.put(ENTRIES, [replace(entry, answer="Gratis.")])
        edit.put(ARTICLES, [replace(article, text="Dicabut.")])
    live_base.refresh()
    return article.id


def test_no_page_or_report_shows_a_viewer_a_students_words(live_base, loket, tmp_path):
    app = app_for(live_base)
    editor, viewer = (client_for(live_base, role, app=app) for role in ("editor", "viewer"))
    article = plant(live_base, editor)
    with live_base.database.read() as transaction:
        revision = current_revision(transaction)
    fillings = {"{suffix}": FORMATS, "{revision}": range(2, revision + 1)}
    shown_to_editors = set()
    for path, (least,) in [(path, needs) for method, path, needs in ROUTES if method == "GET"]:
        query = {"id": article if "artikel" in path else "biaya-wisuda", "sebelum": revision, "q": "rendang"}
        blank = next(iter(re.findall(r"\{.*?\}", path)), "{}")
        for filling in fillings.get(blank, [1]):
            address, asked = "/admin" + path.replace(blank, str(filling)), {} if path == "/riwayat" else query
            response = viewer.get(address, params=asked)
            assert MARKER not in readable(response.content), address
            assert response.is_success or least is not AccountRole.VIEWER or path == "/lampiran/{id}", address
            if least is AccountRole.VIEWER and MARKER in readable(editor.get(address, params=asked).content):
                shown_to_editors.add(path)
    # A made-up category, which the try-it box names.
    assert "~rendang" not in live_base.cascade.matcher.categories.values()
    assert shown_to_editors >= {"/", "/tinjau", "/entri/penerima", "/artikel/penerima", "/coba", "/riwayat/{revision}"}
    for suffix in FORMATS:
        loket("report", file := tmp_path / f"laporan.{suffix}")
        assert MARKER not in readable(file.read_bytes())
        assert "berapa biaya wisuda?" in readable(file.read_bytes())
    assert MARKER not in loket("report", "--json").stdout
    assert "Berapa biaya wisuda? 2\N{MULTIPLICATION SIGN} tidak membantu" in words(viewer.get("/admin/tinjau"))


def test_upgrade_takes_marked_questions_out_of_the_historys_lines(data_folder):
    lines = {
        f"Tinjauan: di luar cakupan “{MARKER} “ya””": "Tinjauan: di luar cakupan",
        f"Tinjauan: di luar cakupan “{MARKER}”: diurungkan": "Tinjauan: di luar cakupan: diurungkan",
        f"Hapus tanda di luar cakupan {MARKER}-ya: dipulihkan": "Hapus tanda di luar cakupan: dipulihkan",
        "Ubah entri “di luar cakupan”": "Ubah entri “di luar cakupan”",
    }
    with released_database(data_folder, None) as url:
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection, connection:
            connection.executemany(
                "INSERT INTO changes VALUES (?, '2026-01-01 00:00:00', 'x', ?)", enumerate(lines, 900)
            )
        with closing(Database.open(url)) as database, database.read() as transaction:
            assert [one.summary for one in list_changes(transaction, limit=4)][::-1] == list(lines.values())
