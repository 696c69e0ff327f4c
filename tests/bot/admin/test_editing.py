from dataclasses import replace
from datetime import timedelta

import pytest

from bot.answering.recipes import PREFERENCE, Recipes
from bot.conversation import respond
from bot.conversation.exchanges import Student, log_reply
from bot.quality.checks import regressions
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, ENTRIES, OUT_OF_SCOPE, PREFERENCES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.records import Article, Entry, OutOfScope, Preference, Status
from nlu.matching.recipe import EntryRecipe
from tests.support.admin import client_for, soup, words
from tests.support.chats import graded
from tests.support.forms import fields_of, send

FEE = "/admin/entri/ubah?id=biaya-pendaftaran"


def sent_to(live_base, student, reply):
    with live_base.database.write() as transaction:
        log_reply(transaction, Student("web", student), reply)


@pytest.fixture
def editor(live_base):
    return client_for(live_base, "editor")


def entries(live_base):
    return {entry.id: entry for entry in take_snapshot(live_base.database).entries}


def put(live_base, record_store, *records):
    with editing(live_base.database, author="test", summary="test") as edit:
        edit.put(record_store, records)


def test_saving_untouched_forms_changes_nothing(live_base, editor):
    put(live_base, ARTICLES, Article(id="a/b.pdf", title="Pedoman", text="\fsatu\n\fdua"))
    for path in (FEE, "/admin/artikel/ubah?id=a/b.pdf"):
        assert "Tidak ada yang berubah" in words(send(editor, editor.get(path), "Simpan"))


def test_a_name_is_warned_of_once_before_it_is_published(live_base, editor):
    typed = "Atas nama Siti Nurhaliza, biayanya Rp1."
    for path, name in ((FEE, "jawaban"), ("/admin/artikel/baru", "judul")):
        warned = send(editor, editor.get(path), "Simpan", **{"isi": "Isi.", name: typed})
        assert ("“Siti Nurhaliza”" in words(warned), "Belum disimpan" in words(warned)) == (True, True)
        saved = send(editor, warned, "Tetap simpan")
        assert "disimpan. Urungkan" in words(send(editor, saved, "Simpan", **{name: f"{typed} Lunas."}))


def test_a_name_in_a_draft_is_warned_of_when_many_are_made_live(live_base, editor):
    put(live_base, ENTRIES, Entry(id="d", phrasings=("Nilai Siti Nurhaliza?",), answer="A.", status=Status.DRAFT))
    warned = send(editor, editor.submit("/admin/entri/massal", {"id": "d", "aksi": "aktif"}), "Terapkan")
    assert ("“Siti Nurhaliza”" in words(warned), entries(live_base)["d"].status) == (True, Status.DRAFT)
    send(editor, warned, "Tetap terapkan")
    assert entries(live_base)["d"].status is Status.LIVE


@pytest.mark.parametrize("most_phrasings", [2000, 30], ids=["whole base", "neighbourhood"])
def test_duplicate_and_spoilt_question_are_shown_before_saving(live_base, editor, monkeypatch, most_phrasings):
    question = "kak biaya pendaftarannya brp ya?"
    monkeypatch.setattr(regressions, "MOST_PHRASINGS", most_phrasings)
    graded(editor, live_base.database, "uang daftar brp", "biaya-pendaftaran")
    before = entries(live_base)
    form = editor.get("/admin/entri/baru")
    warned = send(editor, form, "Simpan", pertanyaan=f"uang daftar brp\n{question}", jawaban="Gratis")
    assert (
        f"mirip Jika maksudnya sama, tambahkan pertanyaan Anda di sana. {before['biaya-pendaftaran'].title}"
        in words(warned)
    )
    assert "Jadi salah" in words(warned)
    assert entries(live_base) == before
    send(editor, warned, "Tetap simpan")
    assert entries(live_base)["uang-daftar-brp"].answer == "Gratis"


