import ir_measures
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ir_measures import AP, RR, P, R, SetF, nDCG

from retrieval.metrics import mean_quality, quality

IDS = st.sampled_from("abcdefghijklmnop")
GRADES = st.dictionaries(IDS, st.integers(0, 3), min_size=1).filter(lambda grades: any(grades.values()))


@given(st.lists(st.tuples(st.permutations("abcdefghijklmnop"), st.integers(1, 14), GRADES), min_size=1, max_size=3))
def test_figures_agree_with_ir_measures(queries):
    qrels = {str(n): grades for n, (_, _, grades) in enumerate(queries)}
    rankings = {str(n): order[:length] for n, (order, length, _) in enumerate(queries)}
    run = {n: {id: -float(rank) for rank, id in enumerate(ranking)} for n, ranking in rankings.items()}
    measures = [RR @ 10, AP @ 10, nDCG @ 10, P @ 10, R @ 10]
    expected = ir_measures.calc_aggregate(measures, qrels, run)
    found = mean_quality(quality(rankings[n], qrels[n]) for n in qrels)
    assert found[:5] == pytest.approx([expected[measure] for measure in measures])


@given(st.permutations("abcdefghijklmnop"), GRADES)
def test_f1_is_ir_measures_f_of_the_first_ten(order, grades):
    expected = ir_measures.calc_aggregate([SetF], {"q": grades}, {"q": dict.fromkeys(order[:10], 1.0)})
    assert quality(order, grades).f1 == pytest.approx(expected[SetF])


def test_finding_nothing_scores_nothing():
    assert set(quality([], {"a": 1})) == {0}
