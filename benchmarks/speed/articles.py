"""Indexing and searching tydi-id, against sentence-transformers' retrieve-and-rerank on the same two models."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from statistics import fmean

from benchmarks.speed.bench import Bench, settings_for
from benchmarks.speed.entries import TORCH
from benchmarks.speed.timing import Row, Timed, Times, against, duration, in_turn, skipped, timed
from bot.answering.resources import open_runtime
from knowledge_base.formats.beir import JudgedQuery, read_corpus, read_judged
from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Reranker
from nlu.text.analyser import Analyser
from retrieval.metrics import CUTOFF, mean_quality, quality
from retrieval.recipe import Method
from retrieval.reranking import Depth
from retrieval.search import ArticleIndex
from retrieval.structure.sections import Document

SUITE = "tydi-id"
DEPTH = 32
USUAL_BATCH = 32
PEER = "sentence-transformers"


def documents_of(bench: Bench) -> list[Document]:
    """Reads the suite's articles, as many as the scale allows."""
    articles = read_corpus(bench.data / "articles" / SUITE)
    return [Document(one.id, one.title, one.text) for one in articles[: bench.scaled(len(articles))]]


def answerable(bench: Bench, documents: Sequence[Document]) -> list[JudgedQuery]:
    """Reads the queries that one of these documents answers."""
    ids = {document.id for document in documents}
    return [query for query in read_judged(bench.data / "articles" / SUITE) if query.relevant & ids]


def indexer(reranker: Reranker, embeddings: EmbeddingCache) -> Callable[[Sequence[Document]], ArticleIndex]:
    return partial(ArticleIndex.build, analyser=Analyser(), embeddings=embeddings, reranker=reranker)


def against_retrieve_and_rerank(bench: Bench) -> Iterator[Row]:
    """Times indexing and searching, in turn with the peer."""
    if not find_spec("sentence_transformers"):
        yield skipped(f"indexing and searching {SUITE}", TORCH)
        return
    documents, runtime = documents_of(bench), open_runtime(settings_for(bench.empty_folder(SUITE)))
    texts = [f"{one.title}. {one.text}" if one.title else one.text for one in documents]
    runtime.models.warm_up()
    build = indexer(runtime.models.reranker, runtime.embeddings)
    with bench.peer("SentenceTransformers") as peer:
        peer("load", DEFAULT_ENCODER, DEFAULT_RERANKER)
        peer("add", texts[:8], 8)
        batch = min((8, USUAL_BATCH), key=lambda batch: peer("add", texts[:96], batch)[1])
        peer("clear")
        ours, theirs = in_turn([documents], timed(build), lambda _: peer("add", texts, batch))
        yield against(f"indexing {SUITE}", ours, f"{PEER} (batch: {batch})", theirs, 3)
        yield from _searches(bench, documents, ours.results[0], peer)


def each_method(bench: Bench) -> Iterator[Row]:
    """Times a search by each method. It shares the embedding cache of the comparison above, if that has run."""
    documents, runtime = documents_of(bench), open_runtime(settings_for(bench.work / SUITE))
    build = indexer(runtime.models.reranker, runtime.embeddings)
    index = build(documents)
    yield Row(f"indexing {SUITE} again, with its caches", Times.of(timed(build), [documents]))
    questions = [query.text for query in bench.sample(answerable(bench, documents), 100)]
    for method in Method:
        if method is not Method.GENERATIVE:
            index.warm_up(method)
            yield Row(f"a search by `{method}`", Times.of(timed(partial(index.search, method=method)), questions))


def _searches(bench: Bench, documents: Sequence[Document], index: ArticleIndex, peer: Timed) -> Iterator[Row]:
    def search(query: JudgedQuery) -> list[str]:
        return [hit.id for hit in index.search(query.text, top=CUTOFF)]

    def search_as_deep(query: JudgedQuery) -> None:
        assert index.stages
        read = index.stages.reader.read(query.text)
        index.stages.rank(read, index.stages.candidates(read, top=CUTOFF), depth=Depth(DEPTH, DEPTH))

    def rival(batch: int, query: JudgedQuery) -> tuple[list[str], float]:
        rows, seconds = peer("search", query.text, DEPTH, batch)
        return [documents[row].id for row in rows[:CUTOFF]], seconds

    trial, *queries = bench.sample(answerable(bench, documents), 101)
    search(trial)
    batch = min((8, 4, 2, 1), key=lambda batch: rival(batch, trial)[1])
    ours, as_deep, theirs = in_turn(queries, timed(search), timed(search_as_deep), partial(rival, batch), block=5)
    yield against(f"one article search, {SUITE}", ours, f"{PEER} (batch: {batch})", theirs, 40)
    yield Row("the same, mean", *(duration(fmean(times.seconds)) for times in (ours, theirs)))
    own, other = (
        mean_quality([quality(ids, query.grades) for ids, query in zip(times.results, queries, strict=True)]).ndcg10
        for times in (ours, theirs)
    )
    yield Row(f"its nDCG@10, on {len(queries)} questions", f"{own:.3f}", f"{other:.3f}", "", "higher", own > other)
    yield against(f"the same, reading {DEPTH} passages too", as_deep, PEER, theirs, 6)
    few = queries[: bench.scaled(10)]
    usual = Times.of(partial(rival, USUAL_BATCH), few)
    yield against(f"a search, on the first {len(few)}", Times.of(timed(search), few), "at its default batch", usual)
