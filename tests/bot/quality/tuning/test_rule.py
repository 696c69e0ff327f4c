import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import permutation_test

from bot.quality.evaluation.figures import QuestionResult
from bot.quality.tuning.rounds import POPULATION, explore, fitness
from bot.quality.tuning.scoring import Figures, HeldOutComparison, p_value
from nlu.matching.recipe import EntryRecipe
from retrieval.recipe import ArticleRecipe, Formula

RIGHT = QuestionResult(is_answerable=True, is_best_right=True, is_reached=True, is_sent=True, is_sent_right=True)
OFFERED = QuestionResult(is_answerable=True, is_best_right=True, is_reached=True, is_sent=False, is_sent_right=False)
REFUSED = QuestionResult(is_answerable=False, is_best_right=False, is_reached=False, is_sent=False, is_sent_right=False)
WRONG = QuestionResult(is_answerable=False, is_best_right=False, is_reached=False, is_sent=True, is_sent_right=False)


def objection(*changes, recipe=None):
    pairs = [(RIGHT, RIGHT)] * 100 + [(before, after) for count, before, after in changes for _ in range(count)]
    current, challenger = zip(*pairs, strict=True)
    return HeldOutComparison.of(recipe or EntryRecipe(depth=0), current=current, challenger=challenger).objection


def test_a_clear_gain_is_adopted_and_a_small_or_mixed_one_is_not():
    assert objection((8, OFFERED, RIGHT)) is None
    assert "luck" in objection((3, OFFERED, RIGHT))
    assert "luck" in objection((12, OFFERED, RIGHT), (9, RIGHT, OFFERED))
    assert "luck" in objection()


def test_no_gain_makes_up_for_lower_precision():
    assert objection((60, OFFERED, RIGHT), (1, REFUSED, WRONG)) == "it lowers precision"


def test_one_answer_fewer_does_not_block_a_clear_gain():
    assert objection((20, WRONG, REFUSED), (1, RIGHT, OFFERED)) is None


def test_only_the_defaults_may_answer_less_to_err_less():
    changes = (20, WRONG, REFUSED), (5, RIGHT, OFFERED)
    assert objection(*changes) == "it lowers direct"
    assert objection(*changes, recipe=EntryRecipe()) is None


@given(st.lists(st.sampled_from([-3.0, -0.5, 0.0, 0.5, 3.0]), min_size=2, max_size=9))
def test_the_chance_of_luck_agrees_with_scipy_s_exact_test(gains):
    exact = permutation_test((gains,), np.sum, permutation_type="samples", alternative="greater").pvalue
    assert p_value(gains) == pytest.approx(exact, abs=0.03)


def test_figures_agree_with_a_worked_example():
    figures = Figures.of([RIGHT, RIGHT, OFFERED, REFUSED, WRONG])
    assert figures.score == pytest.approx(100 * (1 + 1 + 0.5 + 1 - 2) / 5)
    assert (figures.answer_accuracy_of_answerable, figures.precision, figures.coverage, figures.reach) == (
        100,
        66.7,
        66.7,
        100,
    )


def scoring(score, ms=1.0):
    return Figures(score, 0, 0, 0, 0, 0, ms)


def test_delay_settles_a_near_tie_and_no_more():
    assert fitness(scoring(80, ms=2)) > fitness(scoring(80.2, ms=8))
    assert fitness(scoring(80, ms=2)) < fitness(scoring(83, ms=8))


def test_rounds_build_on_what_is_good_and_measure_nothing_twice():
    def measure(recipe):
        return scoring(10 * ((recipe.keywords is Formula.QL) + (recipe.depth == 6) + (recipe.dense_weight == 2.5)))

    tried = list(explore([ArticleRecipe()], measure, rounds=12))
    assert tried[0][:2] == (1, ArticleRecipe())
    assert len({recipe for _, recipe, _ in tried}) == len(tried) <= 12 * POPULATION
    assert max(figures.score for _, _, figures in tried) == 30
