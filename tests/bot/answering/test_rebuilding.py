"""A rebuild that fails serves nothing outdated, lets the rest go live, and says so."""

from dataclasses import replace
from datetime import date

import pytest

from bot.answering.building import Builder
from bot.answering.live_base import LiveBase
from bot.conversation import respond
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.records import Article, Entry
from nlu.models.embedding_cache import EmbeddingCache
from tests.support.admin import client_for, words
from tests.support.server import wait_until

FEE = Entry(id="ukt", phrasings=("Berapa UKT per semester?",), answer="Rp1")
GOWN = Entry(id="toga", phrasings=("Berapa sewa toga?",), answer="Rp2")
CARD = Entry(id="ktm", phrasings=("Berapa biaya cetak kartu?",), answer="Rp3")
DORM = Article(id="asrama", title="Asrama", text="Sewa kamar asrama adalah Rp400.000 setiap bulan.")
PARKING = Article(id="parkir", title="Parkir", text="Tarif parkir sepeda motor adalah Rp2.000 setiap hari.")


class Failing(EmbeddingCache):
    """Fails, as on a full disk, for any batch of texts with the word RUSAK in it."""

    is_broken = True

    def _embed(self, texts, kind, encode):
        if self.is_broken and "rusak" in " ".join(texts).lower():
            raise OSError("No space left on device")
        return super()._embed(texts, kind, encode)


def put(database, entries=(), articles=()):
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, entries)
        edit.put(ARTICLES, articles)


@pytest.fixture
def live_base(database, runtime):
    put(database, [FEE, GOWN, CARD], [DORM, PARKING])
    embeddings = Failing(runtime.models.encoder, runtime.embeddings.folder)
    return LiveBase.on(database, Builder(replace(runtime, embeddings=embeddings)))


def answers(live_base):
    """The ids of the entries and articles whose question gets a sum of money, and that sum."""
    questions = {one.id: one.title for one in (FEE, GOWN, CARD)}
    questions |= {"asrama": "Berapa sewa kamar asrama?", "parkir": "Berapa tarif parkir sepeda motor?"}
    texts = {id: respond(live_base.cascade, question).text.split() for id, question in questions.items()}
    return {id: word for id, text in texts.items() for word in text if word.startswith("Rp")}


def test_entries_go_live_when_articles_fail_and_the_corrected_article_is_held_back(live_base, monkeypatch):
    assert answers(live_base)["asrama"] == "Rp400.000"
    corrected = replace(DORM, text=DORM.text.replace("400", "500") + " Kunci yang rusak diganti.")
    put(live_base.database, [replace(FEE, answer="Rp9"), replace(GOWN, valid_until=date(2020, 1, 1))], [corrected])
    live_base.refresh()
    assert answers(live_base) == {"ukt": "Rp9", "ktm": "Rp3", "parkir": "Rp2.000"}
    assert answers(LiveBase.on(live_base.database, live_base.builder))["ukt"] == "Rp9"  # and after a restart
    pages = [words(client_for(live_base, role).get("/admin/")) for role in ("admin", "viewer")]
    assert [("Artikel gagal" in page, "No space" in page) for page in pages] == [(True, True), (True, False)]

    monkeypatch.setattr("bot.answering.live_base.WATCH_SECONDS", 0.01)
    live_base.builder.runtime.embeddings.is_broken = False
    with live_base.watching():
        wait_until(lambda: not live_base.failures)
    assert answers(live_base)["asrama"] == "Rp500.000"
    assert "gagal" not in words(client_for(live_base, "admin").get("/admin/"))


def test_when_entries_fail_a_corrected_answer_is_sent_and_an_expired_or_reworded_one_is_not(live_base):
    reworded = replace(CARD, phrasings=("Berapa denda buku rusak?",), answer="Rp7")
    put(live_base.database, [replace(FEE, answer="Rp9"), replace(GOWN, valid_until=date(2020, 1, 1)), reworded])
    for _ in range(2):
        live_base.refresh()
        assert answers(live_base) == {"ukt": "Rp9", "asrama": "Rp400.000", "parkir": "Rp2.000"}
    assert list(live_base.failures) == ["entries"]


def test_base_that_cannot_be_read_answers_nothing_until_it_can(live_base):
    def set_status(value):
        with live_base.database.write() as transaction:
            transaction.exec_driver_sql(f"UPDATE entries SET status = '{value}'")
            transaction.exec_driver_sql("UPDATE state SET revision = revision + 1")
        live_base.refresh()

    set_status("?")
    assert (answers(live_base), list(live_base.failures)) == ({}, ["entries", "articles"])
    set_status("live")
    assert (len(answers(live_base)), live_base.failures) == (5, {})