def test_a_new_entry_that_would_answer_what_is_out_of_scope_is_warned_of(live_base, editor):
    put(live_base, OUT_OF_SCOPE, OutOfScope("resep", ("resep rendang padang",)))
    form = editor.get("/admin/entri/baru")
    warned = words(send(editor, form, "Simpan", pertanyaan="Resep rendang Padang?", jawaban="Santan."))
    assert "Akan dijawab dengan: Resep rendang Padang? Seharusnya: tidak dijawab dengan entri" in warned


def test_the_check_tries_the_edit_under_the_tuned_settings(live_base, monkeypatch):
    tuned, tried = EntryRecipe(depth=1), []
    put(live_base, PREFERENCES, Preference(PREFERENCE, Recipes(entries=tuned).as_preference()))
    put(live_base, OUT_OF_SCOPE, OutOfScope("resep", ("resep rendang",)))
    monkeypatch.setattr(
        regressions, "respond", lambda bot, text: tried.append(bot.matcher.recipe) or respond(bot, text)
    )
    regressions.regressions(live_base, [entries(live_base)["alamat"]])
    assert tried == [tuned]


def test_faulty_form_names_the_fault_and_loses_nothing(editor):
    faults = {
        "berakhir sebelum dimulai": {"mulai": "2031-02-01", "sampai": "2031-01-01"},
        "bukan tanggal": {"sampai": "31/02/2031"},
        "teks dan tanggal": {"berikut": "Rp3"},
        "Tidak ada entri": {"lanjutan": "tidak ada"},
    }
    for message, fields in faults.items():
        response = send(editor, editor.get(FEE), "Simpan", jawaban="<b>Baru", **fields)
        assert (response.status_code, message in words(response)) == (400, True)
        assert soup(response).select_one("[name=jawaban]").text == "<b>Baru"
        assert all(value in fields_of(soup(response).select_one("#entry"))[name] for name, value in fields.items())


def test_correction_lists_who_got_the_old_answer_with_their_words_as_text(live_base, editor):
    for name in ("a", "a", "b"):
        sent_to(live_base, name, replace(live_base.cascade.chosen("biaya-pendaftaran"), question="<i>x</i>"))
    scheduled = send(editor, editor.get(FEE), "Simpan", berikut="Rp2", berikut_mulai="03/04/2099")
    assert soup(scheduled).select_one("[name=berikut_mulai]")["value"] == "3 April 2099"
    assert "versi lama" not in words(scheduled)
    saved = send(editor, scheduled, "Simpan", jawaban="Rp1")
    live_base.refresh()
    sent_to(live_base, "c", live_base.cascade.chosen("biaya-pendaftaran"))
    listed = words(editor.get(soup(saved).find("a", string="Lihat siapa")["href"]))
    assert ("2 mahasiswa" in listed, listed.count("<i>x</i>")) == (True, 3)


def test_bulk_dates_show_at_home_and_are_undone_together(live_base, editor):
    before, soon = entries(live_base), live_base.cascade.office.today() + timedelta(days=3)
    ids = ["biaya-pendaftaran", next(iter(before))]
    form = editor.submit("/admin/entri/massal", {"id": ids, "aksi": "tanggal"})
    done = send(editor, form, "Terapkan", sampai=soon.isoformat())
    assert {entries(live_base)[id].valid_until for id in ids} == {soon}
    home = words(editor.get("/admin/"))
    assert before[ids[0]].title in home
    assert "Segera berakhir 2 entri" in home
    send(editor, done, "Urungkan")
    assert entries(live_base) == before


def test_everything_a_filter_finds_can_be_retired(live_base, editor):
    form = editor.submit("/admin/entri/massal", {"semua": 1, "saring_kategori": "Biaya", "aksi": "nonaktif"})
    send(editor, form, "Terapkan")
    assert all((one.status is Status.RETIRED) == (one.category == "Biaya") for one in entries(live_base).values())


def test_suggested_category_is_that_of_similar_entries_for_a_draft_too(live_base, editor):
    question = "Berapa biaya UKT per semester kelas malam?"
    draft = Entry(id="draf", phrasings=(question,), answer="Rp9.000.000", status=Status.DRAFT)
    put(live_base, ENTRIES, draft, replace(entries(live_base)["beasiswa-prestasi"], category=None))
    send(editor, editor.get("/admin/kategori/saran"), "Terapkan yang dicentang", id=["draf", "beasiswa-prestasi"])
    assert entries(live_base)["draf"].category == "Biaya"
    assert entries(live_base)["beasiswa-prestasi"].category == "Beasiswa"


