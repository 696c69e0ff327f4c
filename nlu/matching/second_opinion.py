"""An optional second classifier, k nearest neighbours or an SVM, that tuning may add to the confidence model.

Both learn afresh for each question, from the nearest phrasings of its shortlisted entries (Zhang et al.'s SVM-KNN).
So there is nothing to refit after an edit, however large the base.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import softmax

from nlu.matching.features import Floats, Indices
from nlu.matching.index import EntryIndex
from nlu.matching.neighbours import unit
from nlu.matching.reading import Reading
from nlu.matching.recipe import Classifier, EntryRecipe, Feature
from nlu.matching.shortlist import Shortlist

PHRASINGS_PER_ENTRY = 15  # the most that the SVM learns from
K = 7
# These turn cosines and margins into shares of about the confidence model's sharpness. They are fitted on nothing.
KNN_SHARPNESS = 10.0
SVM_SHARPNESS = 6.0
SVM_C = 5.0
LEAST_SHARE = 0.02  # so that an entry with no vote keeps a chance


def with_second_opinion(
    recipe: EntryRecipe,
    index: EntryIndex,
    question: Reading,
    embed: Callable[[], Floats],
    listed: Shortlist,
    chances: Floats,
) -> Floats:
    """Shifts probability between shortlisted entries by the classifier's votes. Their total stays the same."""
    entries = listed.entries
    if recipe.classifier is Classifier.NONE or len(entries) < 2:
        return chances
    spans = [np.arange(index.starts[entry], index.starts[entry + 1] - 1) for entry in entries]
    cosines, between = _cosines(recipe.features, index, question, embed(), np.concatenate(spans))
    labels = np.repeat(np.arange(len(entries)), [len(span) for span in spans])
    if recipe.classifier is Classifier.KNN:
        shares = knn_shares(cosines, labels)
    else:
        own = (np.flatnonzero(labels == label) for label in range(len(entries)))
        near = np.concatenate([rows[np.argsort(-cosines[rows], kind="stable")[:PHRASINGS_PER_ENTRY]] for rows in own])
        shares = softmax(SVM_SHARPNESS * svm_margins(cosines[near], between(near), labels[near]))
    pooled = chances ** (1 - recipe.classifier_weight) * (shares + LEAST_SHARE) ** recipe.classifier_weight
    return np.asarray(pooled * chances.sum() / (pooled.sum() or 1))


def knn_shares(cosines: Floats, labels: Indices) -> Floats:
    """Returns each label's share of the votes of the K nearest phrasings, where nearer ones count for more."""
    nearest = np.argsort(-cosines, kind="stable")[:K]
    votes = softmax(KNN_SHARPNESS * cosines[nearest])
    return np.bincount(labels[nearest], votes, labels.max() + 1).astype(np.float32)


def svm_margins(cosines: Floats, between: Floats, labels: Indices) -> Floats:
    """Returns each label's smallest margin against another, from linear SVMs fitted one against one."""
    from sklearn.svm import SVC  # Slow to import, and the default recipe does without it.

    svm = SVC(C=SVM_C, kernel="precomputed", decision_function_shape="ovo").fit(between, labels)
    count = len(svm.classes_)
    pairs = svm.decision_function(cosines[np.newaxis]).ravel() * (-1 if count == 2 else 1)  # its sign differs for two
    margins = np.full((count, count), np.inf, dtype=np.float32)
    first, second = np.triu_indices(count, 1)
    margins[first, second], margins[second, first] = pairs, -pairs
    return np.asarray(margins.min(axis=1))


def _cosines(
    features: Sequence[Feature], index: EntryIndex, question: Reading, embedding: Floats, rows: Indices
) -> tuple[Floats, Callable[[Indices], Floats]]:
    """Returns the question's mean cosine to each row over the features, and a function for those between rows."""
    neighbours = index.neighbours
    asked, scales = neighbours.in_views(question, features)
    wording = neighbours.wording[rows]
    wording.data *= scales[wording.indices]
    meaning = neighbours.meaning[rows] * (Feature.MEANING in features)

    def between(some: Indices) -> Floats:
        words, vectors = wording[some], meaning[some]
        return np.asarray(((words @ words.T).toarray() + vectors @ vectors.T) / len(features))

    return (wording @ asked + meaning @ unit(embedding - neighbours.centre)) / len(features), between
