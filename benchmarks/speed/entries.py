"""Answering, rebuilding and fitting on campus-10, against Rasa, sentence-transformers and sklearn-rvm."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import yaml
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

from benchmarks.speed.bench import Bench, desk_on
from benchmarks.speed.timing import Row, Timed, Times, against, in_turn, skipped, timed
from benchmarks.suites import Suite, read_suite
from bot.answering.live_base import LiveBase
from bot.conversation import respond
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from nlu.matching.rvm import RVC
from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER
from nlu.text.analyser import content_stems, standardise

SUITE = "campus-10"
ANSWER, REBUILD = f"one FAQ answer, {SUITE}", f"rebuilding after an edit, {SUITE}"
TORCH = "the torch extra"
_THREADS = {os.cpu_count() or 1, 1}  # a peer gets whichever is quicker in a short trial
_WARM_UP = [f"apakah ini pertanyaan pemanasan {'yang ' * count}pertama" for count in range(10)]


def against_rasa(bench: Bench) -> Iterator[Row]:
    if not bench.rasa:
        yield from (skipped(f"{work}, against Rasa", "--rasa") for work in (ANSWER, REBUILD))
        return
    suite = read_suite(bench.data / "faq" / SUITE)
    project = _rasa_project(bench, suite)
    with desk_on(bench.base(SUITE)) as live_base, bench.peer("Rasa", bench.rasa.with_name("python")) as rasa:
        rasa("prepare")
        training = Times.of(partial(rasa, "train"), [str(project)])
        rasa("load")
        ours, theirs = _answers(bench, suite, live_base, partial(rasa, "answer"))
        yield against(ANSWER, ours, "Rasa", theirs, 2)
        yield Row("the same, mean", *(f"{1000 * np.mean(one.seconds):.2f} ms" for one in (ours, theirs)))
        rebuilds = Times.of(
            timed(partial(_add_phrasing, live_base)), bench.sample([one.id for one in suite.topics], 20)
        )
        yield against(REBUILD, rebuilds, "Rasa's training", training, 200)


def against_cosine(bench: Bench) -> Iterator[Row]:
    if not find_spec("sentence_transformers"):
        yield skipped(f"{ANSWER}, against sentence-transformers", TORCH)
        return
    suite = read_suite(bench.data / "faq" / SUITE)
    with desk_on(bench.base(SUITE)) as live_base, bench.peer("SentenceTransformers") as peer:
        peer("load", DEFAULT_ENCODER, DEFAULT_RERANKER)
        peer("add", [text for topic in suite.topics for text in topic.phrasings], 32)

        def trial(threads: int) -> float:
            peer("use_threads", threads)
            return Times.of(partial(peer, "nearest"), 2 * _WARM_UP).median

        peer("use_threads", threads := min(_THREADS, key=trial))
        ours, theirs = _answers(bench, suite, live_base, partial(peer, "nearest"))
        yield against(ANSWER, ours, f"sentence-transformers (threads: {threads})", theirs, 6)


def against_sklearn_rvm(bench: Bench) -> Iterator[Row]:
    """The same RBF kernel on the same TF-IDF vectors, one class against the rest."""
    suite = read_suite(bench.data / "faq" / SUITE)
    category = {topic.id: topic.category for topic in suite.topics}
    stored = bench.sample([(text, topic.category) for topic in suite.topics for text in topic.phrasings], 400)
    texts, labels = zip(*stored, strict=True)
    asked, truth = zip(*((one.text, category[one.id]) for one in suite.questions if one.id), strict=True)
    tfidf = TfidfVectorizer(analyzer=lambda text: content_stems(standardise(text))).fit(texts)
    samples, tests = tfidf.transform(texts).toarray(), tfidf.transform(asked).toarray()
    gamma = 1 / (samples.shape[1] * samples.var())
    with bench.peer("SklearnRvm") as peer, threadpool_limits(1):
        peer("load", samples.tolist(), labels)
        threads = min(_THREADS, key=lambda threads: peer("fit", "rbf", gamma, threads, 3)[1])
        theirs = Times.of(lambda kernel: peer("fit", kernel, gamma, threads), ["rbf"])
        ours = Times.of(timed(lambda kernel: RVC(kernel, gamma).fit(samples, labels)), ["rbf"] * 10)
        guesses = ours.results[0].predict(tests), peer("predict", tests.tolist())[0]
    yield against(f"fitting the RVM, {SUITE}", ours, f"sklearn-rvm (threads: {threads})", theirs, 100)
    own, other = (100 * float(np.mean(np.array(guess) == truth)) for guess in guesses)
    yield Row("its class accuracy", f"{own:.1f}", f"{other:.1f}", target="within a point", is_met=own >= other - 1)


def _answers(bench: Bench, suite: Suite, live_base: LiveBase, peer: Timed) -> Sequence[Times]:
    """Each question is asked once, the unanswerable ones too."""
    in_turn(_WARM_UP, timed(partial(respond, live_base.cascade)), peer)
    questions = [one.text for one in bench.sample(suite.questions, len(suite.questions))]
    return in_turn(questions, timed(partial(respond, live_base.cascade)), peer, block=50)


def _add_phrasing(live_base: LiveBase, id: str) -> None:
    """From the start of the edit until the new phrasing is answered."""
    entry = live_base.cascade.wording.entries[id]
    phrasing = f"Mohon penjelasan tentang {entry.title}"
    with editing(live_base.database, author="benchmark", summary="Tambah pertanyaan") as edit:
        edit.put(ENTRIES, [replace(entry, phrasings=(*entry.phrasings, phrasing))])
    live_base.refresh()
    assert respond(live_base.cascade, phrasing).match.is_stored


def _rasa_project(bench: Bench, suite: Suite) -> Path:
    """The default pipeline, less what only entities, responses and the fallback need, which would slow Rasa down."""
    pipeline = [
        {"name": "WhitespaceTokenizer"},
        {"name": "RegexFeaturizer"},
        {"name": "LexicalSyntacticFeaturizer"},
        {"name": "CountVectorsFeaturizer"},
        {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
        {"name": "DIETClassifier", "epochs": bench.scaled(100), "constrain_similarities": True},
    ]
    intents = [
        {"intent": topic.id, "examples": "".join(f"- {' '.join(text.split())}\n" for text in topic.phrasings)}
        for topic in suite.topics
    ]
    folder = bench.empty_folder("assistant")
    (folder / "config.yml").write_text(yaml.dump({"recipe": "default.v1", "language": "id", "pipeline": pipeline}))
    (folder / "nlu.yml").write_text(yaml.dump({"version": "3.1", "nlu": intents}))
    return folder
