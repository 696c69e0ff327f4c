"""Groups questions that ask the same thing."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

from bot.tickets.wordings import MAX_WORDING
from nlu.matching.reading import Reader
from nlu.models.protocols import Encoder, Matrix, Vector
from nlu.text.analyser import Analyser
from nlu.text.concepts import Role
from nlu.text.qualifiers import PRICE, asked_for, qualifiers

# Two clusters that should be one cost a second click, while a stray question in a cluster can become a wrong phrasing,
# so these lean to splitting. They were chosen on up to 250 model-written questions from each of benchmarks/campuses.
# Of their answerable pairs, 78% of those put together had the same entry, and 9% of those that had were put together.
MEANING_SHARE = 0.5
ALIKE = 0.62
# A page waits for this many new questions to be embedded. The rest are embedded behind it.
EMBEDDED_AT_ONCE = 50
_REMEMBERED = 10_000


@dataclass(frozen=True)
class _Features:
    """What one question is compared by."""

    vector: Vector
    concepts: list[str]
    specifics: dict[str, frozenset[str]]  # such as the degree that it names, and whether it asks when or how much


@dataclass
class Clusterer:
    """Groups questions. It keeps their embeddings in memory only, where expiry and erasure need not reach a file."""

    encoder: Encoder
    _reader: Reader = field(default_factory=lambda: Reader.for_base([], [], Analyser.from_synonyms(())))
    _features: dict[str, _Features] = field(default_factory=dict)
    _busy: threading.Lock = field(default_factory=threading.Lock)

    def clusters(self, texts: Sequence[str]) -> list[list[int]]:
        """Returns each cluster as positions in `texts`. A text that has not been embedded yet stands alone."""
        self._read_all(self.unread(texts)[:EMBEDDED_AT_ONCE])
        known = dict(self._features)
        read = [place for place, text in enumerate(texts) if text in known]
        members: dict[int, list[int]] = {}
        for place, label in zip(read, _cluster_numbers([known[texts[place]] for place in read]), strict=True):
            members.setdefault(label, []).append(place)
        return [*members.values(), *([place] for place, text in enumerate(texts) if text not in known)]

    def unread(self, texts: Sequence[str]) -> list[str]:
        """Lists the texts that have not been embedded yet."""
        return [text for text in dict.fromkeys(texts) if text not in self._features]

    def read_ahead(self, texts: Sequence[str]) -> None:
        """Embeds the remaining texts, after the page has been sent. Does nothing while another call is running."""
        if self._busy.acquire(blocking=False):
            try:
                if len(self._features) > _REMEMBERED:
                    known = self._features
                    self._features = {text: known[text] for text in texts if text in known}
                self._read_all(self.unread(texts))
            finally:
                self._busy.release()

    def _read_all(self, texts: Sequence[str]) -> None:
        for text in texts:
            read = self._reader.question(text[:MAX_WORDING])
            terms = (term for term in read.terms if term.role > Role.SETTING)
            self._features[text] = _Features(
                self.encoder.encode_query(read.sentence),
                [concept for term in terms for concept in term.concepts or [term.stem]] or [text],
                # "Berapa UKT?" asks for a price without saying so.
                {**qualifiers(read.words, everyday_words=True), "asks": asked_for(read.words) - {PRICE}},
            )


def _cluster_numbers(questions: Sequence[_Features]) -> list[int]:
    """Clusters by average linkage on the cosines of embeddings and of concepts."""
    if len(questions) < 2:
        return [0] * len(questions)
    vectors = np.stack([question.vector for question in questions])
    words = TfidfVectorizer(analyzer=set, dtype=np.float32).fit_transform([one.concepts for one in questions])
    likeness = MEANING_SHARE * (vectors @ vectors.T) + (1 - MEANING_SHARE) * (words @ words.T).toarray()
    _separate_twins(likeness, questions)
    tree = linkage(squareform(np.maximum(1 - likeness, 0), checks=False), "average")
    return [int(label) for label in fcluster(tree, 1 - ALIKE, "distance")]


def _separate_twins(likeness: Matrix, questions: Sequence[_Features]) -> None:
    """Moves questions such as the fees of S1 and S2 so far apart that no average can put them in one cluster."""
    for facet in {facet for question in questions for facet in question.specifics}:
        places = [place for place, question in enumerate(questions) if question.specifics.get(facet)]
        named = ["|".join(sorted(questions[place].specifics[facet])) for place in places]
        _, values = np.unique(named, return_inverse=True)
        likeness[np.ix_(places, places)] -= np.float32(len(questions) ** 2) * (values[:, None] != values)
