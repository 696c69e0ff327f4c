"""Answering, rebuilding and fitting, against Rasa, sentence-transformers and sklearn-rvm."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import yaml
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

from benchmarks.speed.bench import Bench, live_base_on, loket
from benchmarks.speed.timing import Row, Timed, Times, against, in_turn, on_average, skipped, timed
from benchmarks.suites import PRACTICE, Suite, read_suite
from bot.answering.live_base import LiveBase
from bot.conversation import respond
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from nlu.matching.rvm import RVC
from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER
from nlu.text.analyser import content_stems, standardise

SUITE = "campus-10"
PUBLIC = ("campus-1", "campus-3", "campus-10")
PRACTISED = ("politeknik", "profil", "institut")  # with one, three and five phrasings an entry
TARGETS = {"Rasa": 1.5, "sentence-transformers": 4}
REBUILD = f"rebuilding after an edit, {SUITE}"
TORCH = "the torch extra"
_THREADS = {os.cpu_count() or 1, 1}  # a peer gets whichever is quicker in a short trial
_WARM_UP = [f"apakah ini pertanyaan pemanasan {'yang ' * count}pertama" for count in range(10)]


def answering(bench: Bench) -> Iterator[Row]:
    """Times each question of a base once, the unanswerable ones too, in turn with each peer that is installed."""
    with ExitStack() as stack:
        peers = {}
        if bench.rasa:
            rasa = stack.enter_context(bench.peer("Rasa", bench.rasa.with_name("python"), bench.answer_clock))
            peers["Rasa"] = partial(_rasa_on, bench, rasa)
        else:
            yield skipped("an answer, against Rasa", "--rasa")
        if find_spec("sentence_transformers"):
            cosine = stack.enter_context(bench.peer("SentenceTransformers", clock=bench.answer_clock))
            cosine("load", DEFAULT_ENCODER, DEFAULT_RERANKER)
            peers["sentence-transformers"] = partial(_cosine_on, cosine)
        else:
            yield skipped("an answer, against sentence-transformers", TORCH)
        for folder in [*(bench.data / "faq" / name for name in PUBLIC), *(PRACTICE / name for name in PRACTISED)]:
            suite = read_suite(folder)
            loket(data := bench.empty_folder(suite.name), "import", folder / "base.csv")
            rivals = [prepared_on(suite) for prepared_on in peers.values()]
            with live_base_on(data) as live_base:
                sides = timed(partial(respond, live_base.cascade), bench.answer_clock), *rivals
                in_turn(_WARM_UP, *sides)
                questions = [one.text for one in bench.sample(suite.questions, len(suite.questions))]
                ours, *theirs = in_turn(questions, *sides, block=50)
            for name, times in zip(peers, theirs, strict=True):
                yield on_average(f"an answer, {suite.name}", ours, name, times, TARGETS[name])


def rebuilding(bench: Bench) -> Iterator[Row]:
    """Times an edit until it is answered, against Rasa's training."""
    if not bench.rasa:
        yield skipped(f"{REBUILD}, against Rasa", "--rasa")
        return
    suite = read_suite(bench.data / "faq" / SUITE)
    project = _rasa_project(bench, suite, bench.scaled(100))
    with live_base_on(bench.base(SUITE)) as live_base, bench.peer("Rasa", bench.rasa.with_name("python")) as rasa:
        rasa("prepare")
        training = Times.of(partial(rasa, "train"), [str(project)])
        ids = bench.sample([one.id for one in suite.topics], 20)
        yield against(
            REBUILD, Times.of(timed(partial(_add_phrasing, live_base)), ids), "Rasa's training", training, 200
        )


def against_sklearn_rvm(bench: Bench) -> Iterator[Row]:
    """Times fitting, with the same RBF kernel on the same TF-IDF vectors, one class against the rest."""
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


def _rasa_on(bench: Bench, rasa: Timed, suite: Suite) -> Timed:
    """Trains Rasa for one epoch only: more would change its answers, but not their time."""
    rasa("prepare")
    rasa("train", str(_rasa_project(bench, suite, 1)))
    rasa("load")
    return partial(rasa, "answer")


def _cosine_on(peer: Timed, suite: Suite) -> Timed:
    def trial(threads: int) -> float:
        peer("use_threads", threads)
        return Times.of(partial(peer, "nearest"), 2 * _WARM_UP).median

    peer("clear")
    peer("add", [text for topic in suite.topics for text in topic.phrasings], 32)
    peer("use_threads", min(_THREADS, key=trial))
    return partial(peer, "nearest")


def _add_phrasing(live_base: LiveBase, id: str) -> None:
    """Adds a phrasing, and waits until it is answered."""
    entry = live_base.cascade.wording.entries[id]
    phrasing = f"Mohon penjelasan tentang {entry.title}"
    with editing(live_base.database, author="benchmark", summary="Tambah pertanyaan") as edit:
        edit.put(ENTRIES, [replace(entry, phrasings=(*entry.phrasings, phrasing))])
    live_base.refresh()
    assert respond(live_base.cascade, phrasing).match.is_stored


def _rasa_project(bench: Bench, suite: Suite, epochs: int) -> Path:
    """Writes a project with Rasa's default pipeline, less the parts for entities, responses and the fallback.

    Those would only slow Rasa down.
    """
    pipeline = [
        {"name": "WhitespaceTokenizer"},
        {"name": "RegexFeaturizer"},
        {"name": "LexicalSyntacticFeaturizer"},
        {"name": "CountVectorsFeaturizer"},
        {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
        {"name": "DIETClassifier", "epochs": epochs, "constrain_similarities": True},
    ]
    intents = [
        {"intent": topic.id, "examples": "".join(f"- {' '.join(text.split())}\n" for text in topic.phrasings)}
        for topic in suite.topics
    ]
    folder = bench.empty_folder("assistant")
    (folder / "config.yml").write_text(yaml.dump({"recipe": "default.v1", "language": "id", "pipeline": pipeline}))
    (folder / "nlu.yml").write_text(yaml.dump({"version": "3.1", "nlu": intents}))
    return folder
