import asyncio
import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

import pytest

from bot.channels.background import Store
from bot.channels.telegram.channel import TelegramChannel
from bot.settings import Settings
from knowledge_base.content.attachments import store_attachment
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.records import Entry
from knowledge_base.storage.database import Database
from tests.support import whatsapp
from tests.support.server import Server, wait_until
from tests.support.telegram import TOKEN, StandIn
from tests.support.whatsapp_server import chat_server

SPEED = 200  # times Telegram's rates, in the bot and the stand-in alike


def entries(pdf, picture):
    rules = "\n".join(
        f"{number}. **Pasal** <{number}> & [tautan](https://example.org/{number})" for number in range(400)
    )
    yield Entry(
        id="ukt",
        category="Biaya",
        phrasings=("Berapa UKT per semester?",),
        answer="UKT **Rp5.000.000**.",
        follow_ups=("brosur",),
    )
    yield Entry(
        id="brosur", category="Biaya", phrasings=("Minta brosur beasiswa",), answer="Ini brosurnya.", attachment=pdf
    )
    yield Entry(
        id="denah", category="Kampus", phrasings=("Lihat denah gedung",), answer="Ini denahnya.", attachment=picture
    )
    yield Entry(id="tata-tertib" * 18, category="Kampus", phrasings=("Apa isi tata tertib asrama?",), answer=rules)
    for name in ("Informatika", "Farmasi"):
        phrasings = (f"Akreditasi {name}", "Apa akreditasi prodinya?")
        yield Entry(id=name.lower(), category="Akademik", phrasings=phrasings, answer=f"{name} sudah Unggul.")
    for club in "catur renang teater futsal paduan karate pramuka robotik fotografi debat".split():
        yield Entry(id=club, phrasings=(f"Kapan latihan {club}?",), answer=f"Klub {club} berlatih tiap Sabtu.")


def fill_base(database):
    with editing(database, author="test", summary="test") as edit:
        pdf = store_attachment(edit.transaction, "brosur.pdf", b"%PDF-1.7 brosur")
        picture = store_attachment(edit.transaction, "denah.png", b"\x89PNG\r\n\x1a\n denah")
        edit.put(ENTRIES, entries(pdf, picture))


@dataclass
class Live:
    telegram: StandIn
    server: Server
    database: Database
    folder: object

    def read(self, function, *arguments, **options):
        with self.database.read() as transaction:
            return function(transaction, *arguments, **options)

    def write(self, function, *arguments, **options):
        with self.database.write() as transaction:
            return function(transaction, *arguments, **options)


@pytest.fixture(scope="module")
def serving(tmp_path_factory, empty_base):
    folder = tmp_path_factory.mktemp("live")
    with empty_base(folder) as database, StandIn(SPEED) as telegram:
        fill_base(database)
        with Server(folder, **telegram.variables) as server:
            wait_until(lambda: "connected" in server.output)
            yield Live(telegram, server, database, folder)


@pytest.fixture
def live(serving):
    """The real `loket serve`, shared by a module. No test may make it break a rule, raise or show its token."""
    start = len(serving.server.output)
    yield serving
    serving.telegram.mishap = lambda method, request: None
    assert serving.telegram.violations == []
    assert "Traceback" not in serving.server.output[start:]
    assert TOKEN not in serving.server.output
    serving.telegram.check_against_spec()


@pytest.fixture
def telegram():
    with StandIn(SPEED) as stand_in:
        yield stand_in


@pytest.fixture
def meta(small_base):
    """The stand-in for WhatsApp, with the real server behind its webhook. No test may break a rule."""
    with whatsapp.StandIn(SPEED) as stand_in, chat_server(small_base, stand_in):
        yield stand_in
    assert stand_in.violations == []


@pytest.fixture
def small_base(database, builder):
    from bot.answering.live_base import LiveBase

    fill_base(database)
    return LiveBase.on(database, builder)


@pytest.fixture
def channel(small_base, telegram):
    """Runs the channel in this process, for tests that must slow or break the answering."""

    @contextmanager
    def running(**chosen):
        settings = Settings(telegram_api_url=telegram.url, telegram_speed=SPEED, **chosen)
        with closing(Store(small_base.database)) as store, asyncio.Runner() as runner:
            loop = runner.get_loop()
            task = loop.create_task(TelegramChannel(settings, small_base, store).run())

            def run():
                with suppress(asyncio.CancelledError):
                    loop.run_until_complete(task)

            thread = threading.Thread(target=run)
            thread.start()
            try:
                yield
            finally:
                loop.call_soon_threadsafe(task.cancel)
                thread.join()

    return running
