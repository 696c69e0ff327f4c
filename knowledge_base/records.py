"""What the base holds, as the frozen values that other packages see."""

import hashlib
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Self

MAX_ID_LENGTH = 200
MAX_TITLE_LENGTH = 80  # of an entry's title, which goes on a button


class Status(StrEnum):
    """Whether an entry or an article is in use."""

    LIVE = "live"
    DRAFT = "draft"  # never matched or shown
    RETIRED = "retired"  # likewise, and kept so that the chat log and the history still make sense


@dataclass(frozen=True, kw_only=True)
class Published:
    """Something that students see only while it is live and within its dates, which are inclusive."""

    id: str
    category: str | None = None
    status: Status = Status.LIVE
    valid_from: date | None = None
    valid_until: date | None = None

    def is_current(self, day: date) -> bool:
        """Whether students may see it on this day."""
        return self.status is Status.LIVE and (self.valid_from or day) <= day <= (self.valid_until or day)


@dataclass(frozen=True, kw_only=True)
class Entry(Published):
    """One answer, with the ways to ask for it."""

    phrasings: tuple[str, ...]
    answer: str  # in the markup of `knowledge_base.markup`
    given_title: str = ""  # what an editor calls it; questions are not matched with this
    next_answer: str = ""  # takes the answer's place from `next_answer_from`
    next_answer_from: date | None = None
    follow_ups: tuple[str, ...] = ()  # ids of the entries to suggest after this one
    attachment: str | None = None  # id of an image or PDF that goes with the answer
    origin: str = ""  # name of the file that it was imported from
    source_article: str = ""  # id of the article that it was drafted from
    source_fingerprint: str = ""  # of that article's passage, as staff last checked it

    @property
    def title(self) -> str:
        """What it is called in menus, reports and the admin site: its given title, or else its first phrasing."""
        return self.given_title or self.first_phrasing

    @property
    def first_phrasing(self) -> str:
        return self.phrasings[0] if self.phrasings else self.id

    def answer_on(self, day: date) -> str:
        """Gives the answer to send on a day, which is the scheduled one from its date on."""
        return self.next_answer if self.next_answer_from and self.next_answer_from <= day else self.answer


@dataclass(frozen=True, kw_only=True)
class Article(Published):
    """A document, which is quoted when no entry answers."""

    text: str  # plain, with "#" before a heading and a form feed between a PDF's pages
    title: str = ""
    source: str = ""  # a URL or a file name
    published: date | None = None
    summary: str = ""
    file: str = ""  # id of the PDF or Word file that it was read from
    shares_file: bool = False  # students may open that file
    is_scanned: bool = False  # read by OCR, which can misread a figure
    stands_alone: bool = False  # quoted even beside what looks like another edition

    @property
    def shared_file(self) -> str:
        """The id of its file if students may open it, or else empty."""
        return self.file if self.shares_file else ""


@dataclass(frozen=True)
class SynonymGroup:
    """Terms that mean the same on this campus."""

    id: str
    terms: tuple[str, ...]


@dataclass(frozen=True)
class OutOfScope:
    """Ways to ask one thing that staff have said is not the bot's to answer."""

    id: str
    questions: tuple[str, ...]


@dataclass(frozen=True)
class Category:
    """A type of question, such as Biaya."""

    id: str  # its name


@dataclass(frozen=True)
class Preference:
    """Something that an admin has set, such as the campus's name or one of the bot's fixed texts."""

    id: str
    value: str


@dataclass(frozen=True)
class Attachment:
    """A stored file: one that goes with an answer, or one that an article was read from."""

    id: str
    name: str
    media_type: str
    content: bytes = field(repr=False)

    @classmethod
    def of(cls, name: str, media_type: str, content: bytes) -> Self:
        """Makes a file whose id follows from its name and content."""
        return cls(hashlib.sha256(name.encode() + b"\0" + content).hexdigest()[:32], name, media_type, content)
