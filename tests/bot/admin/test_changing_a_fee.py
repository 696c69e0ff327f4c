"""Finding every place that states a fee, and everyone who was told the old one."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from bot.office.pause import pause
from knowledge_base.chats.recipients import latest_recipients
from knowledge_base.chats.retention import expire_text
from knowledge_base.content.attachments import store_attachment
from knowledge_base.content.corrections import edits_of
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, ENTRIES, PREFERENCES
from knowledge_base.content.snapshot import current_revision
from knowledge_base.records import Article, Entry, Preference, Status
from tests.support.admin import client_for, words
from tests.support.chats import log
from tests.support.documents import pdf_file

GOWN = Entry(id="toga", phrasings=("Berapa sewa toga?",), answer="Sewanya **Rp175.000**. Ambil di Gedung A.")
RULES = Article(id="tarif", title="Tarif 2026", text="Sewa toga Rp175.000.\nSewa loker Rp175.000.\nDenda Rp3.000.")
PICTURE = b"\x89PNG\r\n\x1a\n"


def put(database, record, **changes):
    with editing(database, author="x", summary="x") as edit:
        edit.put(ENTRIES if isinstance(record, Entry) else ARTICLES, [replace(record, **changes)])


def answer(database, student, day=date.min, **rest):
    with database.write() as transaction:
        text = ENTRIES.get(transaction, "toga").answer_on(day).replace("**", "")
        sent = {"entry": "toga", "reply": text, "revision": current_revision(transaction)}
        log(transaction, outcome="answer", student=student, **sent, **rest)


def excerpt(database, student, text):
    with database.write() as transaction:
        reply = f"Kutipan dari artikel Tarif 2026 (hlm. 3):\n\n“{text}”"
        sent = {"articles": ("tarif",), "reply": reply, "revision": current_revision(transaction)}
        log(transaction, outcome="article", student=student, **sent)


def misled(database, kind="entries", id="toga"):
    with database.read() as transaction:
        found = latest_recipients(transaction, edits_of(transaction, kind, id, UTC))
    return [sorted([*one.sent.values(), *one.quoted.values()]) for one in found]


@pytest.mark.parametrize("has_expired", [False, True])
def test_only_those_who_were_sent_the_wrong_fee_are_listed(database, has_expired):
    for student, text in [
        ("right", "Sewanya Rp175.000. Ambil di Gedung A."),
        ("wrong", "Sewanya Rp715.000. Ambil di Gedung A."),
        ("wrong, reworded", "Sewa toga 715 ribu. Ambil di Gedung A."),
        ("right again", "Sewa toga 175 ribu. Diambil di Gedung A."),
    ]:
        put(database, GOWN, answer=text)
        answer(database, student)
    with database.write() as transaction:
        expire_text(transaction, datetime.now(UTC) - timedelta(0 if has_expired else 1))
    assert misled(database) == [["wrong", "wrong, reworded"]]
    put(database, GOWN, answer="Sewa toga Rp175.000,-. Diambil di Gedung A. Bawa KTM.")
    assert misled(database) == [["wrong", "wrong, reworded"]]


@pytest.mark.parametrize(
    "change",
    [
        {"answer": "Sewanya **Rp175.000**. Ambil di Gedung B."},
        {"answer": "Sewanya **Rp175.000**. Jangan ambil di Gedung A."},
        {"status": Status.RETIRED},
    ],
)
def test_a_correction_needs_no_figure(database, change):
    put(database, GOWN)
    answer(database, "told")
    put(database, GOWN, **change)
    assert misled(database) == [["told"]]


def test_correcting_a_scheduled_fee_spares_those_who_asked_before_it_began(database):
    scheduled = replace(GOWN, next_answer="Sewanya Rp920.000.", next_answer_from=date(2020, 1, 1))
    put(database, scheduled)
    answer(database, "last term")
    answer(database, "this term", date.max)
    put(database, GOWN, answer="Sewanya Rp920.000.")
    assert misled(database) == []
    put(database, GOWN, answer="Sewanya Rp290.000.")
    assert misled(database) == [["this term"]]


def test_replacing_an_attachment_lists_those_who_got_that_one(database):
    for name in ("first.png", "second.png", "third.png"):
        with database.write() as transaction:
            attachment = store_attachment(transaction, name, PICTURE)
        put(database, GOWN, attachment=attachment)
        answer(database, name)
    assert misled(database) == [["second.png"]]


def test_excerpts_are_listed_by_what_they_quoted(live_base):
    database, viewer = live_base.database, client_for(live_base, "viewer")
    put(database, GOWN)
    put(database, RULES)
    for student, text in zip(["gown", "locker", "fine"], RULES.text.splitlines(), strict=True):
        excerpt(database, student, text)
    put(database, RULES, text=RULES.text.replace("175", "200", 1))
    assert misled(database, "articles", "tarif") == [["gown"]]
    link = viewer.read("/admin/artikel/ubah", id="tarif").find("a", string="Lihat siapa")
    assert "Sewa toga Rp175.000" in words(viewer.get(link["href"]))
    put(database, GOWN, answer="Sewanya Rp200.000.")
    link = viewer.read("/admin/entri/ubah", id="toga").find("a", string="Lihat siapa")
    assert "2 mahasiswa menerima kutipan artikel yang menyebut angka yang sama" in words(viewer.get(link["href"]))


def test_search_finds_a_fee_in_attachments_and_the_bots_texts_and_names_what_it_cannot_read(live_base):
    files = {
        "brosur.pdf": pdf_file([["Brosur wisuda", "Sewa toga sebesar Rp 917.000 untuk tiga hari."]]).content,
        "poster 917rb.png": PICTURE,
    }
    with editing(live_base.database, author="x", summary="x") as edit:
        for name, content in files.items():
            id = store_attachment(edit.transaction, name, content)
            edit.put(ENTRIES, [replace(GOWN, id=id, attachment=id)])
        edit.put(PREFERENCES, [Preference("text.greeting", "Halo! Sewa toga kini 917 ribu.")])
        pause(edit.transaction, "Tarif Rp917.000 sedang diperiksa.", by="x")
    page = client_for(live_base, "editor").read("/admin/cari", q="917000")
    assert [mark.text for mark in page.select("mark")] == ["917.000", "917rb", "917 ribu", "917.000"]
    assert page.select_one(".card h2").text == "2 lampiran, 2 teks bot"
    assert [link.text for link in page.select("details.notice a")] == ["poster 917rb.png, pada “Berapa sewa toga?”"]
