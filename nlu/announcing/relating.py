"""Gives the chance that an announcement bears on a question.

The announcement is read as if it were an entry. Its clauses, and any questions that staff gave as samples, are the
phrasings, and its text is the answer. A logistic model weighs the judge's verdict on each with the words they share.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit

from nlu.announcing.clauses import clauses_of
from nlu.announcing.terms import keys_of, telling
from nlu.matching.features import Floats
from nlu.matching.index import bare_question
from nlu.matching.reading import Reader, Reading
from nlu.models.loading import Models
from nlu.text.concepts import Role

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SIGNALS = ("verdict", "words held", "none held", "other subjects", "names its subject", "secondary", "constant")
_RERANKED = 2  # phrasings for each question where there is no judge, since the reranker reads each pair afresh


@dataclass(frozen=True)
class Weights:
    """The logistic model and its thresholds, which `python -m benchmarks.announcements --fit` writes."""

    signals: Sequence[float]
    question_from: float  # the chance from which a question gets the announcement
    entry_from: float  # the score from which an entry is proposed to staff


@cache
def fitted(model: str) -> Weights:
    return Weights(**json.loads(WEIGHTS_FILE.read_text())[model])


@dataclass(frozen=True)
class Phrasing:
    """One way to put what an announcement is about."""

    reading: Reading
    answer: Reading
    is_secondary: bool = False  # a later clause or a sample question, which must fit better than the opening clause

    @cached_property
    def held(self) -> set[str]:
        return keys_of([*self.reading.terms, *self.answer.terms])

    @cached_property
    def subject(self) -> set[str]:
        """What it is about, which in Indonesian comes first. A name that the thesaurus lacks may come before that."""
        terms = telling(self.reading.terms)
        firsts = ([term for term in terms if term.role >= role][:1] for role in (Role.OTHER, Role.SUBJECT))
        return keys_of(term for first in firsts for term in first)


@dataclass(frozen=True)
class Matter:
    """An announcement as it has been read."""

    phrasings: tuple[Phrasing, ...]
    spared: tuple[Phrasing, ...]  # questions that staff have said it does not bear on


@dataclass(frozen=True)
class Relater:
    """Compares questions with announcements, in the spelling and synonyms of one base."""

    reader: Reader
    models: Models
    trial_weights: Weights | None = None

    @property
    def model(self) -> str:
        return "judge" if self.models.judge else "reranker"

    @property
    def weights(self) -> Weights:
        return self.trial_weights or fitted(self.model)

    def read(self, question: str) -> Reading:
        return self.reader.question(bare_question(question))

    def matter(self, text: str, samples: Iterable[str] = (), spared: Iterable[str] = ()) -> Matter:
        """Reads an announcement, with the questions that staff have said it does and does not bear on."""
        clauses = clauses_of(text)
        answer = self.reader.question(". ".join(clauses))
        own = (Phrasing(self.reader.question(clause), answer, bool(place)) for place, clause in enumerate(clauses))
        given = (Phrasing(self.read(sample), answer, True) for sample in samples)
        return Matter((*own, *given), tuple(Phrasing(reading, reading, True) for reading in map(self.read, spared)))

    def chance(self, matter: Matter, question: Reading) -> float:
        """Gives the chance for the phrasing that fits best. It is 0 if a question that staff spared fits better."""
        for phrasings, certainty in ((matter.spared, 0.0), (matter.phrasings, 1.0)):
            if any(one.reading.words == question.words for one in phrasings):
                return certainty
        if not question.terms:
            return 0.0
        best, rival = (self._best(question, phrasings) for phrasings in (matter.phrasings, matter.spared))
        return float(expit(best)) if best > rival else 0.0

    def signals(self, question: Reading, phrasings: Sequence[Phrasing]) -> Floats:
        """Gives a row of `SIGNALS` for each phrasing that is worth weighing."""
        if judge := self.models.judge:
            pairs = [(one.reading.sentence, one.answer.sentence) for one in phrasings]
            logits = judge.compare(judge.read(question.sentence), pairs)[:, 0].tolist()
        else:
            asked = keys_of(question.terms)
            phrasings = sorted(phrasings, key=lambda one: -len(asked & keys_of(one.reading.terms)))[:_RERANKED]
            logits = [self.models.reranker.logit(question.sentence, one.reading.sentence) for one in phrasings]
        return np.array([_signals(question, one, logit) for one, logit in zip(phrasings, logits, strict=True)])

    def _best(self, question: Reading, phrasings: Sequence[Phrasing]) -> float:
        return float((self.signals(question, phrasings) @ self.weights.signals).max()) if phrasings else -np.inf


def _signals(question: Reading, phrasing: Phrasing, logit: float) -> list[float]:
    terms = telling(question.terms)
    lacking = [term for term in terms if phrasing.held.isdisjoint(keys_of([term]))]
    return [
        np.arcsinh(logit / 3),  # a logit of -30 says little more than one of -10
        1 - len(lacking) / len(terms) if terms else 0,
        len(lacking) == len(terms),
        min(len({term.concepts for term in lacking if term.role is Role.SUBJECT}), 2),
        not phrasing.subject.isdisjoint(keys_of(question.terms)),
        phrasing.is_secondary,
        1,
    ]
