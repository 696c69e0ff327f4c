import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from nlu.matching.neighbours import unit
from nlu.matching.recipe import Classifier, EntryRecipe, Feature
from nlu.matching.second_opinion import KNN_SHARPNESS, SVM_C, K, knn_shares, svm_margins


def points(classes):
    random = np.random.default_rng(classes)
    labels = np.repeat(np.arange(classes), 6)
    return unit(np.eye(8)[labels] + random.normal(0, 0.4, (len(labels), 8))), labels, unit(random.normal(size=8))


def test_the_neighbours_vote_agrees_with_scikit_learn():
    vectors, labels, question = points(4)
    reference = KNeighborsClassifier(K, metric="cosine", weights=lambda distance: np.exp(-KNN_SHARPNESS * distance))
    expected = reference.fit(vectors, labels).predict_proba([question])[0]
    assert knn_shares(vectors @ question, labels) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
def test_a_margin_is_that_of_a_linear_svm_against_the_nearest_rival(classes):
    vectors, labels, question = points(classes)

    def margin(one, other):
        pair = np.isin(labels, [one, other])
        return SVC(C=SVM_C, kernel="linear").fit(vectors[pair], labels[pair] == one).decision_function([question])[0]

    expected = [min(margin(one, other) for other in range(classes) if other != one) for one in range(classes)]
    assert svm_margins(vectors @ question, vectors @ vectors.T, labels) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("classifier", [Classifier.KNN, Classifier.SVM])
def test_each_feature_gives_its_own_opinion_and_the_rvm_still_runs(builder, sample, classifier):
    usual = builder.cascade(sample).matcher
    recipes = (EntryRecipe(classifier, (feature,), classifier_weight=0.7) for feature in Feature)
    question = "soal bayar itu gimana ya"
    matches = [usual.using(recipe).match(question) for recipe in recipes]
    assert len({match.confidence for match in [*matches, usual.match(question)]}) == len(Feature) + 1
    assert all(match.categories == usual.match(question).categories for match in matches)
