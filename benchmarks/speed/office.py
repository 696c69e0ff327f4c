"""A generated front office of any size: its entries and articles as files of each kind, and its chat log."""

import io
import json
import random
import sqlite3
import textwrap
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from html import escape
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import islice, product
from pathlib import Path

import docx
import yaml

from benchmarks.speed.bench import live_base_on
from benchmarks.suites import PRACTICE, read_suites
from bot.conversation.events import Conversation, Written
from bot.conversation.turn import take_turn
from knowledge_base.chats.counts import catch_up
from knowledge_base.delivery.messages import Address
from knowledge_base.formats.entries.writing import export_bytes
from knowledge_base.records import Entry
from retrieval.structure.sections import Document
from tests.support.documents import ods_file, pdf_file, zip_file

DAYS = 89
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
