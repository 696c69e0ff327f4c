"""What Coba bot and `ask --explain` say of a reply must hold for the texts that staff can see."""

import random
import re
from dataclasses import replace

import pytest

from bot.answering.live_base import LiveBase
from bot.conversation import respond
from bot.quality.explaining.explanation import explain
from bot.quality.explaining.sentences import Says
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.formats.notices import Language
from knowledge_base.records import Entry, Status
from nlu.matching.match import WORKING_MARK
from nlu.text.stemming import stem
from tests.support.admin import client_for, words


def said(live_base, question):
    """The explanation on the try-it page."""
    page = client_for(live_base, "editor").read("/admin/coba", q=question)
    return " ".join(page.select_one(".card.flush").get_text(" ").split())


def add(live_base, *entries):
    with editing(live_base.database, author="test", summary="test") as edit:
        edit.put(ENTRIES, entries)
    live_base.refresh()


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("SPP bisa dicicil ga", "“spp” dibaca “ukt” (sinonim dari kantor Anda)"),
        ("ukt s1 berapa", "“spp” di teks yang tersimpan dibaca “ukt” (sinonim dari kantor Anda)"),
        ("kos murah ada?", "Tidak ada kata yang sama"),
        ("ukt d3 berapa", "pertanyaan menyebut “d3”, sedangkan entri ini “s1”"),
        ("perpus buka sabtu?", "“perpustakaan”, “buka”. Kata atau kata dasar yang sama di jawabannya: “sabtu”"),
        ("siapa presiden indonesia", "menyebut “kip”, yang dianggap singkatan dari “kartu indonesia pintar”"),
        ("i lost my student card", "sama di pertanyaannya: “hilang”, “ktm”"),
        ("masa studi s2 maksimal brp", "“maksimal” dianggap sama dengan “paling lama” di artikel"),
        ("kapan kena DO", "tampaknya berbeda menurut jenjang"),
        ("kapan kena DO", "Yang dikirim jika ini dipilih Kutipan dari Peraturan Akademik"),
        ("aku pengen bunuh diri", "Mengapa begitu? Diarahkan ke bantuan"),
        ("perpanjang cuti", "Satu bagian artikel juga mirip"),
        ("daftar topik", "Mengapa begitu? Daftar topik"),
    ],
)
def test_page_names_what_the_reply_rests_on(live_base, question, sentence):
    assert sentence in said(live_base, question)


def test_words_said_to_be_shared_are_in_both_texts_and_no_shared_word_is_denied(live_base):
    cascade, chance = live_base.cascade, random.Random(3)
    entries, read = cascade.wording.entries, cascade.matcher.index.reader
    pool = [word for entry in entries.values() for word in entry.title.split()]
    checked = 0
    for question in (" ".join(chance.sample(pool, chance.randint(2, 4))) for _ in range(40)):
        reply = respond(cascade, question).parts[0]
        asked = {term.stem for term in read.question(reply.question).terms}
        for one in explain(cascade, reply).considered:
            entry = entries[one.candidate.id]
            held = {
                Says.SHARED_WORDS: {term.stem for text in entry.phrasings for term in read.question(text).terms},
                Says.WORDS_IN_ANSWER: {term.stem for term in read.question(entry.answer).terms},
            }
            for remark in one.remarks:
                if remark.says in held:
                    named = set(map(stem, re.findall("“(.*?)”", remark.worded(Language.INDONESIAN))))
                    assert named <= asked & held[remark.says], question
                    checked += 1
                elif remark.says is Says.NO_SHARED_WORDS:
                    written = set(read.analyser.words(" ".join([*entry.phrasings, entry.answer])))
                    assert not asked & written & set(read.analyser.words(question)), question
    assert checked > 40


def test_categories_that_the_matcher_made_up_are_not_named(live_base):
    add(live_base, *(replace(one, category=None) for one in live_base.cascade.wording.entries.values()))
    reply = respond(live_base.cascade, "wisuda bayar berapa")
    assert any(name.startswith(WORKING_MARK) for name in reply.match.categories)
    assert "kategori" not in said(live_base, "wisuda bayar berapa").casefold()


def test_emergency_is_not_set_against_entries(live_base):
    explanation = said(live_base, "aku pengen bunuh diri")
    assert ("keadaan darurat" in explanation, "%" in explanation) == (True, False)


def test_next_step_fits_the_cause(live_base):
    assert "tambahkan sebagai sinonim" in said(live_base, "SP kapan")
    assert "sinonim" not in said(live_base, "syarat masuk doktor")
    add(live_base, Entry(id="kolam", phrasings=("Ada kolam renang?",), answer="Ada.", status=Status.DRAFT))
    assert "masih draf atau nonaktif" in said(live_base, "ada kolam renang")


def test_command_is_not_explained_as_if_it_were_a_question(live_base):
    page = words(client_for(live_base, "editor").get("/admin/coba", params={"q": "/petugas cara cuti"}))
    assert ("Ini sebuah perintah" in page, "Balasan bot" in page) == (True, False)


def test_empty_base_says_so(database, builder):
    assert "Belum ada entri atau artikel" in said(LiveBase.on(database, builder), "cara cuti")


def test_first_question_waits_until_the_first_import_is_learnt(database, builder):
    live_base = LiveBase.on(database, builder)
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [Entry(id="kolam", phrasings=("Ada kolam renang?",), answer="Di gedung C.")])
    editor = client_for(live_base, "editor")
    early = words(editor.get("/admin/coba?q=ada+kolam+renang"))
    assert ("sedang mempelajari" in early, "tidak tahu" in early) == (True, False)
    live_base.refresh()
    assert "Di gedung C." in words(editor.get("/admin/coba?q=ada+kolam+renang"))
