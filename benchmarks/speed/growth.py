"""A base of 15,000 phrasings."""

import time
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.speed.bench import Bench, settings_for
from benchmarks.speed.server import serving
from benchmarks.speed.timing import Row, Times, timed, within
from benchmarks.suites import read_suite
from bot.answering.resources import open_database
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES

SUITE = "clinc150"


def many_phrasings(bench: Bench) -> Iterator[Row]:
    """Times the first start, an edit and an answer, and measures the memory that they take."""
    suite, start = read_suite(bench.data / "faq" / SUITE), time.perf_counter()
    folder = bench.base(SUITE)
    with serving(folder) as server:
        server.ask(suite.questions[0].text)
        yield within(f"{SUITE}: import to first answer, nothing cached", Times([], [time.perf_counter() - start]), 60)
        database = open_database(settings_for(folder))

        def edit_until_live(id: str) -> None:
            with editing(database, author="benchmark", summary="Ubah jawaban") as edit:
                entry = ENTRIES.find(edit.transaction, [id])[id]
                phrasing = f"one more way to say {entry.title}"
                edit.put(ENTRIES, [replace(entry, phrasings=(*entry.phrasings, phrasing), answer="Sudah diubah.")])
            while server.client.get("/readyz").json()["rebuilding"] or server.ask(phrasing)["text"] != "Sudah diubah.":
                time.sleep(0.1)

        edits = Times.of(timed(edit_until_live), bench.sample([topic.id for topic in suite.topics], 4))
        database.close()
        yield within("an edit there, until the server answers with it", edits, 5)
        questions = [{"text": one.text} for one in bench.sample(suite.questions, 300)]
        yield Row("one logged reply there, over HTTP", server.crowd(questions, 1)[200])
        peak = server.megabytes("VmHWM")
        yield Row("most memory meanwhile", f"{peak:.0f} MB", target="2 GB", is_met=peak < 2000)
