"""Two people have the same form open."""

from datetime import date

import pytest

from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, ENTRIES, SYNONYMS, read_preferences
from knowledge_base.records import Article, Entry, SynonymGroup
from tests.support.admin import client_for, soup, words
from tests.support.forms import fields_of, send

POOL = Entry(id="kolam", phrasings=("Di mana kolam renang?",), answer="Di belakang.")
ENTRY, ARTICLE, OFFICE = "/admin/entri/ubah?id=kolam", "/admin/artikel/ubah?id=a", "/admin/pengaturan/kantor"


@pytest.fixture
def race(live_base):
    """Both open the page. The colleague saves first, and the response to my saving is returned."""
    me, colleague = client_for(live_base, "admin"), client_for(live_base, "admin", "rekan")

    def run(path, theirs, mine):
        form = me.get(path)
        assert "disimpan" in words(send(colleague, colleague.get(path), "Simpan", **theirs)).lower()
        return me, send(me, form, "Simpan", **mine)

    return run


def put(live_base, record_store, record):
    with editing(live_base.database, author="test", summary="test") as edit:
        edit.put(record_store, [record])


def stored(live_base, record_store, id):
    with live_base.database.read() as transaction:
        return record_store.get(transaction, id)


def test_different_fields_and_phrasings_of_an_entry_are_merged(live_base, race):
    put(live_base, ENTRIES, POOL)
    theirs = {"jawaban": "Di depan.", "pertanyaan": f"{POOL.title}\nLokasi kolam renang"}
    race(ENTRY, theirs, {"sampai": "1/1/2099", "pertanyaan": f"{POOL.title}\nLetak kolam renang"})
    entry = stored(live_base, ENTRIES, "kolam")
    assert (entry.answer, entry.valid_until, len(entry.phrasings)) == ("Di depan.", date(2099, 1, 1), 3)


def test_only_the_field_that_both_changed_is_shown_and_overwritten(live_base, race):
    put(live_base, ENTRIES, POOL)
    me, conflict = race(ENTRY, {"jawaban": "Rp1", "kategori": "Sarana"}, {"jawaban": "Rp2", "sampai": "1/1/2099"})
    assert (conflict.status_code, stored(live_base, ENTRIES, "kolam").answer) == (409, "Rp1")
    assert "rekan mengubah ini" in words(conflict)
    assert [label.text for label in soup(conflict).select(".differences dt")] == ["Jawaban"]
    send(me, conflict, "Timpa dengan versi saya")
    entry = stored(live_base, ENTRIES, "kolam")
    assert (entry.answer, entry.category, entry.valid_until) == ("Rp2", "Sarana", date(2099, 1, 1))


def test_a_schedule_in_force_is_no_change_of_mine(live_base, race):
    put(live_base, ENTRIES, Entry(**vars(POOL) | {"next_answer": "Di atap.", "next_answer_from": date(2020, 1, 1)}))
    race(ENTRY, {"jawaban": "Di depan."}, {"kategori": "Sarana"})
    entry = stored(live_base, ENTRIES, "kolam")
    assert (entry.answer, entry.next_answer, entry.category) == ("Di depan.", "", "Sarana")


def test_an_entry_removed_meanwhile_can_be_saved_as_a_new_one(live_base):
    put(live_base, ENTRIES, POOL)
    editor = client_for(live_base, "editor")
    form = editor.get(ENTRY)
    send(editor, editor.get("/admin/riwayat"), "Urungkan")
    conflict = send(editor, form, "Simpan", jawaban="Di depan.")
    assert "menghapus ini" in words(conflict)
    assert "Di depan." in words(send(editor, conflict, "Timpa dengan versi saya"))
    assert stored(live_base, ENTRIES, "di-mana-kolam-renang").answer == "Di depan."


def test_articles_merge_and_conflict_by_field(live_base, race):
    put(live_base, ARTICLES, Article(id="a", title="Pedoman", text="satu"))
    race(ARTICLE, {"isi": "dua"}, {"judul": "Panduan"})
    me, conflict = race(ARTICLE, {"isi": "tiga", "sumber": "SK"}, {"isi": "empat"})
    assert (conflict.status_code, stored(live_base, ARTICLES, "a").text) == (409, "tiga")
    send(me, conflict, "Timpa dengan versi saya")
    assert stored(live_base, ARTICLES, "a") == Article(id="a", title="Panduan", text="empat", source="SK")


def test_synonyms_merge_by_term(live_base, race):
    put(live_base, SYNONYMS, SynonymGroup("s", ("aaa", "bbb", "ccc")))
    race("/admin/sinonim?q=aaa", {"istilah": "aaa, bbb, ddd"}, {"istilah": "aaa, bbb, ccc, eee"})
    assert set(stored(live_base, SYNONYMS, "s").terms) == {"aaa", "bbb", "ddd", "eee"}


def test_settings_merge_and_conflict_by_field(live_base, race):
    race(OFFICE, {"reply_hours": "8"}, {"office_hours": "Senin-Jumat 8-15 WITA"})
    me, conflict = race(OFFICE, {"campus": "Satu", "holidays": "17/8/2030"}, {"campus": "Dua"})
    assert (conflict.status_code, "Nama kampus menjadi “Satu”" in words(conflict)) == (409, True)
    assert fields_of(soup(conflict).main.form)["campus"] == ["Dua"]
    send(me, conflict, "Simpan")
    with live_base.database.read() as transaction:
        values = read_preferences(transaction)
    kept = [values[name] for name in ("campus", "holidays", "reply_hours", "time_zone")]
    assert kept == ["Dua", "17/8/2030", "8", "Asia/Makassar"]
