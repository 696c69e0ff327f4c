from benchmarks.speed import entries
from benchmarks.speed.bench import Bench
from benchmarks.speed.timing import Times, against, in_turn


def test_sides_take_turns_over_the_same_inputs():
    order = []

    def side(name):
        return lambda item: (order.append(f"{name}{item}"), item / 10)

    first, second = in_turn([1, 2, 3], side("a"), side("b"), block=2)
    assert order == ["a1", "a2", "b1", "b2", "a3", "b3"]
    assert first.seconds == second.seconds == [0.1, 0.2, 0.3]


def test_a_row_holds_the_ratio_of_medians_and_shows_a_miss():
    row = against("work", Times([], [0.001, 0.002, 0.012]), "peer", Times([], [0.003]), 2)
    assert str(row) == "| work | 2.00 ms / 11.0 ms | peer: 3.00 ms | 1.50x | 2x | **missed** |"


def test_rows_that_need_rasa_are_skipped_visibly_without_it(tmp_path):
    assert [row.loket for row in entries.rebuilding(Bench(tmp_path, tmp_path))] == ["**skipped**: needs --rasa"]
