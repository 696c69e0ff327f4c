"""An editor drafts an entry from a section of an article, and is told when a new edition changes that section."""

from dataclasses import replace

import pytest

from bot.answering.building import Builder
from bot.answering.live_base import LiveBase
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.records import Article, Status
from tests.support.admin import client_for, soup, words
from tests.support.chats import ask
from tests.support.forms import send

RULES = """# Pasal 1 Jam malam
Pintu asrama dikunci pukul 22.00, dan dibuka kembali pukul 05.00 oleh petugas jaga.

# Pasal 2 Tamu
Tamu hanya diterima di ruang tamu, dan wajib mengisi buku tamu di pos jaga sebelum masuk.

# Pasal 3 Kunci
Penghuni yang menghilangkan kunci kamar membayar penggantian sebesar Rp50.000 di kantor pengelola.
"""
CHANGED = "Sumber 1 entri sudah berubah"


def add_edition(database, year, text, **fields):
    name = f"tata-tertib-asrama-{year}.md"
    article = Article(id=name, source=name, title=f"Tata Tertib Asrama {year}", text=text)
    with editing(database, author="test", summary="test") as edit:
        edit.put(ARTICLES, [replace(article, **fields)])


@pytest.fixture
def editor(database, runtime):
    """One who has just drafted an entry on lost keys."""
    add_edition(database, 2024, RULES)
    ask(database, "denda kunci kamar hilang berapa")
    editor = client_for(LiveBase.on(database, Builder(runtime)), "editor")
    queue = editor.get("/admin/tinjau")
    button = soup(queue).select_one("[name=bagian]")
    editor.drafted = send(editor, queue, button.text.strip(), bagian=button["value"])
    return editor


def test_one_press_drafts_an_entry_that_cites_its_section(editor, database):
    (entry,) = take_snapshot(database).entries
    assert (entry.phrasings, entry.status) == (("denda kunci kamar hilang berapa",), Status.DRAFT)
    assert ("Rp50.000" in entry.answer, "22.00" in entry.answer) == (True, False)
    assert entry.answer.endswith("Sumber: Tata Tertib Asrama 2024, Pasal 3")
    assert editor.drafted.url.path == "/admin/entri/ubah"
    assert "Antrean kosong" in words(editor.get("/admin/tinjau"))


def test_staff_are_told_when_an_edition_changes_that_section_and_no_other(editor, database):
    add_edition(
        database, 2025, RULES.replace("22.00", "23.00").replace("Pasal 3", "Pasal 4").replace(" di k", "\fdi k")
    )
    assert CHANGED not in words(editor.get("/admin/"))

    add_edition(database, 2026, RULES.replace("Rp50.000", "Rp75.000"))
    assert CHANGED in words(editor.get("/admin/"))
    page = editor.get(editor.drafted.url)
    assert "Rp75.000" in words(page)
    send(editor, page, "Jawabannya sudah saya periksa")
    assert CHANGED not in words(editor.get("/admin/"))
    assert take_snapshot(database).entries[0].source_article == "tata-tertib-asrama-2026.md"


def test_staff_are_told_when_the_source_is_withdrawn(editor, database):
    add_edition(database, 2024, RULES, status=Status.RETIRED)
    assert CHANGED in words(editor.get("/admin/"))
    assert "sudah tidak berlaku" in words(editor.get(editor.drafted.url))
