"""An index of 100,000 passages, most of them synthetic: searching it, and changing one article."""

import random
import resource
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.speed import articles
from benchmarks.speed.bench import Bench, loket, settings_for
from benchmarks.speed.timing import Row, duration, in_turn, timed
from benchmarks.suites import with_typo
from bot.answering.building import Builder
from bot.answering.live_base import LiveBase
from bot.answering.resources import open_database, open_runtime
from knowledge_base.content.editing import Edit, editing
from knowledge_base.content.record_stores import ARTICLES, SYNONYMS
from knowledge_base.records import Article, SynonymGroup
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Encoder, Vector
from retrieval.structure.sections import Document, split_sections

PASSAGES_AN_ARTICLE = 20
_FILLER = "Pengisi"
_NOTICE = Article(id="libur.md", source="libur.md", title="Pengumuman Libur", text="Loket tutup pada hari Jumat.")
_EDITS: dict[str, Callable[[Edit], object]] = {
    "adding an article": lambda edit: edit.put(ARTICLES, [_NOTICE]),
    "changing it": lambda edit: edit.put(ARTICLES, [replace(_NOTICE, text="Loket tutup pada hari Senin.")]),
    "removing it": lambda edit: edit.remove(ARTICLES, [_NOTICE.id]),
    "adding a synonym": lambda edit: edit.put(SYNONYMS, [SynonymGroup("raja", ("raja", "sultan"))]),
}


@dataclass
class _SparingEncoder(Encoder):
    """The real one, except that a filler gets a random vector. A full scan costs the same whatever the vectors."""

    real: Encoder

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
        if not text.startswith(_FILLER):
            return self.real.encode_passage(text)
        vector = np.random.default_rng(zlib.crc32(text.encode())).standard_normal(self.dimension, np.float32)
        return vector / np.linalg.norm(vector)


def searching(bench: Bench) -> Iterator[Row]:
    """Times a search of a large index against a small one.

    It shares the embedding cache of the `articles` part, if that has run.
    """
    runtime, documents = open_runtime(settings_for(bench.work / articles.SUITE)), articles.documents_of(bench)
    totals = accumulate(len(split_sections(document)) for document in documents)
    few = documents[: sum(total <= bench.scaled(5000) for total in totals)]
    embeddings = EmbeddingCache(_SparingEncoder(runtime.models.encoder), runtime.embeddings.folder)
    build, fillers = articles.indexer(runtime.models.reranker, embeddings), _fillers(documents)
    many = [*few, *(Document(f"filler-{n}", _FILLER, next(fillers)) for n in range(bench.scaled(95_000)))]
    small, large = build(few), build(many)
    assert small.stages and large.stages
    sizes = [f"{len(stages.corpus.passages):,}" for stages in (large.stages, small.stages)]
    questions = [query.text for query in bench.sample(articles.answerable(bench, few), 60)]
    large.warm_up()
    small.warm_up()
    slow, quick = in_turn(questions, timed(large.search), timed(small.search), block=10)
    ratio = slow.median / quick.median
    yield Row(f"a search of {sizes[0]} passages", slow, f"of {sizes[1]}: {quick}", f"{ratio:.2f}", "1.5", ratio <= 1.5)


def changing(bench: Bench) -> Iterator[Row]:
    """Times starts and edits with a large index.

    Times are the processor's. Each start is a new process, so that it finds only what is on disk.
    """
    folder, fillers = bench.empty_folder("changing"), _fillers(articles.documents_of(bench))
    names = [f"pengisi-{number}.md" for number in range(bench.scaled(100_000 // PASSAGES_AN_ARTICLE))]
    texts = ("\n\n".join(islice(fillers, PASSAGES_AN_ARTICLE)) for _ in names)
    with (
        closing(open_database(settings_for(folder))) as database,
        editing(database, author="benchmark", summary="Isi") as edit,
    ):
        edit.put(ARTICLES, [Article(id=name, source=name, title=_FILLER, text=next(texts)) for name in names])
    yield from _in_a_new_process(_start_and_edit, folder, "the first start", [])
    (folder / "wisuda.md").write_text("# Jadwal Wisuda\n\nWisuda diadakan pada bulan Mei.")
    before = _seconds_of_children()
    loket(folder, "articles", "add", "wisuda.md")
    yield Row("`loket articles add`, start to exit", duration(_seconds_of_children() - before))
    yield from _in_a_new_process(_start_and_edit, folder, "a start after that", list(_EDITS))
    cached = sum(file.stat().st_size for file in settings_for(folder).embeddings_folder.rglob("*.*"))
    yield Row("caches on disk", f"{cached / 1e6:.0f} MB")


def _start_and_edit(folder: Path, start: str, edits: Sequence[str]) -> list[Row]:
    runtime = open_runtime(settings_for(folder))
    runtime.models.warm_up()
    embeddings = EmbeddingCache(_SparingEncoder(runtime.models.encoder), runtime.embeddings.folder)
    with closing(open_database(settings_for(folder))) as database:
        before = time.process_time()
        live_base = LiveBase.on(database, Builder(replace(runtime, embeddings=embeddings)))
        rows = [_ready(live_base, start, before)]
        for name in edits:
            with editing(database, author="benchmark", summary="Ubah") as edit:
                _EDITS[name](edit)
            before = time.process_time()
            live_base.refresh()
            rows.append(_ready(live_base, f"{name}, in a running server", before))
    return [*rows, Row("most memory meanwhile", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")]


def _ready(live_base: LiveBase, work: str, since: float) -> Row:
    """Counts a first question too, so that no work can be put off until then."""
    index = live_base.cascade.articles
    index.likeliest("kapan loket tutup")
    assert index.stages and not live_base.failures
    return Row(f"{work}: {len(index.stages.corpus.passages):,} passages", duration(time.process_time() - since))


def _in_a_new_process(work: Callable[..., list[Row]], *arguments: Any) -> list[Row]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _seconds_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _fillers(documents: Sequence[Document]) -> Iterator[str]:
    """Passages of the articles' own words at their own frequencies. A typo in each makes the vocabulary grow."""
    chance = random.Random(0)
    words = [word for document in documents for word in document.text.split() if len(word) < 12]
    while True:
        first, *rest = chance.choices(words, k=55)
        yield " ".join([with_typo(first, chance), *rest])
