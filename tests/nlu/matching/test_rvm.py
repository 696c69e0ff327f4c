import warnings

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.estimator_checks import check_estimator
from sklearn_rvm import EMRVC

from nlu.matching.rvm import RVC


def test_is_a_scikit_learn_estimator():
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(RVC(), on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize(
    "points, labels",
    [make_moons(400, noise=0.25, random_state=0), make_blobs(400, centers=3, cluster_std=0.8, random_state=0)],
    ids=["moons", "three classes"],
)
def test_agrees_with_sklearn_rvm(points, labels):
    ours = RVC("rbf", gamma=0.5).fit(points[:100], labels[:100])
    with warnings.catch_warnings(action="ignore"):
        theirs = EMRVC(kernel="rbf", gamma=0.5).fit(points[:100], labels[:100])
    assert np.mean(ours.predict(points[100:]) == theirs.predict(points[100:])) >= 0.95
    assert np.abs(ours.predict_proba(points[100:]) - theirs.predict_proba(points[100:])).mean() < 0.06
    assert len(ours.relevance_) <= 20


def test_sparse_dense_and_precomputed_input_give_one_model():
    points, labels = make_moons(120, noise=0.2, random_state=1)
    expected = RVC("rbf").fit(points, labels).predict_proba(points)
    sparse, kernel = csr_array(points), rbf_kernel(points, gamma=1)
    assert RVC("rbf").fit(sparse, labels).predict_proba(sparse) == pytest.approx(expected, abs=1e-4)
    assert RVC("precomputed").fit(kernel, labels).predict_proba(kernel) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_noise_duplicates_and_empty_rows_still_give_probabilities(seed):
    random = np.random.default_rng(seed)
    counts = random.poisson(0.2, (random.integers(1, 40), 12)).repeat(2, axis=0)
    labels = random.integers(0, random.integers(1, 6), len(counts))
    probabilities = RVC().fit(csr_array(counts), labels).predict_proba(counts)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert (probabilities >= 0).all()
