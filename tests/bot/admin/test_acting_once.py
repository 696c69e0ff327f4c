import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from sqlalchemy import select

import bot.admin
from bot.admin import sent_forms
from bot.admin.knowledge import articles
from bot.admin.request import SESSION_COOKIE
from knowledge_base.accounts import accounts
from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.storage.tables import submissions
from knowledge_base.tickets.threads import notes_of
from tests.support.admin import PASSWORD, account_for, app_for, client_for, routes, soup, words
from tests.support.chats import open_ticket
from tests.support.forms import fields_of, send

ARTICLE = {"judul": "Aturan parkir", "isi": "Motor diparkir di belakang gedung."}


def parking_articles(live_base):
    with live_base.database.read() as transaction:
        return [one for one in ARTICLES.all(transaction) if one.title == ARTICLE["judul"]]


def test_every_route_that_takes_a_form_looks_for_an_earlier_copy(live_base, monkeypatch):
    monkeypatch.setattr(sent_forms.submissions, "forget_submission", lambda *_: None)
    monkeypatch.setattr(sent_forms.SentForm, "_seal", lambda *_: b"")
    monkeypatch.setattr(sent_forms, "_PATIENCE", sent_forms.timedelta())
    admin = client_for(live_base, "admin")
    for path in sorted(set(routes("POST")) - {"/keluar"}):
        address = "/admin" + re.sub(r"\{.*?\}", "1", path)
        admin.submit(address, {"kunci": "k"}, follow_redirects=False)
        assert "sudah dikirim" in words(admin.submit(address, {"kunci": "k"})), path


def test_no_form_can_have_a_csrf_token_without_a_key():
    files = Path(bot.admin.__file__).with_name("templates").rglob("*.html")
    assert [file.name for file in files if "csrf" in file.read_text()] == ["ui.html"]


def test_copies_in_flight_on_several_servers_send_one_reply(live_base):
    ticket = open_ticket(live_base.database, 7, "Kapan kartu saya jadi?")
    editor = client_for(live_base, "editor")
    form = editor.read(f"/admin/tiket/{ticket}").select_one("form:has([name=balasan])")
    copies = [client_for(live_base, app=app_for(live_base)) for _ in range(4)]

    def post(copy):
        copy.cookies = editor.cookies
        return words(copy.post(form["action"], data=fields_of(form) | {"balasan": "Besok.", "tutup": "on"}))

    with ThreadPoolExecutor() as pool:
        assert all("masuk antrean kirim" in said for said in pool.map(post, copies))
    with live_base.database.read() as transaction:
        assert [note.text for note in notes_of(transaction, ticket)].count("Besok.") == 1


def test_a_form_acts_again_only_if_it_is_changed_or_opened_again(live_base):
    editor = client_for(live_base, "editor")
    form = editor.get("/admin/artikel/baru")
    for _ in range(2):
        assert "Artikel disimpan" in words(send(editor, form, "Simpan", **ARTICLE))
    assert len(parking_articles(live_base)) == 1
    send(editor, form, "Simpan", **ARTICLE | {"isi": "Mobil di depan."})
    send(editor, editor.get("/admin/artikel/baru"), "Simpan", **ARTICLE)
    assert len(parking_articles(live_base)) == 3


def test_a_form_that_broke_off_after_saving_is_not_run_again(live_base):
    editor = client_for(live_base, "editor")
    form = editor.get("/admin/artikel/baru")
    with pytest.MonkeyPatch.context() as patch, suppress(ZeroDivisionError):
        patch.setattr(articles.forms, "saved", lambda *_, **__: 1 / 0)
        send(editor, form, "Simpan", **ARTICLE)
    assert "Periksa hasilnya" in words(send(editor, form, "Simpan", **ARTICLE))
    assert len(parking_articles(live_base)) == 1


def test_reloading_a_reset_keeps_the_new_password_and_the_link_is_not_stored(live_base):
    account_for(live_base.database, "editor", "sari")
    admin, sari = client_for(live_base, "admin"), client_for(live_base)
    page = admin.get("/admin/akun")
    link = soup(send(admin, page, "Atur ulang")).select_one("[data-select]")["value"]
    invitation, before = sari.get(link), sari.cookies[SESSION_COOKIE]
    for _ in range(2):  # the second copy carries the session that the first one started
        assert "sudah disimpan" in words(send(sari, invitation, "Simpan dan masuk", sandi=PASSWORD, ulang=PASSWORD))
    assert soup(send(admin, page, "Atur ulang")).select_one("[data-select]")["value"] == link
    with live_base.database.read() as transaction:
        assert accounts.find_account(transaction, "sari").has_password
        stored = repr(transaction.execute(select(submissions)).all())
    assert not [one for one in (link.rpartition("/")[2], before, sari.cookies[SESSION_COOKIE]) if one in stored]

    with live_base.database.write() as transaction:
        accounts.spend_token(transaction, admin.cookies[SESSION_COOKIE], accounts.TokenKind.SESSION)
    assert link not in send(admin, page, "Atur ulang").text


def test_changing_a_password_twice_reports_no_failure(live_base):
    editor = client_for(live_base, "editor")
    page = editor.get("/admin/sandi")
    session = editor.cookies[SESSION_COOKIE]
    for _ in range(2):
        editor.cookies.clear()
        editor.cookies.set(SESSION_COOKIE, session, "loket.test", "/admin")
        typed = {"lama": PASSWORD, "sandi": "teh manis sore hari", "ulang": "teh manis sore hari"}
        assert "Kata sandi diganti" in words(send(editor, page, "Ganti kata sandi", **typed))
