import time
from dataclasses import replace

import pytest

from bot.answering.building import Builder
from bot.answering.live_base import LiveBase
from bot.answering.recipes import PREFERENCE, Part, Recipes
from bot.quality.tuning.adoption import adopt, reset, undo
from bot.quality.tuning.leaderboards import read_leaderboard
from bot.quality.tuning.question_sources import TooLittle
from bot.quality.tuning.search import tune
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, PREFERENCES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.errors import LoketError
from knowledge_base.records import Article, Preference
from nlu.matching.recipe import EntryRecipe
from nlu.models.protocols import Reranker
from retrieval.recipe import ArticleRecipe


@pytest.fixture(autouse=True)
def _small_rounds(monkeypatch):
    monkeypatch.setattr("bot.quality.tuning.rounds.POPULATION", 2)


def test_better_settings_are_adopted_reach_a_running_bot_and_can_be_undone(base, runtime, known, spoil, live):
    spoilt, live_base = spoil(), LiveBase.on(base, Builder(runtime))
    result = tune(base, runtime, Part.ENTRIES, known, seconds=600, rounds=1, author="test")
    assert (
        result.comparison.challenger.answer_accuracy_of_answerable
        > result.comparison.current.answer_accuracy_of_answerable
    )
    assert live() == result.winner != spoilt
    live_base.refresh()
    assert live_base.cascade.matcher.recipe == result.winner
    with base.read() as transaction:
        assert read_leaderboard(transaction, Part.ENTRIES).rows == result.leaderboard.rows
    undo(base, author="test")
    assert live() == spoilt


def test_a_search_ends_with_its_budget(base, runtime, known, monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr(
        "bot.quality.tuning.search.time", clock := type("Clock", (), {"monotonic": lambda: next(ticks)})
    )
    monkeypatch.setattr(
        "bot.quality.tuning.evaluator.time", type("Both", (clock,), {"process_time": time.process_time})
    )
    result = tune(base, runtime, Part.ENTRIES, known, seconds=700, rounds=100, author="test")  # a tick a question
    assert result.tried > 1 and next(ticks) < 710
    with pytest.raises(TooLittle, match="Too little time"):
        tune(base, runtime, Part.ENTRIES, known, seconds=50, rounds=100, author="test")


def test_undoing_twice_goes_further_back(database, live):
    first, second = EntryRecipe(depth=1), EntryRecipe(depth=2)
    adopt(database, first, instead_of=EntryRecipe(), tuned_with=(), author="test")
    adopt(database, second, instead_of=first, tuned_with=(), author="test")
    reset(database, author="test")
    for earlier in (second, first, EntryRecipe()):
        undo(database, author="test")
        assert live() == earlier
    with pytest.raises(LoketError, match="no adoption"):
        undo(database, author="test")


def test_settings_changed_during_a_search_are_not_overwritten(base, spoil, live):
    spoilt = spoil()
    with pytest.raises(LoketError, match="changed meanwhile"):
        adopt(base, EntryRecipe(depth=1), instead_of=EntryRecipe(), tuned_with=(), author="test")
    assert live() == spoilt


def test_article_settings_reach_the_index_without_building_it_again(builder, sample):
    recipe = ArticleRecipe(depth=6)
    usual, tuned = (builder.article_index(one) for one in (sample, Recipes(articles=recipe).within(sample)))
    assert tuned.stages.recipe == recipe and tuned.stages.first_stage is usual.stages.first_stage


@pytest.mark.parametrize("stored", ["{", '{"entries": {"classifier": "x"}}'])
def test_settings_that_cannot_be_used_give_way_to_the_defaults(base, runtime, caplog, stored):
    with editing(base, author="test", summary="rusak") as edit:
        edit.put(PREFERENCES, [Preference(PREFERENCE, stored)])
    assert Builder(runtime).cascade(take_snapshot(base)).matcher.recipe == EntryRecipe()
    assert "loket tune" in caplog.text


def test_with_too_little_data_the_command_says_so_and_changes_nothing(loket, database, tmp_path):
    (tmp_path / "base.csv").write_text("id,pertanyaan,jawaban\na,kapan wisuda,Mei\na,jadwal wisuda,Mei\n")
    loket("import", tmp_path / "base.csv")
    before = take_snapshot(database)
    for options in ([], ["--encoder"]):
        result = loket("tune", *options)
        assert result.exit_code == 0 and "Too little data" in result.stdout
    assert take_snapshot(database) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--undo"], "no adoption to undo"),
        (["--accept"], "nothing to accept"),
        (["--undo", "--reset"], "stands alone"),
        (["--quota", "bm25=7"], "BEIR"),
        (["--minutes", "nan"], "--minutes"),
        (["absent.csv"], "cannot be read"),
        (["."], "not in the BEIR layout"),
    ],
)
def test_a_mistaken_command_gets_one_line(loket, database, arguments, message):
    result = loket("tune", *arguments)
    assert result.exit_code and message in result.stderr


class Overlap(Reranker):
    """The real one would take a minute over these questions."""

    def logit(self, question, text):
        return 3.0 * len(set(question.lower().split()) & set(text.lower().split())) - 4


def test_article_search_is_tuned_on_judged_queries_and_apart_from_the_entries(database, runtime, campus, known):
    runtime = replace(runtime, models=replace(runtime.models, reranker=Overlap()))
    with editing(database, author="test", summary="isi") as edit:
        edit.put(ARTICLES, [Article(id=one.id, title=one.phrasings[0], text=one.answer) for one in campus.topics])
    blind = ArticleRecipe(keyword_quota=0, dense_quota=0)
    adopt(database, blind, instead_of=ArticleRecipe(), tuned_with=(), author="test")
    result = tune(database, runtime, Part.ARTICLES, known, seconds=600, rounds=1, author="test")
    assert (
        result.comparison.current.answer_accuracy_of_answerable
        == 0
        < result.comparison.challenger.answer_accuracy_of_answerable
    )
    assert Recipes.from_preferences(take_snapshot(database).preferences) == Recipes(articles=result.winner)
    with database.read() as transaction:
        assert read_leaderboard(transaction, Part.ARTICLES) == replace(
            result.leaderboard, expected=result.leaderboard.rows[0].figures.score
        )