def test_only_a_sure_category_is_ticked(live_base, editor):
    twin = replace(entries(live_base)["beasiswa-prestasi"], id="kembar", category=None)
    put(live_base, ENTRIES, twin, Entry(id="kucing", phrasings=("Boleh membawa kucing?",), answer="Tidak boleh."))
    live_base.refresh()
    send(editor, editor.get("/admin/kategori/saran"), "Terapkan yang dicentang")
    assert [entries(live_base)[id].category for id in ("kembar", "kucing")] == ["Beasiswa", None]


def test_an_articles_category_takes_the_spelling_of_the_known_one(live_base, editor):
    send(editor, editor.get("/admin/artikel/baru"), "Simpan", judul="Edaran", isi="Isi.", kategori="biaya")
    assert take_snapshot(live_base.database).articles[-1].category == "Biaya"


def test_paging_keeps_any_query_and_stops_at_the_last_page(editor):
    previous = editor.read("/admin/entri?path=x&request=y&hal=99").select_one("[rel=prev]")
    assert previous["href"] == "/admin/entri?path=x&request=y&hal=1"


def test_renamed_category_and_new_synonyms_are_undone(live_base, editor):
    before = take_snapshot(live_base.database)
    send(editor, editor.submit("/admin/kategori/ubah", {"lama": "Biaya", "nama": "Uang"}), "Urungkan")
    added = editor.submit("/admin/sinonim", {"istilah": "gedung A, rektorat"})
    assert "gedung A = rektorat" in words(added)
    send(editor, added, "Urungkan")
    assert take_snapshot(live_base.database) == replace(before, revision=before.revision + 4)


def test_one_search_finds_a_figure_in_entries_and_articles(live_base, editor):
    put(live_base, ENTRIES, Entry(id="x", phrasings=("Denda?",), answer="**Rp7.310.000**"))
    put(live_base, ARTICLES, Article(id="y", title="Edaran", text="<u>sebesar 7,31 juta"))
    assert [mark.text for mark in editor.read("/admin/cari", q="7310000").select("mark")] == ["7.310.000", "7,31 juta"]


def test_import_is_previewed_applied_and_undone(live_base, editor):
    before = entries(live_base)
    sheet = f"id;pertanyaan;jawaban\nbiaya-pendaftaran;{before['biaya-pendaftaran'].title};Rp9\n;Ada kolam?;Ada"
    refused = editor.submit("/admin/impor", files={"berkas": ("a.csv", sheet + "\n;;Tanpa tanya")})
    assert "baris 4: ada jawaban tetapi tidak ada pertanyaan" in words(refused)
    preview = editor.submit("/admin/impor", files={"berkas": ("a.csv", sheet)})
    assert ("Ditambahkan 1 Diubah 1" in words(preview), entries(live_base)) == (True, before)
    done = send(editor, preview, "Terapkan impor")
    assert entries(live_base)["biaya-pendaftaran"].answer == "Rp9"
    send(editor, done, "Urungkan")
    assert entries(live_base) == before


def test_export_imports_unchanged_and_articles_upload(editor):
    workbook = editor.get("/admin/impor/ekspor").content
    assert "Ditambahkan 0 Diubah 0" in words(editor.submit("/admin/impor", files={"berkas": ("a.xlsx", workbook)}))
    preview = editor.submit("/admin/impor?jenis=artikel", files={"berkas": ("p.txt", "Aturan Parkir\n\nBayar di pos.")})
    assert "Aturan Parkir" in words(send(editor, preview, "Terapkan impor"))


def test_viewer_can_try_the_live_bot(live_base):
    page = client_for(live_base, "viewer").read("/admin/coba", q="biaya pendaftarannya brp")
    assert page.select(".bubble")[1].text == "".join(
        span.text for span in respond(live_base.cascade, "biaya pendaftarannya brp").body
    )
    assert "cukup meyakinkan" in page.text
