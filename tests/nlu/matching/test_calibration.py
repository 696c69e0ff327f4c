import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from nlu.matching.calibration import Calibration


def test_many_grades_recover_the_true_correction():
    chance = np.random.default_rng(0)
    stated = chance.uniform(0.05, 0.97, 5000)
    right = chance.random(5000) < expit(0.9 * logit(stated) - 1)
    fitted = Calibration.fit(list(zip(stated, right, strict=True)))
    assert (fitted.slope, fitted.shift) == pytest.approx((0.9, -1), abs=0.08)


@pytest.mark.parametrize("stated, is_right", [(1.0, False), (0.0, True), (0.8, False)])
def test_one_grade_changes_little(stated, is_right):
    assert Calibration.fit([(stated, is_right)]).corrected(np.array([0.8]))[0] == pytest.approx(0.8, abs=0.04)


@given(st.lists(st.floats(0.001, 1), min_size=2, max_size=7), st.floats(0.2, 2), st.floats(-3, 3))
def test_corrected_probabilities_keep_their_order_and_add_up_to_at_most_one(odds, slope, shift):
    stated = np.sort(np.array(odds[1:]) / sum(odds))
    corrected = Calibration(slope, shift).corrected(stated)
    assert (np.diff(corrected) >= -1e-9).all() and corrected.sum() <= 1 + 1e-9
