"""What a matcher is given, and what it finds."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

from nlu.text.phrases import Words

# Chosen on all the suites. `python -m benchmarks.fit_confidence` prints what they give on a source left out.
# An entry this probable is sent.
SURE = 0.8
# Up to three entries are offered when the right one is this likely to be among them, and each has a chance.
WORTH_OFFERING = 0.25
WORTH_A_BUTTON = 0.02

WORKING_MARK = "~"  # opens the name of a category that the matcher made up, for entries that have none


@dataclass(frozen=True)
class Topic:
    """An entry of the base, as much of it as matching needs."""

    id: str
    phrasings: tuple[str, ...]
    answer: str = ""
    category: str | None = None


class Doubt(StrEnum):
    """Why an entry may be offered but not sent, however close it is."""

    SHARED = "shared"  # another entry has the very same phrasing
    CONFLICT = "conflict"  # the question names another degree, number, programme, matter or the like
    UNSPECIFIED = "unspecified"  # the question does not say which of several near twins it means
    THIN = "thin"  # one shared word is all there is
    VAGUE = "vague"  # the message is only a qualifier or a question word, such as "S1"


@dataclass(frozen=True)
class Candidate:
    """An entry that may answer the question."""

    id: str
    probability: float  # that this entry is the right answer
    phrasing: str  # the entry's nearest
    cosine: float  # to that phrasing
    doubt: Doubt | None = None


class Prediction(NamedTuple):
    """The best entry's probability before calibration. It is logged, so that its grade can correct later ones."""

    version: str  # of the matcher
    entry: str
    probability: float


@dataclass(frozen=True)
class Match:
    """What a matcher found for one question, and how it read the question."""

    normalised: str
    categories: dict[str, float] = field(default_factory=dict)  # the RVM's probabilities
    candidates: tuple[Candidate, ...] = ()  # best first
    is_stored: bool = False  # the question is one of the phrasings, spelling aside
    sure_from: float = SURE
    prediction: Prediction | None = None

    @property
    def best(self) -> Candidate | None:
        return self.candidates[0] if self.candidates else None

    @property
    def confidence(self) -> float:
        return self.best.probability if self.best else 0.0

    @property
    def is_sure(self) -> bool:
        return bool(self.candidates) and self.confidence >= self.sure_from

    @property
    def offers(self) -> tuple[Candidate, ...]:
        """The entry to send, or else up to three that are worth a button."""
        if self.is_sure:
            return self.candidates[:1]
        likely = tuple(found for found in self.candidates[:3] if found.probability >= WORTH_A_BUTTON)
        return likely if sum(found.probability for found in likely) >= WORTH_OFFERING else ()

    def likeliest_categories(self, count: int) -> list[tuple[str, float]]:
        return sorted(self.categories.items(), key=lambda item: -item[1])[:count]


class Matcher(Protocol):
    """Finds the entries that may answer a message."""

    @property
    def categories(self) -> dict[str, str]:
        """Each entry's class for the RVM: its own category, or a working one."""

    def match(self, message: str, words: Words | None = None) -> Match:
        """Finds the likeliest entries. `words` are its question's standard words, if the caller has read them."""
