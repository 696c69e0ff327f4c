"""Finds the entries closest to a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer

from nlu.match import Candidate, Match, Topic
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Reranker
from nlu.rvm import RVC
from nlu.text.analyser import Analyser


@dataclass(frozen=True)
class HybridMatcher:
    analyser: Analyser
    embeddings: EmbeddingCache
    rows: list[tuple[str, str, str | None]]
    vectoriser: Any
    letters: Any
    vectors: Any
    rvm: RVC | None

    @classmethod
    def build(
        cls, topics: Sequence[Topic], *, analyser: Analyser, embeddings: EmbeddingCache, reranker: Reranker
    ) -> Self:
        rows = [(topic.id, text, topic.category) for topic in topics for text in topic.phrasings]
        if not rows:
            return cls(analyser, embeddings, rows, None, None, None, None)
        texts = [" ".join(analyser.words(text)) for _, text, _ in rows]
        vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4))
        letters = vectoriser.fit_transform(texts)
        categories = [category or "" for _, _, category in rows]
        rvm = RVC().fit(letters, categories) if len(set(categories)) > 1 and len(rows) < 2000 else None
        return cls(analyser, embeddings, rows, vectoriser, letters, embeddings.queries(texts), rvm)

    def match(self, question: str) -> Match:
        text = " ".join(self.analyser.words(question))
        if not self.rows:
            return Match(text)
        letters = self.vectoriser.transform([text])
        cosines = (self.letters @ letters.T).toarray()[:, 0] + self.vectors @ self.embeddings.encoder.encode_query(text)
        categories = dict(zip(self.rvm.classes_, self.rvm.predict_proba(letters)[0], strict=True)) if self.rvm else {}
        cosines = cosines / 2
        scores = cosines + np.array([0.05 * categories.get(category or "", 0) for _, _, category in self.rows])
        best: dict[str, int] = {}
        for row in np.argsort(-scores)[:100]:
            best.setdefault(self.rows[row][0], row)
        rows = list(best.values())[:5]
        shares = np.exp(25 * scores[rows]) / np.exp(25 * scores[rows]).sum() * expit(18 * (cosines.max() - 0.6))
        found = (
            Candidate(self.rows[row][0], float(share), self.rows[row][1], float(cosines[row]))
            for row, share in zip(rows, shares, strict=True)
        )
        return Match(text, {str(name): float(p) for name, p in categories.items()}, tuple(found), cosines.max() > 0.999)
