"""The one value that every channel gets for a message, with the evidence for it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from knowledge_base.markup import Span, plain_text
from nlu.dialogue.state import Move
from nlu.matching.match import Match


class Outcome(StrEnum):
    """What kind of reply a message got."""

    ANSWER = "answer"
    CHOICES = "choices"
    ARTICLE = "article"
    SMALLTALK = "smalltalk"
    UNKNOWN = "unknown"


class Reason(StrEnum):
    """Why a message had its outcome."""

    CONFIDENT = "confident"
    FOLLOW_UP = "follow_up"
    DETAIL = "detail"
    UNFINISHED = "unfinished"
    REJECTED = "rejected"
    TOPICS = "topics"
    CHOSEN = "chosen"
    DOUBTFUL = "doubtful"
    RELEVANT_ARTICLE = "relevant_article"
    DOUBTFUL_ARTICLE = "doubtful_article"
    COURTESY = "courtesy"
    NO_MATCH = "no_match"
    OUT_OF_DATE = "out_of_date"
    OUT_OF_SCOPE = "out_of_scope"
    NO_WORDS = "no_words"
    TOO_LONG = "too_long"
    EMERGENCY = "emergency"
    REFERRAL = "referral"
    WANTS_STAFF = "wants_staff"
    PERSONAL_RECORDS = "personal_records"
    ANNOUNCED = "announced"  # an announcement takes the place of "I don't know"


@dataclass(frozen=True)
class Choice:
    """A button. Its id is an entry's, or that of an article's section."""

    id: str
    label: str


@dataclass(frozen=True, kw_only=True)
class Reply:
    """What the bot says to one question, with its buttons and its evidence."""

    outcome: Outcome
    reason: Reason
    body: tuple[Span, ...]
    question: str = ""  # the message, or the part of it that this answers
    move: Move = Move.NEW  # how that stands to the conversation before it
    id: str | None = None  # the best entry, whatever the outcome
    confidence: float = 0.0
    category: str | None = None
    choices: tuple[Choice, ...] = ()  # "did you mean"
    sections: tuple[str, ...] = ()  # where the choices are sections of articles, the text that each would send
    has_twins: bool = False  # whether those sections give one rule for different students
    follow_ups: tuple[Choice, ...] = ()  # what an answer suggests next
    attachment: str | None = None
    articles: tuple[str, ...] = ()
    section: str | None = None  # the id of the excerpt that is quoted
    cited: str | None = None  # its heading and its article's title
    article_confidence: float | None = None  # None where the articles were not searched, or offered nothing
    urgent: bool = False  # it tells someone in danger where to get help
    referral: bool = False  # it points to help for harassment or violence
    records: bool = False  # it says where students can see their own records
    wants_staff: bool = False  # the message asks for a person
    announcements: tuple[int, ...] = ()  # the ids of staff's announcements that it carries
    match: Match = field(default_factory=lambda: Match(""))
    also: tuple["Reply", ...] = ()  # replies to the message's further questions
    revision: int = 0
    ms: float = 0.0

    @property
    def parts(self) -> tuple["Reply", ...]:
        return (self, *self.also)

    @property
    def is_answer(self) -> bool:
        """Whether the student is told something as fact, from an entry, an article or an announcement."""
        return self.outcome in (Outcome.ANSWER, Outcome.ARTICLE)

    @property
    def tells_of_help(self) -> bool:
        return self.urgent or self.referral

    @property
    def is_for_staff(self) -> bool:
        """Whether there was a question, and no entry or article to offer for it."""
        is_unknown = self.outcome is Outcome.UNKNOWN and self.reason is not Reason.NO_WORDS
        return is_unknown or self.reason is Reason.ANNOUNCED

    @property
    def own_text(self) -> str:
        """This part, for a channel with neither buttons nor links."""
        numbered = (f"{number}. {choice.label}" for number, choice in enumerate(self.choices, start=1))
        return "\n".join([plain_text(self.body), *numbered])

    @property
    def text(self) -> str:
        return "\n\n".join(part.own_text for part in self.parts)

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome,
            "text": self.text,
            "id": self.id,
            "confidence": round(self.confidence, 4),
            "category": self.category,
            "choices": [choice.id for choice in self.choices],
            "sections": list(self.sections),
            "articles": list(self.articles),
            "urgent": self.urgent,
            "referral": self.referral,
            "wants_staff": self.wants_staff,
            "announcements": list(self.announcements),
            "also": [part.as_json() for part in self.also],
            "ms": round(self.ms, 2),
        }

    def evidence(self) -> dict[str, Any]:
        """Holds none of the student's words, so it can stay in the log after they have expired."""
        return {
            "reason": self.reason,
            "move": self.move,
            "section": self.section,
            "cited": self.cited,
            "urgent": self.urgent,
            "referral": self.referral,
            "categories": {name: round(share, 3) for name, share in self.match.likeliest_categories(3)},
            "candidates": [
                {**vars(found), "probability": round(found.probability, 3), "cosine": round(found.cosine, 3)}
                for found in self.match.candidates[:3]
            ],
            "prediction": self.match.prediction,
            "article_confidence": self.article_confidence,
        } | ({"announcements": self.announcements} if self.announcements else {})
