"""Posting, correcting and ending announcements on the admin site."""

import pytest

from bot.announcing.rushes import look_for_rushes
from bot.office.clock import now
from knowledge_base.content.announcements import announcements_in_force
from tests.support.admin import client_for, soup, words
from tests.support.announcements import OUTAGE, announce
from tests.support.chats import ask
from tests.support.forms import fields_of, send

NEW, LIST = "/admin/pengumuman/baru", "/admin/pengumuman"
PORTAL = "Portal <b>sedang</b> gangguan & lambat."


@pytest.fixture
def editor(live_base):
    return client_for(live_base, "editor")


def in_force(database):
    with database.read() as transaction:
        return announcements_in_force(transaction, now())


def post(editor, page, **typed):
    return send(editor, page, "Umumkan", aksi="umumkan", **typed)


def test_announcement_is_previewed_posted_edited_and_ended(editor, database):
    tried = send(editor, editor.get(NEW), "Lihat pratinjau", teks=PORTAL, sampai="3 jam")
    assert (PORTAL in soup(tried).select_one(".bubble").text, in_force(database)) == (True, [])
    assert PORTAL in words(post(editor, tried))
    assert PORTAL in words(editor.get("/admin/"))
    assert "gangguan" in editor.get("/widget").text
    assert "<b>sedang" not in editor.get("/widget").text

    (before,) = in_force(database)
    page = editor.get("/admin/pengumuman/ubah?id=1")
    held = send(editor, page, "Simpan", aksi="umumkan", teks="Portal sudah pulih.")
    assert ("Belum diumumkan" in words(held), in_force(database)) == (True, [before])
    listed = send(editor, held, "Simpan", aksi="umumkan")
    assert [(one.text, one.ends) for one in in_force(database)] == [("Portal sudah pulih.", before.ends)]
    assert send(editor, page, "Simpan", aksi="umumkan").status_code == 409

    assert "Sudah berakhir Portal sudah pulih." in words(send(editor, listed, "Akhiri"))
    assert "Portal sudah pulih" not in editor.get("/").text
    assert editor.get("/admin/pengumuman/ubah?id=1").status_code == 404


@pytest.mark.parametrize(
    ("text", "until", "cause"),
    [(PORTAL, "nanti", "tidak terbaca"), ("...", "1 jam", "Tulis isi"), ("a" * 601, "1 jam", "600")],
)
def test_refused_form_keeps_what_was_typed(editor, database, text, until, cause):
    page = send(editor, editor.get(NEW), "Lihat pratinjau", teks=text, sampai=until)
    kept = fields_of(soup(page).select_one("main form"))
    assert (page.status_code, cause in words(page), kept["teks"], kept["sampai"]) == (400, True, [text], [until])


def test_unticked_entry_and_question_are_spared(editor, database):
    ask(database, "toga wisuda bayar di mana")
    tried = send(editor, editor.get(NEW), "Lihat pratinjau", teks="Biaya wisuda dan toga naik.", sampai="besok")
    ticked = fields_of(soup(tried).select_one("main form"))
    assert (bool(ticked["entri"][0]), ticked["tanya"]) == (True, ["toga wisuda bayar di mana"])
    post(editor, tried, entri=[], tanya=[])
    reach = in_force(database)[0].reach
    assert (reach.entries, ticked["entri"][0] in reach.spared_entries) == ((), True)
    assert reach.spared_questions == ("toga wisuda bayar di mana",)


def test_rush_on_the_home_page_leads_to_an_announcement_that_covers_it(editor, live_base, database):
    ask(database, *OUTAGE)
    look_for_rushes(database, live_base.coverage, now())
    assert "lemot" not in client_for(live_base, "viewer").get(LIST).text
    home = editor.get("/admin/")
    assert "Lonjakan: 6 mahasiswa" in words(home)
    form = editor.get(soup(home).find("a", string="Buat pengumuman")["href"])
    post(editor, send(editor, form, "Lihat pratinjau", teks="Teknisi sedang bekerja.", sampai="17 jam"))
    assert "Lonjakan:" not in words(editor.get("/admin/"))
    assert "Teknisi sedang bekerja." in editor.post("/api/ask", json={"text": "portal error dr tadi"}).json()["text"]


def test_rush_can_be_waved_away(editor, live_base, database):
    ask(database, *OUTAGE)
    look_for_rushes(database, live_base.coverage, now())
    send(editor, editor.get("/admin/"), "Abaikan")
    look_for_rushes(database, live_base.coverage, now())
    assert "Lonjakan:" not in words(editor.get("/admin/"))
    assert "sudah ditangani" in words(editor.get(f"{NEW}?lonjakan=1"))


def test_coba_bot_says_what_an_announcement_did(editor, live_base):
    announce(live_base, "Lift gedung rektorat sedang rusak.")
    announce(live_base, "Biaya wisuda naik.")
    alone, above = (words(editor.get("/admin/coba", params={"q": q})) for q in ("liftnya macet ya", "biaya wisuda"))
    assert "sedang rusak" in alone
    assert "menilainya terkait dengan pengumuman" in alone
    assert "cukup meyakinkan" not in alone
    assert "Biaya wisuda naik." in above
    assert "pengumuman itu ikut dikirim" in above
