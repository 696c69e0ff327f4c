"""A generated front office of any size: its entries and articles as files of each kind, its chat log and its set-up."""

import io
import json
import random
import sqlite3
import textwrap
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from html import escape
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import islice, product
from pathlib import Path

import docx
import yaml
from sqlalchemy import String, cast

from benchmarks.announcements.cases import read_cases
from benchmarks.speed.bench import live_base_on
from benchmarks.suites import PRACTICE, read_suites
from bot.conversation.events import Conversation, Written
from bot.conversation.turn import take_turn
from bot.office import announcements
from bot.office.clock import now
from bot.tickets import linking, organising
from bot.tickets.group import StaffGroup
from knowledge_base.accounts.accounts import AccountRole, add_account
from knowledge_base.chats.counts import catch_up
from knowledge_base.content.record_stores import ARTICLES, CATEGORIES
from knowledge_base.content.units import Unit
from knowledge_base.delivery.messages import Address
from knowledge_base.formats.entries.writing import export_bytes
from knowledge_base.records import Entry
from knowledge_base.sites.changes import note_findings
from knowledge_base.sites.schedule import CrawlLimits, WatchedSite, save_site
from knowledge_base.storage.database import Database
from knowledge_base.storage.tables import tickets
from retrieval.structure.sections import Document
from tests.support.documents import ods_file, pdf_file, zip_file

DAYS = 89
_EDITORS_A_UNIT = 3
_PLACES = "Bandung Medan Padang Malang Kupang Ambon Jambi Bogor Palu Solo".split()


def entries(count: int) -> list[Entry]:
    """Makes entries with five phrasings each from the practice campuses', repeated for as many branches as it takes."""
    forms = ("{}", "mau tanya {}", "{} untuk mahasiswa baru", "info {}", "{} semester ini")
    topics = [topic for suite in read_suites(PRACTICE) for topic in suite.topics]
    return [
        Entry(
            id=f"e{number}",
            category=topic.category,
            phrasings=tuple(f"{form.format(topic.phrasings[0].rstrip('?'))} {place} {number}" for form in forms),
            answer=f"{' '.join(topic.answer.split())} (Kampus {place})",
        )
        for number, (place, topic) in enumerate(islice(product(_PLACES, topics), count))
    ]


def entry_files(stored: Sequence[Entry]) -> dict[str, bytes]:
    """Writes the entries as a file of each kind that Loket imports, by name."""
    rows = [(one.id, text, one.answer) for one in stored for text in one.phrasings]
    rasa = {
        "nlu": [{"intent": f"faq/{one.id}", "examples": "- " + "\n- ".join(one.phrasings)} for one in stored],
        "responses": {f"utter_faq/{one.id}": [{"text": one.answer}] for one in stored},
    }
    agent = {}
    for one in stored:
        intent = {"name": one.id, "responses": [{"messages": [{"type": "0", "lang": "id", "speech": [one.answer]}]}]}
        agent[f"intents/{one.id}.json"] = json.dumps(intent)
        agent[f"intents/{one.id}_usersays_id.json"] = json.dumps([{"data": [{"text": t}]} for t in one.phrasings])
    qna = [("QnaId", "Question", "Answer", "Source", "Metadata"), *((id[1:], *row, "faq", "") for id, *row in rows)]
    return {name: export_bytes(stored, name) for name in ("faq.xlsx", "faq.csv", "faq.json")} | {
        "faq.ods": ods_file([("id", "pertanyaan", "jawaban"), *(tuple(map(escape, row)) for row in rows)]).content,
        "rasa.yml": yaml.dump(rasa).encode(),
        "dialogflow.zip": zip_file("dialogflow.zip", agent).content,
        "qna-maker.tsv": "\n".join(map("\t".join, qna)).encode(),
    }


def article_files(documents: Sequence[Document]) -> dict[str, bytes]:
    """Writes the documents as files: JSONL with an article for each, and a handbook of each other kind."""
    word, saved = docx.Document(), io.BytesIO()
    for one in documents:
        word.add_heading(one.title or one.id)
        word.add_paragraph(one.text)
    word.save(saved)
    plain = ("".join(c for c in one.text if c.isascii() and c not in "()\\") for one in documents)
    page = "".join(f"<h2>{escape(one.title or one.id)}</h2><p>{escape(one.text)}</p>" for one in documents)
    return {
        "artikel.jsonl": "\n".join(json.dumps(vars(one)) for one in documents).encode(),
        "pedoman.md": "\n\n".join(f"# {one.title or one.id}\n\n{one.text}" for one in documents).encode(),
        "pedoman.html": f"<html><title>Pedoman</title><body><main>{page}</main></body></html>".encode(),
        "pedoman.docx": saved.getvalue(),
        "pedoman.pdf": pdf_file([textwrap.wrap(text, 90) for text in plain]).content,
    }


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def website(documents: Sequence[Document], folder: Path) -> Iterator[str]:
    """Serves a page for each document on loopback, each with a menu of them all, and gives the sitemap's address."""
    menu = "".join(f'<a href="{number}.html">Halaman {number}</a>' for number in range(len(documents)))
    for number, one in enumerate(documents):
        body = f"<nav>{menu}</nav><main><h1>{escape(one.title or one.id)}</h1><p>{escape(one.text)}</p></main>"
        (folder / f"{number}.html").write_text(f"<html><body>{body}</body></html>", encoding="utf-8")
    with HTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        site = f"http://127.0.0.1:{server.server_port}"
        listed = "".join(f"<url><loc>{site}/{number}.html</loc></url>" for number in range(len(documents)))
        (folder / "sitemap.xml").write_text(f"<urlset>{listed}</urlset>")
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"{site}/sitemap.xml"
        finally:
            server.shutdown()


