from dataclasses import replace

import pytest

from benchmarks.suites import PRACTICE, read_suite
from bot.answering.building import Builder
from bot.answering.recipes import live_recipes
from bot.quality.tuning.adoption import adopt
from bot.quality.tuning.question_sets import KnownQuestion
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.records import Entry
from nlu.matching.recipe import Classifier, EntryRecipe, Feature
from nlu.models.memory import Memory, RememberingReranker


@pytest.fixture(scope="package")
def runtime(runtime):
    """These tests put the same questions many times over."""
    reranker = RememberingReranker(runtime.models.reranker, Memory())
    return replace(runtime, models=replace(runtime.models, reranker=reranker))


@pytest.fixture(scope="package")
def builder(runtime):
    return Builder(runtime)


@pytest.fixture(scope="package")
def campus():
    return read_suite(PRACTICE / "politeknik")


@pytest.fixture
def base(database, campus):
    entries = [Entry(id=t.id, phrasings=t.phrasings, answer=t.answer, category=t.category) for t in campus.topics]
    with editing(database, author="test", summary="isi") as edit:
        edit.put(ENTRIES, entries)
    return database


@pytest.fixture(scope="package")
def known(campus):
    return [KnownQuestion(one.text, frozenset([one.id]) - {""}) for one in campus.questions]


@pytest.fixture
def live(database):
    def live():
        with database.read() as transaction:
            return live_recipes(transaction).entries

    return live


@pytest.fixture
def spoil(base, live):
    def spoil():
        spoilt = EntryRecipe(Classifier.KNN, (Feature.MEANING,), classifier_weight=1.0, meaning_weight=-3.0, depth=0)
        adopt(base, spoilt, instead_of=live(), tuned_with=(), author="test")
        return spoilt

    return spoil
