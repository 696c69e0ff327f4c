"""The published pipeline that Loket grew from, kept as the baseline for `--method paper`.

Hadiko and Purnamasari, "Automatic Question Answering System Using Relevance Vector Machine, Case Study: Front
Office": case folding, cleansing, tokenising, stemming, stop words, TF-IDF, a one-against-one RVM with an RBF
kernel, and the cosine to the stored questions of the predicted class alone. It always answers.
"""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from Sastrawi.Stemmer.Filter.TextNormalizer import normalize_text
from Sastrawi.Stemmer.StemmerFactory import StemmerFactory
from Sastrawi.StopWordRemover.StopWordRemoverFactory import StopWordRemoverFactory
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize
from sklearn_rvm import EMRVC

from nlu.matching.categories import working_categories
from nlu.matching.match import Candidate, Match, Topic
from nlu.text.stemming import CACHED_WORDS

# The paper gives no stop list, but its examples keep "berapa" and "kapan".
_QUESTION_WORDS = frozenset({"apa", "bagaimana", "berapa", "kapan", "kenapa", "mana", "mengapa", "siapa"})


@dataclass(frozen=True)
class PaperMatcher:
    """The paper's matcher: an RVM picks the category, and the nearest stored question in it gives the entry."""

    categories: dict[str, str]
    owners: list[str]  # each phrasing's entry
    phrasings: list[str]
    idf: dict[str, float]
    weights: NDArray[np.float64]
    machines: list[Any]  # one for each pair of categories

    @classmethod
    def build(cls, topics: Sequence[Topic]) -> Self:
        owners = [topic.id for topic in topics for _ in topic.phrasings]
        phrasings = [text for topic in topics for text in topic.phrasings]
        documents = [_preprocess(text) for text in phrasings]
        counts = Counter(term for terms in documents for term in dict.fromkeys(terms))
        idf = {term: float(np.log10(len(documents) / count)) for term, count in counts.items()}
        weights = np.array([_tf_idf(terms, idf) for terms in documents])
        if not idf:
            return cls({}, owners, phrasings, idf, weights, [])
        sums = np.add.reduceat(weights, np.cumsum([0, *(len(topic.phrasings) for topic in topics[:-1])]))
        categories = dict(zip((topic.id for topic in topics), working_categories(topics, normalize(sums)), strict=True))
        labels = np.array([categories[id] for id in owners])
        machines = []
        for pair in combinations(np.unique(labels), 2):
            rows = np.isin(labels, pair)
            with warnings.catch_warnings(action="ignore"):  # sklearn-rvm divides by zero as it prunes
                machines.append(EMRVC(kernel="rbf", gamma="scale").fit(weights[rows], labels[rows]))
        return cls(categories, owners, phrasings, idf, weights, machines)

    def match(self, message: str, words: tuple[str, ...] | None = None) -> Match:
        terms = _preprocess(message)
        if not self.idf:
            return Match(" ".join(terms))
        weights = _tf_idf(terms, self.idf)[np.newaxis]
        votes = Counter(str(machine.predict(weights)[0]) for machine in self.machines)
        cosines = cosine_similarity(weights, self.weights)[0]
        winner = max(votes, key=lambda category: votes[category], default=None)
        rows = [row for row, id in enumerate(self.owners) if winner in (None, self.categories[id])]
        row = max(rows, key=lambda row: cosines[row])
        best = Candidate(self.owners[row], float(cosines[row]), self.phrasings[row], float(cosines[row]))
        shares = {category: count / len(self.machines) for category, count in votes.most_common()}
        return Match(" ".join(terms), shares, (best,), sure_from=0.0)


def _tf_idf(terms: list[str], idf: dict[str, float]) -> NDArray[np.float64]:
    counts = Counter(terms)
    return np.array([counts[term] * weight for term, weight in idf.items()])


def _preprocess(text: str) -> list[str]:
    return [stem for stem in map(_stem, normalize_text(text).split()) if stem not in _stop_words()]


@lru_cache(maxsize=CACHED_WORDS)
def _stem(word: str) -> str:
    return str(_stemmer().stem_word(word))


@cache
def _stemmer() -> Any:
    return StemmerFactory().create_stemmer().delegatedStemmer


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(StopWordRemoverFactory().get_stop_words()) - _QUESTION_WORDS