def fill_log(folder: Path, count: int) -> None:
    """Fills the log with the bot's own replies to 200 practice questions, again and again under other questions.

    A tenth get a vote, and a fiftieth a ticket, of which the last hundredth are waiting.
    """
    chance, asked = random.Random(0), [one.text for suite in read_suites(PRACTICE) for one in suite.questions]
    start = datetime.now(UTC).replace(tzinfo=None) - timedelta(DAYS)

    def moment(number: int) -> str:
        return (start + timedelta(DAYS) * number / count).isoformat(" ", "microseconds")

    with live_base_on(folder) as live_base, closing(sqlite3.connect(folder / "loket.db")) as connection:
        for number, question in enumerate(chance.sample(asked, 200)):
            take_turn(live_base, Conversation(Address("web", ""), str(number)), Written.typed(question))
        columns = "reply, outcome, entry, category, confidence, choices, articles, evidence, revision, ms"
        replies = connection.execute(f"SELECT {columns} FROM exchanges").fetchall()

        def exchanges() -> Iterator[tuple[object, ...]]:
            for id in range(1, count + 1):
                student = f"{chance.randrange(count // 20):020}"
                yield id, moment(id), "telegram", student, chance.choice(asked), *chance.choice(replies)

        def insert(table: str, names: str, rows: Iterator[tuple[object, ...]]) -> None:
            connection.executemany(f"INSERT INTO {table}({names}) VALUES(?{', ?' * names.count(',')})", rows)

        def ticket(id: int) -> tuple[object, ...]:
            ending = (moment(id), None, None) if id > 0.99 * count else (None, moment(id + 9), moment(id + 9))
            return id, str(id), "0", "Mahasiswa", id, moment(id), *ending

        with connection:
            connection.execute("DELETE FROM exchanges")
            insert("exchanges", f"id, at, channel, student, question, {columns}", exchanges())
            insert("feedback", "exchange, helpful", ((id, chance.random() < 0.8) for id in range(1, count, 10)))
            ids = range(1, count, 50)
            insert("tickets", "id, student, address, name, exchange, opened, due, answered, closed", map(ticket, ids))
            notes = ((id, moment(id), "", False, chance.choice(asked)) for id in ids)
            insert("ticket_notes", "ticket, at, author, from_staff, text", notes)
        catch_up(live_base.database)


def add_units(database: Database, count: int) -> None:
    """Gives each unit its editors, its group, and its share of the categories and of the old tickets."""
    with database.write() as transaction:
        categories = [one.id for one in CATEGORIES.all(transaction)]
        for number in range(count):
            unit = organising.save(transaction, Unit(id=str(number), name=f"Unit {number}"))
            organising.set_categories(transaction, unit, categories[number::count])
            names = (f"editor-{number}-{one}" for one in range(_EDITORS_A_UNIT))
            editors = [add_account(transaction, name, "", AccountRole.EDITOR) for name in names]
            organising.set_editors(transaction, unit, editors)
            linking.link(transaction, StaffGroup(Address("telegram", f"-{number + 1}"), unit.name), unit.id)
        transaction.execute(tickets.update().values(unit=cast(tickets.c.id // 50 % count, String)))


def add_announcements(database: Database, count: int) -> None:
    """Puts announcements in force for a month."""
    with database.write() as transaction:
        for case in read_cases("held_out")[:count]:
            announcements.post(transaction, replace(case.announcement(), ends=now() + timedelta(30)))


def add_site_changes(database: Database, count: int) -> None:
    """Has articles wait as the changed pages of a watched site. Its next crawl is too far off to happen."""
    site = WatchedSite(address="https://kampus.example/", limits=CrawlLimits(count, 1, 0), due=now() + timedelta(3650))
    with database.write() as transaction:
        changed = [replace(one, text=f"{one.text}\n\nDiperbarui.") for one in ARTICLES.all(transaction)[:count]]
        save_site(transaction, site)
        note_findings(transaction, site.address, changed, gone=())


def holidays(count: int) -> str:
    """Lists days off, a week apart, as an admin types them."""
    return ", ".join(f"{now().date() + timedelta(weeks=week)} Libur kampus" for week in range(count))
