"""What Loket sends, in a form that belongs to no channel. The outbox stores it, and each channel draws it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from knowledge_base.markup import Span


@dataclass(frozen=True)
class Address:
    """A chat on a channel."""

    channel: str
    chat: str
    topic: int | None = None  # a thread within a group


class Verb(StrEnum):
    """What a button does. Buttons stay in old chats for months, so these values never change."""

    CHOOSE = "choose"
    NONE_FIT = "none"
    SHOW = "show"
    HELPFUL = "good"
    UNHELPFUL = "bad"
    ASK_STAFF = "staff"
    OPEN_MENU = "open"
    MENU = "menu"
    ERASE = "erase"
    CLAIM = "claim"
    CLOSE = "close"
    DRAFT = "draft"
    PHRASING = "phrasing"
    PAUSE = "pause"
    UNIT = "unit"
    TRANSFER = "transfer"
    ANNOUNCE = "announce"
    END_ANNOUNCEMENT = "unannounce"


_TAP = re.compile(rf"({'|'.join(Verb)}):([0-9]{{1,15}}):(.*)", re.DOTALL)


@dataclass(frozen=True)
class Tap:
    """What a button carries. It may come back long after it was sent, or altered."""

    verb: Verb
    number: int = 0  # an exchange, a ticket, a page or a time
    key: str = ""  # such as an entry's id or a category's name

    @classmethod
    def read(cls, data: str) -> Self | None:
        """Reads what `written` gave. Anything else gives None."""
        found = _TAP.fullmatch(data)
        return cls(Verb(found[1]), int(found[2]), found[3]) if found else None

    def written(self, most_bytes: int) -> str:
        """Writes the tap as text. A key that would not fit is replaced by its digest."""
        whole = f"{self.verb}:{self.number}:{self.key}"
        return whole if len(whole.encode()) <= most_bytes else f"{self.verb}:{self.number}:{digest(self.key)}"

    def among(self, names: Iterable[str]) -> str | None:
        """Finds the name that the key is, or is the digest of."""
        return next((name for name in names if self.key == name or self.key == digest(name)), None)


DIGEST_LENGTH = 16


def digest(name: str) -> str:
    """Makes a short stand-in for a name that would not fit in a button."""
    return hashlib.sha256(name.encode()).hexdigest()[:DIGEST_LENGTH]


@dataclass(frozen=True)
class Button:
    """A button that sends a tap back, or else opens a web address."""

    label: str
    tap: Tap | None = None
    url: str = ""
    number: int | None = None  # of a choice, which the student may type in place of tapping
    is_suggestion: bool = False  # it offers something else to read, which a channel may leave out


Buttons = tuple[tuple[Button, ...], ...]  # in rows


@dataclass(frozen=True)
class Message:
    """One thing to show in a chat. A channel may need several of its own messages for it."""

    spans: tuple[Span, ...] = ()
    buttons: Buttons = ()
    heading: str = ""  # opens every piece, should the channel have to cut the message up
    urgent: bool = False  # it tells someone in danger where to get help
    invites_more: bool = False  # it only says "go on", which is needless once the student has
    attachment: str | None = None  # the id of a stored file that follows the text
    # The rest are the channel's own ids.
    file_kind: str | None = None
    file_id: str | None = None  # a file to pass on, with the text as its caption
    quoting: str | None = None  # the message that this replies to
    replacing: str | None = None  # the message whose place this takes
    acknowledging: str | None = None  # a tap, for which the text is shown briefly and is no message

    @property
    def all_buttons(self) -> list[Button]:
        return [button for row in self.buttons for button in row]

    @property
    def spans_with_choices(self) -> tuple[Span, ...]:
        """The text, and under it the choices as a numbered list."""
        listed = (Span(f"\n{button.number}. {button.label}") for button in self.all_buttons if button.number)
        return (*self.spans, *listed)
