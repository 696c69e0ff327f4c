"""Predicts a question's category with the RVM, and makes up categories for entries that have none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from nlu.matching.features import Floats, Indices
from nlu.matching.match import WORKING_MARK, Topic
from nlu.matching.rvm import RVC
from nlu.text.analyser import content_stems, standardise
from nlu.text.stop_words import ENGLISH_STOP_WORDS, QUESTION_WORDS

MOST_WORKING_CATEGORIES = 12
# An edit must go live in seconds, so a large base is sampled, and categories past this many are regrouped.
MOST_CATEGORIES = 40
MOST_SAMPLES = 2500
MOST_BASES = 300


def working_categories(topics: Sequence[Topic], vectors: NDArray[Any]) -> list[str]:
    """Returns each entry's category. Entries with none are clustered, and named "~" plus a typical word."""
    given = Counter(topic.category for topic in topics if topic.category)
    kept = {name for name, _ in given.most_common(MOST_CATEGORIES)}
    names = [topic.category or "" for topic in topics]
    if uncategorised := [index for index, name in enumerate(names) if name not in kept]:
        count = min(
            round(len(uncategorised) ** 0.5),
            MOST_WORKING_CATEGORIES,
            len(np.unique(vectors[uncategorised].round(3), axis=0)),
        )
        with threadpool_limits(1):  # with threads, rounding would vary from run to run
            clusters = KMeans(count, n_init=1, random_state=0).fit_predict(vectors[uncategorised])
        labels = _cluster_names([topics[index] for index in uncategorised], clusters)
        for index, cluster in zip(uncategorised, clusters, strict=True):
            names[index] = WORKING_MARK + labels[cluster]
    return names


def _cluster_names(topics: Sequence[Topic], clusters: Indices) -> dict[int, str]:
    """Names each cluster by a typical word. Topics with no answer give none, as they may be students' own words."""
    inside: dict[int, Counter[str]] = {cluster: Counter() for cluster in clusters}
    for topic, cluster in zip(topics, clusters, strict=True):
        roots = content_stems(standardise(" ".join(topic.phrasings[:3]) if topic.answer else ""))
        inside[cluster].update(sorted(set(roots) - QUESTION_WORDS - ENGLISH_STOP_WORDS))
    everywhere = sum(inside.values(), Counter())
    labels: dict[int, str] = {}
    for cluster, counts in inside.items():
        free = [root for root in counts if root not in labels.values()]
        labels[cluster] = max(free, key=lambda root: counts[root] ** 2 / everywhere[root], default=f"topik {cluster}")
    return labels


@dataclass(frozen=True)
class Categoriser:
    """The category classifier. It has one basis function for each entry: the mean TF-IDF cosine to its texts."""

    rvm: RVC
    of_entry: Indices  # each entry's place in `rvm.classes_`
    averaging: Any  # a matrix that turns the cosines to all texts into the RVM's inputs

    @classmethod
    def fit(cls, tfidf: Any, owners: Indices, categories: Sequence[str]) -> "Categoriser":
        """Fits the RVM on the texts' TF-IDF rows. `owners` gives each row's entry."""
        labels, random = np.array(categories), np.random.default_rng(0)
        rows = np.arange(len(owners))
        averaging = sparse.csr_array((1 / np.bincount(owners)[owners], (owners, rows)), dtype=np.float32)
        averaging = averaging[_sample(labels, MOST_BASES, random)]
        samples = _sample(labels[owners], MOST_SAMPLES, random)
        rvm = RVC("precomputed").fit((tfidf[samples] @ (averaging @ tfidf).T).toarray(), labels[owners[samples]])
        return cls(rvm, np.searchsorted(rvm.classes_, labels), averaging[rvm.relevance_])

    def probabilities(self, cosines: Floats) -> NDArray[np.float64]:
        """Gives each category's probability, from a question's cosines to all the texts."""
        return self.rvm.probabilities(self.averaging @ cosines)


def _sample(labels: NDArray[np.str_], most: int, random: np.random.Generator) -> Indices:
    """Picks about `most` random indices, with every label among them."""
    return np.union1d(random.permutation(len(labels))[:most], np.unique(labels, return_index=True)[1])
