"""A rebuild that fails serves nothing outdated, lets the rest go live, and says so."""

from dataclasses import replace
from datetime import date

import pytest

from bot.answering import live_base
from bot.answering.building import Builder
from bot.answering.live_base import Desk
from bot.conversation import respond
from knowledge_base.content.editing import editing
from knowledge_base.content.shelves import ARTICLES, ENTRIES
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
def desk(database, runtime):
    put(database, [FEE, GOWN, CARD], [DORM, PARKING])
    embeddings = Failing(runtime.models.encoder, runtime.embeddings.folder)
    return Desk.on(database, Builder(replace(runtime, embeddings=embeddings)))


def answers(desk):
    """The ids of the entries and articles whose question gets a sum of money, and that sum."""
    questions = {one.id: one.title for one in (FEE, GOWN, CARD)}
    questions |= {"asrama": "Berapa sewa kamar asrama?", "parkir": "Berapa tarif parkir sepeda motor?"}
    texts = {id: respond(desk.cascade, question).text.split() for id, question in questions.items()}
    return {id: word for id, text in texts.items() for word in text if word.startswith("Rp")}


def test_entries_go_live_when_articles_fail_and_the_corrected_article_is_held_back(desk, monkeypatch):
    assert answers(desk)["asrama"] == "Rp400.000"
    corrected = replace(DORM, text=DORM.text.replace("400", "500") + " Kunci yang rusak diganti.")
    put(desk.database, [replace(FEE, answer="Rp9"), replace(GOWN, valid_until=date(2020, 1, 1))], [corrected])
    desk.refresh()
    assert answers(desk) == {"ukt": "Rp9", "ktm": "Rp3", "parkir": "Rp2.000"}
    assert answers(Desk.on(desk.database, desk.builder))["ukt"] == "Rp9"  # and after a restart
    pages = [words(client_for(desk, role).get("/admin/")) for role in ("admin", "viewer")]
    assert [("Artikel gagal" in page, "No space" in page) for page in pages] == [(True, True), (True, False)]

    monkeypatch.setattr(live_base, "WATCH_SECONDS", 0.01)
    desk.builder.runtime.embeddings.is_broken = False
    with desk.watching():
        wait_until(lambda: not desk.failures)
    assert answers(desk)["asrama"] == "Rp500.000"
    assert "gagal" not in words(client_for(desk, "admin").get("/admin/"))


def test_when_entries_fail_a_corrected_answer_is_sent_and_an_expired_or_reworded_one_is_not(desk):
    reworded = replace(CARD, phrasings=("Berapa denda buku rusak?",), answer="Rp7")
    put(desk.database, [replace(FEE, answer="Rp9"), replace(GOWN, valid_until=date(2020, 1, 1)), reworded])
    for _ in range(2):
        desk.refresh()
        assert answers(desk) == {"ukt": "Rp9", "asrama": "Rp400.000", "parkir": "Rp2.000"}
    assert list(desk.failures) == ["entries"]


def test_base_that_cannot_be_read_answers_nothing_until_it_can(desk):
    def set_status(value):
        with desk.database.write() as transaction:
            transaction.exec_driver_sql(f"UPDATE entries SET status = '{value}'")
            transaction.exec_driver_sql("UPDATE state SET revision = revision + 1")
        desk.refresh()

    set_status("?")
    assert (answers(desk), list(desk.failures)) == ({}, ["entries", "articles"])
    set_status("live")
    assert (len(answers(desk)), desk.failures) == (5, {})
