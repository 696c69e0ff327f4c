"""A base of 15,000 phrasings, and an index of 100,000 passages."""

import random
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from benchmarks.speed import articles
from benchmarks.speed.bench import Bench, settings_for
from benchmarks.speed.server import serving
from benchmarks.speed.timing import Row, Times, duration, in_turn, timed, within
from benchmarks.suites import read_suite, with_typo
from bot.answering.resources import open_database, open_runtime
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Encoder, Vector
from retrieval.structure.sections import Document, split_sections

SUITE = "clinc150"
_FILLER = "Pengisi"


def many_phrasings(bench: Bench) -> Iterator[Row]:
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


@dataclass
class _SparingEncoder(Encoder):
    """The real one, except that a filler gets a random vector. A full scan costs the same whatever the vectors."""

    real: Encoder
    passages_encoded: int = 0

    @property
    def name(self) -> str:
        return self.real.name

    @property
    def dimension(self) -> int:
        return self.real.dimension

    def encode_query(self, text: str) -> Vector:
        return self.real.encode_query(text)

    def word_vector(self, word: str) -> Vector:
        return self.real.word_vector(word)

    def encode_passage(self, text: str) -> Vector:
        self.passages_encoded += 1
        if not text.startswith(_FILLER):
            return self.real.encode_passage(text)
        vector = np.random.default_rng(zlib.crc32(text.encode())).standard_normal(self.dimension, np.float32)
        return vector / np.linalg.norm(vector)


def many_passages(bench: Bench) -> Iterator[Row]:
    """It shares the embedding cache of the `articles` part, if that has run."""
    runtime, documents = open_runtime(settings_for(bench.work / articles.SUITE)), articles.documents_of(bench)
    totals = accumulate(len(split_sections(document)) for document in documents)
    few = documents[: sum(total <= bench.scaled(5000) for total in totals)]
    encoder = _SparingEncoder(runtime.models.encoder)
    build = articles.indexer(runtime.models.reranker, EmbeddingCache(encoder, runtime.embeddings.folder))
    many = [*few, *_fillers(documents, bench.scaled(95_000))]
    small, large = build(few), build(many)
    assert small.stages and large.stages
    sizes = [f"{len(stages.corpus.units):,}" for stages in (large.stages, small.stages)]
    questions = [query.text for query in bench.sample(articles.answerable(bench, few), 60)]
    large.warm_up()
    small.warm_up()
    slow, quick = in_turn(questions, timed(large.search), timed(small.search), block=10)
    ratio = slow.median / quick.median
    yield Row(f"a search of {sizes[0]} passages", slow, f"of {sizes[1]}: {quick}", f"{ratio:.2f}", "1.5", ratio <= 1.5)
    before = encoder.passages_encoded
    _, seconds = timed(build)([*many, Document("new", "Pengumuman", f"Loket tutup pada hari ke-{time.time_ns()}.")])
    embedded = encoder.passages_encoded - before
    shown = f"{duration(seconds)}; passages embedded: {embedded}"
    yield Row("adding an article of one passage there", shown, target="only its own", is_met=embedded == 1)


def _fillers(documents: Sequence[Document], count: int) -> Iterator[Document]:
    """Passages of the articles' own words at their own frequencies. A typo in each makes the vocabulary grow."""
    chance = random.Random(0)
    words = [word for document in documents for word in document.text.split() if len(word) < 12]
    for number in range(count):
        first, *rest = chance.choices(words, k=55)
        yield Document(f"filler-{number}", _FILLER, " ".join([with_typo(first, chance), *rest]))
