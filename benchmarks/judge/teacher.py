"""A larger encoder whose vectors the judge imitates on general Indonesian, which the campuses alone do not teach."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from platformdirs import user_cache_path
from torch import Tensor
from torch.nn import functional

from benchmarks.retrieval_sources import PRACTICE_DOCUMENTS, document_suites
from knowledge_base.formats.beir import read_corpus, read_judged
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import Backend
from nlu.text.analyser import standardise

TEACHER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
CLAUSES_OF_A_KIND = 9000
CLAUSE_WORDS = (2, 8)


@dataclass(frozen=True)
class Teacher:
    """Short texts, each with the vector that the judge should give it."""

    texts: list[str]
    vectors: Tensor

    @classmethod
    def reading(cls, data: Path, answers: Iterable[str], chance: random.Random) -> Self:
        """Reads clauses of Wikipedia, and of campus documents and answers. No FAQ suite's text is among them."""
        wikipedia = data / "articles/tydi-id"
        suites = [*document_suites(PRACTICE_DOCUMENTS), *document_suites(data / "documents")]
        campus = [*answers, *(document.text for suite in suites for document in suite.documents)]
        texts = [" ".join(standardise(query.text)) for query in read_judged(wikipedia)]
        for kind in (campus, [article.text for article in read_corpus(wikipedia)]):
            clauses = sorted({clause for text in kind for clause in _clauses(text, chance)})
            texts += chance.sample(clauses, min(CLAUSES_OF_A_KIND, len(clauses)))
        chance.shuffle(texts)
        folder = user_cache_path("loket")
        embeddings = EmbeddingCache(Backend("onnx", folder).encoder(TEACHER), folder / "judge-teacher")
        return cls(texts, torch.tensor(embeddings.queries(texts)))

    def turned_towards(self, wholes: Tensor) -> "Teacher":
        """Rotates the vectors as near as they go to the pupil's `wholes` of the first texts (Procrustes)."""
        centred = self.vectors - self.vectors.mean(dim=0)
        narrowed = centred @ torch.linalg.svd(centred.T @ centred).Vh[: wholes.shape[1]].T
        left, _, right = torch.linalg.svd(narrowed[: len(wholes)].T @ wholes)
        return Teacher(self.texts, functional.normalize(narrowed @ left @ right))

    def some(self, count: int, chance: random.Random) -> tuple[Sequence[str], Tensor]:
        rows = chance.sample(range(len(self.texts)), count)
        return [self.texts[row] for row in rows], self.vectors[rows]


def _clauses(text: str, chance: random.Random) -> Iterator[str]:
    """Cuts a text into runs of words as short as questions are. Runs with numbers teach little, and are dropped."""
    for sentence in re.split(r"[.,;:()\n]", text):
        words = standardise(sentence)
        while len(words) >= CLAUSE_WORDS[0]:
            length = chance.randint(*CLAUSE_WORDS)
            if "".join(words[:length]).isalpha():
                yield " ".join(words[:length])
            words = words[length:]
