"""Measures how alike students' questions are: in meaning, in their words, and in the details that part near twins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from bot.tickets.wordings import MAX_WORDING
from nlu.matching.neighbours import unit
from nlu.matching.reading import Reader
from nlu.models.loading import Models
from nlu.models.protocols import Matrix, Vector
from nlu.text.analyser import Analyser
from nlu.text.concepts import Role
from nlu.text.qualifiers import PRICE, asked_for, qualifiers

# Some encoders give any two texts a cosine of 0.8. The mean of these shows what an encoder gives to every question.
_UNRELATED = (
    "kapan wisuda", "berapa biaya asrama", "lupa kata sandi", "bagaimana cara meminjam buku", "di mana tempat parkir",
    "apa syarat beasiswa", "siapa dosen wali saya", "nilai belum keluar", "boleh pindah jurusan", "kantin buka tidak",
    "saya mau minta surat", "ada lowongan magang",
)  # fmt: skip


@dataclass(frozen=True)
class Features:
    """What one question is compared by."""

    vectors: tuple[Vector, ...]  # of unit length
    concepts: list[str]
    specifics: dict[str, frozenset[str]]  # such as the degree that it names, and whether it asks when or how much


@dataclass(frozen=True)
class FeatureReader:
    """Reads a question with the judge or, where there is none, with the encoder."""

    models: Models

    def features(self, text: str) -> Features:
        read = self._reader.question(text[:MAX_WORDING])
        terms = (term for term in read.terms if term.role > Role.SETTING)
        return Features(
            self._vectors(read.sentence),
            [concept for term in terms for concept in term.concepts or [term.stem]] or [text],
            # "Berapa UKT?" asks for a price without saying so.
            {**qualifiers(read.words, everyday_words=True), "asks": asked_for(read.words) - {PRICE}},
        )

    def _vectors(self, sentence: str) -> tuple[Vector, ...]:
        """Gives the judge's vector for the whole, and the mean of its tokens, each weighed by how much it matters.

        That mean groups as well as setting token against token does, for far less work.
        """
        if self.models.judge:
            read = self.models.judge.read(sentence)
            return read.whole, unit(read.weights.sum(axis=1) @ read.tokens)
        return (unit(self.models.encoder.encode_query(sentence) - self._centre),)

    @cached_property
    def _reader(self) -> Reader:
        return Reader.for_base([], [], Analyser.from_synonyms(()))

    @cached_property
    def _centre(self) -> Vector:
        centre: Vector = np.mean([self.models.encoder.encode_query(text) for text in _UNRELATED], axis=0)
        return centre


def cosines(questions: Sequence[Features]) -> list[Matrix]:
    """Compares every two questions by each of their vectors, and last by their concepts, weighted by TF-IDF."""
    stacks = map(np.stack, zip(*(question.vectors for question in questions), strict=True))
    words = TfidfVectorizer(analyzer=set, dtype=np.float32).fit_transform([one.concepts for one in questions])
    return [*(vectors @ vectors.T for vectors in stacks), (words @ words.T).toarray()]


def twins(questions: Sequence[Features]) -> NDArray[np.bool_]:
    """Marks the pairs that differ in a detail which both name, such as the fees of S1 and of S2."""
    differ = np.zeros((len(questions), len(questions)), dtype=bool)
    for facet in {facet for question in questions for facet in question.specifics}:
        places = [place for place, question in enumerate(questions) if question.specifics.get(facet)]
        named = ["|".join(sorted(questions[place].specifics[facet])) for place in places]
        _, values = np.unique(named, return_inverse=True)
        differ[np.ix_(places, places)] |= values[:, None] != values
    return differ
