"""Everything that is derived from a base's entries before any question is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import norm
from threadpoolctl import threadpool_limits

from nlu.matching.categories import Categoriser, working_categories
from nlu.matching.coverage import Vocabulary
from nlu.matching.features import Floats, Indices
from nlu.matching.match import Topic
from nlu.matching.neighbours import Neighbours, unit
from nlu.matching.reading import Reader, Reading
from nlu.matching.signal_table import Names, Signals, tabulate
from nlu.matching.twins import Specifics
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.judge import Judge, JudgeEncoder
from nlu.models.protocols import Encoder
from nlu.text.analyser import Analyser, standardise
from nlu.text.courtesy import split_courtesy

# An answer's opening counts as one more phrasing. All its words, up to the second limit, count for coverage.
OPENING_WORDS = 45
ANSWER_CHARACTERS = 4000

_URL = re.compile(r"https?://\S+")


@dataclass(frozen=True)
class BaseTexts:
    """The entries' phrasings and answers, read with the base's own spelling and acronyms."""

    reader: Reader
    phrasings: list[list[Reading]]
    answer_texts: list[str]
    answers: list[Reading]
    openings: list[Reading]

    @classmethod
    def read(cls, topics: Sequence[Topic], analyser: Analyser) -> "BaseTexts":
        answer_texts = [_URL.sub(" ", topic.answer[:ANSWER_CHARACTERS]) for topic in topics]
        phrasing_words = [[standardise(bare_question(text)) for text in topic.phrasings] for topic in topics]
        answer_words = [standardise(text) for text in answer_texts]
        texts = [*(text for topic in topics for text in topic.phrasings), *answer_texts]
        reader = Reader.for_base(texts, [*(words for own in phrasing_words for words in own), *answer_words], analyser)
        phrasings = [[reader.read(words) for words in own] for own in phrasing_words]
        answers = [reader.read(words) for words in answer_words]
        openings = [reader.read(words[:OPENING_WORDS]) for words in answer_words]
        return cls(reader, phrasings, answer_texts, answers, openings)

    @property
    def has_prose(self) -> list[bool]:
        return [len(answer.terms) > 3 for answer in self.answers]

    @property
    def judged_answers(self) -> list[str]:
        """What the judge reads of each answer."""
        return [opening.sentence if has else "" for opening, has in zip(self.openings, self.has_prose, strict=True)]


@dataclass(frozen=True)
class EntryIndex:
    """The searchable form of all entries. Each has a row for each phrasing, then one for its answer's opening."""

    reader: Reader
    phrasings: list[list[Reading]]
    owners: Indices  # each row's entry
    starts: Indices  # each entry's first row, and last the number of rows
    neighbours: Neighbours
    vocabulary: Vocabulary
    categories: list[str]
    categoriser: Categoriser
    specifics: list[Specifics]
    trait_names: Names  # of the signals that do not depend on the question
    traits: Floats  # a row for each of those, a column for each entry
    summed_length: Floats  # of the sum of each entry's TF-IDF rows
    has_prose: Floats  # 0 for an answer such as "Ya." or a bare link, whose closeness to a question means nothing
    judged_answers: list[str]
    encoder: Encoder  # the one that a question must be embedded with

    @classmethod
    def build(
        cls, topics: Sequence[Topic], analyser: Analyser, embeddings: EmbeddingCache, judge: Judge | None = None
    ) -> "EntryIndex":
        """Indexes a base. Given a judge, an Indonesian base is embedded by that, which spares each question a model."""
        # Set for the whole process: our matrices are so small that waking a second thread costs ten times the work.
        threadpool_limits(1, user_api="blas")
        texts = BaseTexts.read(topics, analyser)
        encoder = embeddings.encoder
        if judge and not texts.reader.is_for_english:
            encoder = JudgeEncoder(judge, judge.read)
            embeddings = embeddings.using(JudgeEncoder(judge, judge.read_stored))
        phrasings, answers, openings = texts.phrasings, texts.answers, texts.openings
        rows = [row for own, opening in zip(phrasings, openings, strict=True) for row in (*own, opening)]
        owners = np.repeat(np.arange(len(topics)), [len(own) + 1 for own in phrasings])
        starts = np.searchsorted(owners, np.arange(len(topics) + 1))
        neighbours = Neighbours.fit(rows, embeddings.queries([row.sentence for row in rows]), owners)
        sums = np.add.reduceat(neighbours.meaning, starts[:-1])
        membership = sparse.csr_array((np.ones(len(rows), np.float32), (owners, np.arange(len(rows)))))
        categories = working_categories(topics, unit(sums))
        vocabulary = Vocabulary.fit(phrasings, answers, embeddings.encoder.word_vector)
        categoriser = Categoriser.fit(neighbours.wording, owners, categories)
        specifics = list(map(Specifics.of_entry, phrasings, answers, texts.answer_texts))
        has_prose = np.array(texts.has_prose, dtype=np.float32)
        traits = tabulate(_traits(phrasings, sums, neighbours.meaning[starts[1:] - 1], has_prose), len(topics))
        summed_length = np.maximum(norm(membership @ neighbours.wording, axis=1), 1e-9)
        per_entry = categories, categoriser, specifics, *traits, summed_length, has_prose, texts.judged_answers
        return cls(texts.reader, phrasings, owners, starts, neighbours, vocabulary, *per_entry, encoder)

    @cached_property
    def answer_rows(self) -> Indices:
        return self.starts[1:] - 1

    @cached_property
    def is_answer(self) -> NDArray[np.bool_]:
        """Whether each row is an answer's opening."""
        return np.isin(np.arange(len(self.owners)), self.answer_rows)

    def over_phrasings(self, combine: np.ufunc, by_row: Floats) -> Floats:
        """Combines the values of each entry's phrasings into one, such as their maximum."""
        return combine.reduceat(by_row, self._parts)[::2]

    @cached_property
    def _parts(self) -> Indices:
        return np.union1d(self.starts[:-1], self.answer_rows)


def bare_question(message: str) -> str:
    """Removes a message's greetings and thanks, unless it has nothing else."""
    return split_courtesy(message)[0] or message


def _traits(phrasings: Sequence[Sequence[Reading]], sums: Floats, answers: Floats, has_prose: Floats) -> Signals:
    """Describes each entry, given the sum of its rows' embeddings and its answer's alone.

    A broad entry, or one with one short phrasing, may match from further away. And a question that is far from an
    answer counts against the entry only where the entry's own phrasings are close to it.
    """
    summed_phrasings = sums - answers
    counts = np.array([len(own) for own in phrasings], dtype=np.float32)
    terms = np.array([sum(len(text.terms) for text in own) for own in phrasings], dtype=np.float32)
    return {
        "entries": np.log(min(len(phrasings), 30)),
        "phrasings": np.log(np.minimum(counts, 30)),
        "breadth": 1 - (summed_phrasings**2).sum(axis=1) / counts**2,
        "length": np.log1p(terms / counts),
        "answer echoes its phrasings": (unit(summed_phrasings) * answers).sum(axis=1) * has_prose,
    }
