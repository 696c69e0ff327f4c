"""Undoing stays on the page, and gives staff their proposal back."""

import pytest

from knowledge_base.content.snapshot import take_snapshot
from tests.support.admin import client_for, soup, words
from tests.support.chats import ask, open_ticket
from tests.support.forms import send

PROPOSALS = "/admin/tiket/usulan"


@pytest.fixture
def editor(live_base):
    return client_for(live_base, "editor")


@pytest.fixture
def proposal(editor, database):
    id = open_ticket(database, 7, "parkir motor di mana?")
    editor.submit("/admin/tiket/balas", {"tiket": id, "balasan": "Gedung B.", "usulkan": "on"})
    return editor.get(PROPOSALS)


def answers(page):
    return [field.text for field in soup(page).select("textarea[name=jawaban]")]


def test_a_published_proposal_returns_as_reworded_and_leaves_again_at_a_redo(editor, database, proposal):
    before = take_snapshot(database).entries
    published = send(editor, proposal, "Terbitkan", jawaban="Di Gedung B.")
    undone = send(editor, published, "Urungkan")
    assert (answers(published), answers(undone), undone.url.path) == ([], ["Di Gedung B."], PROPOSALS)
    assert take_snapshot(database).entries == before
    assert answers(send(editor, published, "Urungkan")) == ["Di Gedung B."]
    assert answers(send(editor, undone, "Urungkan")) == []
    assert take_snapshot(database).entries[-1].answer == "Di Gedung B."


def test_an_undone_proposal_keeps_the_title_and_category_that_were_typed(editor, database, proposal):
    published = send(editor, proposal, "Terbitkan", judul="Parkir roda dua", kategori="Biaya")
    send(editor, send(editor, published, "Urungkan"), "Terbitkan")
    entry = take_snapshot(database).entries[-1]
    assert (entry.answer, entry.title, entry.category) == ("Gedung B.", "Parkir roda dua", "Biaya")


def test_a_rejected_proposal_returns_but_not_once_it_has_been_published(editor, proposal):
    rejected = send(editor, proposal, "Tolak")
    back = send(editor, rejected, "Urungkan")
    assert (answers(rejected), answers(back)) == ([], ["Gedung B."])
    send(editor, back, "Terbitkan")
    assert editor.submit(soup(rejected).select_one(".flash form")["action"]).status_code == 409


def test_undoing_in_the_queue_shows_the_card_again(editor, database):
    ask(database, "parkir motor di mana")
    undone = send(editor, send(editor, editor.get("/admin/tinjau"), "Di luar cakupan"), "Urungkan")
    assert (undone.url.path, "parkir motor di mana" in words(undone)) == ("/admin/tinjau", True)


def test_undoing_stays_on_an_entrys_page_unless_the_entry_is_gone(editor):
    added = send(editor, editor.get("/admin/entri/baru"), "Simpan", pertanyaan="Ada kolam renang?", jawaban="Ada.")
    changed = send(editor, added, "Simpan", jawaban="Tidak ada.")
    assert send(editor, changed, "Urungkan").url == added.url
    assert send(editor, added, "Urungkan").url.path == "/admin/entri"


def test_undoing_never_leads_to_another_site(editor, proposal):
    published = send(editor, proposal, "Terbitkan")
    assert send(editor, published, "Urungkan", kembali="//loket.test/x").url.path == "/admin/riwayat"


def test_undoing_in_the_history_stays_on_that_page_of_it(editor, proposal):
    send(editor, proposal, "Terbitkan")
    listed = editor.get("/admin/riwayat?hal=1")
    assert send(editor, listed, "Urungkan").url == listed.url
