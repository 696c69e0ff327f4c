"""Computes the cosines from a question to every stored text, and scores entries from the nearest texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import sposv

from nlu.matching.features import Floats, Indices, TermsOf, TfIdf, concepts, letters, stems
from nlu.matching.reading import Reading
from nlu.matching.recipe import Feature

# These constants were chosen on the public and the practice suites together, and nearby values do as well.
# The embedding has the share of the cosine that the three TF-IDF views leave.
SHARES: dict[TermsOf, float] = {letters: 0.3, stems: 0.1, concepts: 0.15}
_FEATURE_OF: dict[TermsOf, Feature] = {letters: Feature.LETTERS, stems: Feature.STEMS, concepts: Feature.CONCEPTS}
# How much of the base's mean embedding is taken from each, so that what all its texts share counts for less.
CENTRING = 0.7
NEIGHBOURS = 80
RIDGE = 0.3
# Up to this many rows, the cosines between stored texts are worked out once instead of for each question.
MOST_ROWS_PAIRED = 2000


@dataclass(frozen=True)
class Neighbours:
    """The TF-IDF vectors (`wording`) and embeddings (`meaning`) of every stored text."""

    views: tuple[TfIdf, ...]
    wording: Any  # the views side by side, scaled so that a product of rows is their weighted mean cosine
    centre: Floats
    meaning: Floats
    pairs: Floats | None = None
    meaning_weight: float = 1.0

    @classmethod
    def fit(cls, readings: Sequence[Reading], embeddings: Floats, owners: Indices) -> "Neighbours":
        views, matrices = zip(*(TfIdf.fit(terms_of, readings, owners) for terms_of in SHARES), strict=True)
        scaled = [matrix * _share(view) ** 0.5 for view, matrix in zip(views, matrices, strict=True)]
        wording = sparse.hstack(scaled, format="csr", dtype=np.float32)
        centre = CENTRING * embeddings.mean(axis=0)
        return cls(views, wording, centre, unit(embeddings - centre)).weighing(1.0)

    def weighing(self, meaning_weight: float) -> "Neighbours":
        """Returns a copy in which the embedding has this multiple of its usual share of the cosine."""
        weighed, rows = replace(self, pairs=None, meaning_weight=meaning_weight), len(self.meaning)
        return weighed if rows > MOST_ROWS_PAIRED else replace(weighed, pairs=weighed.between(np.arange(rows)))

    def wording_cosines(self, reading: Reading) -> Floats:
        """Returns a question's TF-IDF cosine to each stored text."""
        vector = np.concatenate([view.vector(reading, _share(view) ** 0.5) for view in self.views])
        cosines: Floats = self.wording @ vector
        return cosines

    def in_views(self, reading: Reading, features: Sequence[Feature]) -> tuple[Floats, Floats]:
        """Returns the question's vectors, and column scales that keep only the chosen features of `wording`."""
        vectors = [view.vector(reading) for view in self.views]
        scales = [(_FEATURE_OF[view.terms_of] in features) / _share(view) ** 0.5 for view in self.views]
        return np.concatenate(vectors), np.repeat(np.array(scales, np.float32), [len(one) for one in vectors])

    def cosines(self, wording: Floats, embedding: Floats) -> tuple[Floats, Floats]:
        """Returns the cosines to each stored text: by meaning alone, and by wording and meaning together."""
        meaning = self.meaning @ unit(embedding - self.centre)
        return meaning, _blend(wording, meaning, self.meaning_weight)

    def between(self, rows: Indices) -> Floats:
        """Returns the cosines between some stored texts, by wording and meaning together."""
        if self.pairs is not None:
            return self.pairs.take(rows, axis=0).take(rows, axis=1)
        wording, meaning = self.wording[rows], self.meaning[rows]
        return _blend((wording @ wording.T).toarray(), meaning @ meaning.T, self.meaning_weight)

    def explain(self, cosines: Floats) -> tuple[Indices, Floats, float]:
        """Writes the question as a mixture of its nearest texts: the rows, their weights, and the share explained.

        This is kernel ridge regression, a = (K + ridge I)^-1 k. Unlike a vote among neighbours, it does not count
        ten near-identical phrasings ten times, and it discounts what rival entries have in common. Solving among
        the neighbours alone ranks as well as solving among all rows, and leaves nothing to refit after an edit.
        """
        rows = (-cosines).argpartition(min(NEIGHBOURS, len(cosines)) - 1)[:NEIGHBOURS]
        k, K = _kernel(cosines[rows]), _kernel(self.between(rows))
        K.flat[:: len(rows) + 1] += RIDGE
        a = sposv(K.T, k, lower=True, overwrite_a=True)[1]  # K is symmetric, and LAPACK would copy it to this order
        return rows, a, float(a @ k)


def unit(vectors: Floats) -> Floats:
    """Scales each vector to a length of 1."""
    lengths: Floats = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return vectors / np.maximum(lengths, 1e-9)


def _share(view: TfIdf) -> float:
    return SHARES[view.terms_of] / sum(SHARES.values())


def _blend(wording: Floats, meaning: Floats, meaning_weight: float) -> Floats:
    share = 1 - meaning_weight * (1 - sum(SHARES.values()))
    sharpened: Floats = np.exp(2 * meaning - 2)
    return share * wording + (1 - share) * (meaning + sharpened) / 2


def _kernel(cosines: Floats) -> Floats:
    """Turns cosines into kernel values.

    The square rewards agreeing in two things at once, such as the subject and what is asked of it.
    """
    return (cosines + 1) * cosines / 2
