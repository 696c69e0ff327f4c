"""What a button carries. It must fit 64 bytes, and may come back months later, or altered."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from bot.channels.telegram.chat import Button


class Verb(StrEnum):
    CHOOSE = "choose"
    NONE_FIT = "none"
    SHOW = "show"
    HELPFUL = "good"
    UNHELPFUL = "bad"
    ASK_STAFF = "staff"
    OPEN_MENU = "open"
    MENU = "menu"
    CLAIM = "claim"
    CLOSE = "close"
    DRAFT = "draft"
    PHRASING = "phrasing"


STAFF_VERBS = (Verb.CLAIM, Verb.CLOSE, Verb.DRAFT, Verb.PHRASING)


@dataclass(frozen=True)
class Tap:
    verb: Verb
    number: int = 0  # an exchange, a ticket or a page
    key: str = ""  # the `digest` of an entry's id or a category's name, or a note's number

    @classmethod
    def read(cls, data: str) -> Self | None:
        found = re.fullmatch(rf"({'|'.join(Verb)}):([0-9]{{1,15}}):([0-9a-f]*)", data)
        return cls(Verb(found[1]), int(found[2]), found[3]) if found else None

    def button(self, label: str) -> Button:
        return Button(label, f"{self.verb}:{self.number}:{self.key}")

    def among(self, names: Iterable[str]) -> str | None:
        return next((name for name in names if digest(name) == self.key), None)


def digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]
