"""Start-up, memory, throughput and overload, on campus-10."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.util import find_spec
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.speed.bench import Bench, live_base_on, loket, settings_for
from benchmarks.speed.entries import SUITE
from benchmarks.speed.server import Server, serving
from benchmarks.speed.timing import Row, Times, duration, skipped, timed, within
from benchmarks.suites import read_suite
from bot.answering.reply import Outcome
from bot.answering.resources import open_database
from bot.conversation import respond
from knowledge_base.storage.database import Database
from tests.support.postgres import Cluster, programs

CLIENTS, FLOOD = 16, 500
TARGET_RATE = 300
MESSAGES_A_CONVERSATION = 4
DOCUMENTS = "documents/polije/files"
_DOUBTFUL = "kalau telat bayar gimana ya"  # takes both models


def start_up(bench: Bench) -> Iterator[Row]:
    """Times each command from its start to its first answer."""
    folder, runs = bench.base(SUITE), range(bench.scaled(5))
    loket(folder, "ask", _DOUBTFUL)

    def serve(name: str) -> tuple[None, float]:
        start = time.perf_counter()
        with serving(folder, name) as server:
            server.ask(_DOUBTFUL)
            return None, time.perf_counter() - start

    yield within("`loket --help`", Times.of(timed(lambda _: loket(folder, "--help")), runs), 0.3)
    yield within("`loket ask`, start to exit", Times.of(timed(lambda _: loket(folder, "ask", _DOUBTFUL)), runs), 3)
    yield within("`loket serve`, start to first answer", Times.of(serve, ["serve" for _ in runs]), 3)
    yield Row("`loket demo`, start to first answer", Times.of(serve, ["demo" for _ in runs]))


def throughput(bench: Bench) -> Iterator[Row]:
    """Measures replies a second over HTTP, and the waits under a flood."""
    folder = bench.base(SUITE)
    everything, answered = _questions(bench, folder)
    total = bench.scaled(3 * len(everything))
    with serving(folder) as server, closing(open_database(settings_for(folder))) as database:
        server.ask(_DOUBTFUL)
        alone = server.crowd(_messages(everything, bench.scaled(len(everything))), 1)[200]
        yield Row("one logged reply over HTTP", alone)
        mixes = {
            "questions that get an answer, each on its own": _messages(answered, total, length=1),
            "all questions, each on its own": _messages(everything, total, length=1),
            f"all questions, in conversations of {MESSAGES_A_CONVERSATION}": _messages(everything, total),
        }
        for name, messages in mixes.items():
            yield _rate(f"{CLIENTS} clients, {name}", server, database, messages)
        waits = server.crowd(_messages(everything, bench.scaled(4000)), FLOOD)
        busy = waits.get(503)
        yield Row(f"{FLOOD} clients: the wait for a reply", waits[200])
        yield Row('and for "busy"', busy or "never sent", target="quick", is_met=busy is not None and busy.median < 1)
        peak = server.megabytes("VmHWM")
        yield Row("most memory meanwhile, both models loaded", f"{peak:.0f} MB", target="1 GB", is_met=peak < 1000)
    loket(folder, "articles", "add", bench.data / DOCUMENTS)
    with serving(folder) as server, closing(open_database(settings_for(folder))) as database:
        server.ask(_DOUBTFUL)
        messages = _messages(everything, bench.scaled(len(everything)), length=1)
        yield _rate(f"{CLIENTS} clients, all questions, each on its own, with documents", server, database, messages)


def on_postgres(bench: Bench) -> Iterator[Row]:
    """Measures replies a second on PostgreSQL. The database server shares the cores too."""
    if not (programs() and find_spec("psycopg")):
        yield skipped("replies on PostgreSQL", "its server programs")
        return
    folder = bench.base(SUITE)
    answered = _questions(bench, folder)[1]
    loket(folder, "backup", "base.gz")
    with Cluster() as cluster, cluster.database() as url, closing(Database.open(url)) as database:
        loket(folder, "restore", "base.gz", database_url=url)
        with serving(folder, database_url=url) as server:
            yield Row("one answer, on PostgreSQL", server.crowd(_messages(answered, len(answered)), 1)[200])
            messages = _messages(answered, bench.scaled(4 * len(answered)), length=1)
            yield _rate(
                f"{CLIENTS} clients, questions that get an answer, each on its own, on PostgreSQL",
                server,
                database,
                messages,
            )


def flat_memory(bench: Bench) -> Iterator[Row]:
    """Checks that memory stops growing.

    One message in twenty is a test question with a word never seen before. The rest are stored phrasings.
    """
    folder, suite = bench.base(SUITE), read_suite(bench.data / "faq" / SUITE)
    stored = cycle(text for topic in suite.topics for text in topic.phrasings)
    asked, letters = cycle(one.text for one in suite.questions), str.maketrans("0123456789", "bakuserimo")
    texts = (next(stored) if n % 20 else f"{next(asked)} {str(n).translate(letters)}" for n in count())
    tenth = bench.scaled(10_000)
    messages = _messages(list(islice(texts, 10 * tenth)), 10 * tenth)
    with serving(folder) as server:
        resident, own = [], []
        for _ in range(10):
            assert server.crowd(islice(messages, tenth), CLIENTS).keys() == {200}
            resident.append(server.megabytes())
            own.append(server.megabytes("RssAnon"))
    for work, sizes in ((f"resident after each {tenth:,} messages", resident), ("without mapped files", own)):
        shown = ", ".join(f"{size:.0f}" for size in sizes)
        growth = sizes[-1] / sizes[4]  # over the second half, by when the bounded caches should be full
        yield Row(work, f"{shown} MB", ratio=f"{growth:.3f}", target="flat", is_met=growth < 1.01)


def _questions(bench: Bench, folder: Path) -> tuple[list[str], list[str]]:
    questions = read_suite(bench.data / "faq" / SUITE).questions
    texts = [one.text for one in bench.sample(questions, len(questions))]
    with live_base_on(folder) as live_base:
        return texts, [text for text in texts if respond(live_base.cascade, text).outcome is Outcome.ANSWER]


def _messages(texts: Sequence[str], total: int, *, length: int = MESSAGES_A_CONVERSATION) -> Iterator[dict[str, str]]:
    """Deals texts into conversations, whose messages lie so far apart that one is answered before the next is sent."""
    run = time.monotonic_ns()
    for number, text in enumerate(islice(cycle(texts), total)):
        student = number // (50 * length) * 50 + number % 50
        yield {"text": text, "conversation": f"{run}-{student:012}"}


def _rate(work: str, server: Server, database: Database, messages: Iterator[dict[str, str]]) -> Row:
    before, spent = _logged(database), server.processor_seconds()
    waits, seconds = timed(server.crowd)(messages, CLIENTS)
    replies = len(waits[200].seconds)
    assert waits.keys() == {200} and _logged(database) - before >= replies
    rate, each = replies / seconds, duration((server.processor_seconds() - spent) / replies)
    shown = f"{rate:.0f} a second; {waits[200]}; {each} of the server's processor time"
    return Row(work, shown, target=f"{TARGET_RATE} a second", is_met=rate >= TARGET_RATE)


def _logged(database: Database) -> int:
    with database.read() as transaction:
        return int(transaction.exec_driver_sql("SELECT count(*) FROM exchanges").scalar_one())
