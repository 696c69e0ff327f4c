"""Measures what `loket tune` does to a suite's test figures.

    python -m benchmarks.tuning [--seconds S] [--graded] [--encoder] SUITE...

A SUITE is a folder with base.csv and test.csv, or one in the BEIR layout. A base is tuned on its own phrasings and
tested on all of test.csv. With --graded, and always for articles, half of the test questions stand in for graded
chats, and the other half is the test.
"""

import argparse
import random
import tempfile
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.suites import read_suite
from bot.answering.recipes import Part, defaults_of, described, live_recipes
from bot.answering.resources import Runtime
from bot.quality.tuning.evaluator import Evaluator
from bot.quality.tuning.question_sets import Fold, KnownQuestion, QuestionSet, QuestionSource
from bot.quality.tuning.question_sources import TooLittle
from bot.quality.tuning.scoring import HeldOutComparison
from bot.quality.tuning.search import tune
from bot.quality.tuning.training import Trainer
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.formats.beir import read_corpus, read_judged
from knowledge_base.records import Entry
from knowledge_base.storage.database import Database
from nlu.models.defaults import DEFAULT_ENCODER
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models

AUTHOR = "benchmark"


def load(suite: Path, database: Database) -> tuple[Part, list[KnownQuestion]]:
    """Stores a suite in the database, and returns the part that it tests and its questions."""
    with editing(database, author=AUTHOR, summary=suite.name) as edit:
        if not (suite / "base.csv").exists():
            edit.put(ARTICLES, read_corpus(suite))
            return Part.ARTICLES, [KnownQuestion(query.text, query.relevant) for query in read_judged(suite)]
        faq = read_suite(suite)
        edit.put(
            ENTRIES, [Entry(id=t.id, phrasings=t.phrasings, answer=t.answer, category=t.category) for t in faq.topics]
        )
        return Part.ENTRIES, [KnownQuestion(one.text, frozenset([one.id]) - {""}) for one in faq.questions]


def changes(comparison: HeldOutComparison) -> str:
    """Writes each figure before and after."""
    before, after = comparison.current.printed, comparison.challenger.printed
    return ", ".join(f"{name} {before[name]} -> {after[name]}" for name in before)


def measure(suite: Path, database: Database, runtime: Runtime, options: argparse.Namespace) -> str:
    """Tunes on a suite, and says what was adopted and how that does on the test questions."""
    part, test = load(suite, database)
    given: list[KnownQuestion] = []
    if options.graded or part is Part.ARTICLES:
        random.Random(0).shuffle(test)
        given, test = test[::2], test[1::2]
    limits = {"seconds": options.seconds, "author": AUTHOR}
    if options.encoder:
        comparison = Trainer(runtime, DEFAULT_ENCODER).tune(database, part, given, **limits)
    else:
        result = tune(database, runtime, part, given, rounds=10, **limits)
        if (comparison := result.comparison) is None:
            return f"unchanged: none of {result.tried} gained without lowering a figure"
    if comparison.objection:
        return f"unchanged: {comparison.objection}; held out, {changes(comparison)}"
    with database.read() as transaction:
        adopted = live_recipes(transaction).of(part)
    question_set = QuestionSet(part, QuestionSource.FILE, (Fold(take_snapshot(database), tuple(test)),))
    tested = Evaluator.on(runtime).compare(question_set, defaults_of(adopted), adopted)
    return f"adopted {described(adopted)}; on {len(test)} test questions, {changes(tested)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--graded", action="store_true")
    parser.add_argument("--encoder", action="store_true")
    options = parser.parse_args()
    models = load_models(cache_dir=user_cache_path("loket"))
    runtime = Runtime(models, EmbeddingCache(models.encoder, user_cache_path("loket") / "fit-retrieval"))
    for suite in options.suites:
        with tempfile.TemporaryDirectory() as folder, closing(Database.open_file(Path(folder, "loket.db"))) as database:
            try:
                print(f"{suite.name}: {measure(suite, database, runtime, options)}", flush=True)
            except TooLittle as lack:
                print(f"{suite.name}: {lack}", flush=True)


if __name__ == "__main__":
    main()
