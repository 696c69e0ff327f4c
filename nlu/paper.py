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
from sklearn_rvm import EMRVC

from nlu.match import Candidate, Match, Topic
from nlu.text.stemming import CACHED_WORDS

# The paper gives no stop list, but its examples keep "berapa" and "kapan".
_QUESTION_WORDS = frozenset({"apa", "bagaimana", "berapa", "kapan", "kenapa", "mana", "mengapa", "siapa"})


@dataclass(frozen=True)
class PaperMatcher:
    topics: list[Topic]  # one for each phrasing
    phrasings: list[str]
    idf: dict[str, float]
    weights: NDArray[np.float64]
    machines: list[Any]  # one for each pair of categories

    @classmethod
    def build(cls, topics: Sequence[Topic]) -> Self:
        owners = [topic for topic in topics for _ in topic.phrasings]
        phrasings = [text for topic in topics for text in topic.phrasings]
        documents = [_preprocess(text) for text in phrasings]
        counts = Counter(term for terms in documents for term in dict.fromkeys(terms))
        idf = {term: float(np.log10(len(documents) / count)) for term, count in counts.items()}
        weights = np.array([_weigh(terms, idf) for terms in documents])
        labels = np.array([topic.category or "" for topic in owners])
        machines = []
        for pair in combinations(np.unique(labels) if idf else (), 2):
            rows = np.isin(labels, pair)
            with warnings.catch_warnings(action="ignore"):  # sklearn-rvm divides by zero as it prunes
                machines.append(EMRVC(kernel="rbf", gamma="scale").fit(weights[rows], labels[rows]))
        return cls(owners, phrasings, idf, weights, machines)

    def match(self, question: str) -> Match:
        terms = _preprocess(question)
        if not self.idf:
            return Match(" ".join(terms))
        weights = _weigh(terms, self.idf)[np.newaxis]
        votes = Counter(str(machine.predict(weights)[0]) for machine in self.machines)
        cosines = cosine_similarity(weights, self.weights)[0]
        rows = [row for row, topic in enumerate(self.topics) if not votes or (topic.category or "") == _winner(votes)]
        row = max(rows, key=lambda row: cosines[row])
        best = Candidate(self.topics[row].id, float(cosines[row]), self.phrasings[row], float(cosines[row]))
        shares = {category: count / len(self.machines) for category, count in votes.items()}
        return Match(" ".join(terms), shares, (best,), sure_from=0.0)


def _winner(votes: Counter[str]) -> str:
    return votes.most_common(1)[0][0]


def _weigh(terms: list[str], idf: dict[str, float]) -> NDArray[np.float64]:
    counts = Counter(terms)
    return np.array([counts[term] * weight for term, weight in idf.items()])


def _preprocess(text: str) -> list[str]:
    stems = (_stem(word) for word in normalize_text(text).split())
    return [stem for stem in stems if stem not in _stop_words()]


@lru_cache(maxsize=CACHED_WORDS)
def _stem(word: str) -> str:
    return str(_stemmer().stem_word(word))


@cache
def _stemmer() -> Any:
    return StemmerFactory().create_stemmer().delegatedStemmer


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(StopWordRemoverFactory().get_stop_words()) - _QUESTION_WORDS
