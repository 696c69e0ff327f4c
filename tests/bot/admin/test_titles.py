"""Editors give entries titles."""

from datetime import date

import pytest

from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.records import Entry
from tests.support.admin import client_for, soup, words
from tests.support.chats import ask, open_ticket
from tests.support.forms import fields_of, send
from tests.support.importing import Base

POOL = Entry(id="kolam", phrasings=("kolam renang dmn?",), answer="Di belakang.")
FORM = "/admin/entri/ubah?id=kolam"


@pytest.fixture
def editor(live_base):
    return client_for(live_base, "editor")


@pytest.fixture
def base(live_base):
    base = Base(live_base.database)
    base.put(POOL)
    return base


def test_a_title_names_the_entry_across_the_site_until_it_is_undone(editor, base):
    saved = send(editor, editor.get(FORM), "Simpan", judul=" Letak  <kolam> ")
    assert (base["kolam"].given_title, soup(saved).h1.text) == ("Letak <kolam>", "Letak <kolam>")
    assert soup(saved).select_one("a[href^='/admin/coba?']")["href"].endswith("dmn%3F")
    for path in ("/admin/entri?q=letak", "/admin/cari?q=letak", "/admin/riwayat"):
        assert "Letak <kolam>" in words(editor.get(path))
    send(editor, saved, "Urungkan")
    assert base["kolam"] == POOL


def test_a_title_merges_with_a_colleagues_answer_and_conflicts_with_their_title(editor, base):
    form = editor.get(FORM)
    base.edit("kolam", answer="Di depan.")
    form = send(editor, form, "Simpan", judul="Letak kolam")
    assert (base["kolam"].title, base["kolam"].answer) == ("Letak kolam", "Di depan.")
    base.edit("kolam", given_title="Kolam renang")
    conflict = send(editor, form, "Simpan", judul="Lokasi kolam")
    assert (conflict.status_code, [one.text for one in soup(conflict).select(".differences dt")]) == (409, ["Judul"])


@pytest.mark.parametrize(
    ("title", "said"),
    [("x" * 81, "Judul terlalu panjang"), ("Kolam untuk Siti Aminah", "Siti Aminah"), ("sauna!", "sudah dipakai")],
)
def test_a_doubtful_title_is_not_saved_unasked(editor, base, title, said):
    base.put(Entry(id="sauna", phrasings=("Ada sauna?",), answer="Ada.", given_title="Sauna"))
    page = send(editor, editor.get(FORM), "Simpan", judul=title)
    assert said in words(page)
    assert (soup(page).select_one("[name=judul]")["value"], base["kolam"]) == (title, POOL)


def test_next_years_entry_may_share_a_title_and_be_picked_by_it(editor, base):
    base.put(Entry(id="lama", phrasings=("Sauna?",), answer="Ada.", given_title="Kolam", valid_until=date(2098, 1, 1)))
    send(editor, editor.get(FORM), "Simpan", judul="Kolam", mulai="2/1/2098", lanjutan="sauna")
    assert (base["kolam"].title, base["kolam"].follow_ups) == ("Kolam", ("lama",))


def test_an_entry_from_a_ticket_or_from_the_queue_can_be_given_a_title(editor, database):
    id = open_ticket(database, 7, "parkir motor di mana?")
    editor.submit("/admin/tiket/balas", {"tiket": id, "balasan": "Gedung B.", "usulkan": "on"})
    send(editor, editor.get("/admin/tiket/usulan"), "Terbitkan", judul="Parkir motor")
    ask(database, "ada kolam renang ga")
    form = editor.read("/admin/tinjau").select_one("form.cluster")
    ticks = [box["value"] for box in form.select("[name=pilih]")]
    editor.submit("/admin/tinjau/baru", fields_of(form) | {"pilih": ticks, "jawaban": "Ada.", "judul": "Kolam renang"})
    assert [entry.given_title for entry in take_snapshot(database).entries[-2:]] == ["Parkir motor", "Kolam renang"]


def test_a_new_entry_from_slang_comes_with_a_proper_title(editor, database):
    id = open_ticket(database, 7, "parkir motor dmn sih kak")
    editor.submit("/admin/tiket/balas", {"tiket": id, "balasan": "Gedung B.", "usulkan": "on"})
    send(editor, editor.get("/admin/tiket/usulan"), "Terbitkan")
    ask(database, "ada kolam renang ga")
    send(editor, editor.get("/admin/tinjau"), "Terbitkan", jawaban="Ada.")
    titles = [entry.given_title for entry in take_snapshot(database).entries[-2:]]
    assert titles == ["Lokasi parkir motor", "Apakah ada kolam renang?"]
