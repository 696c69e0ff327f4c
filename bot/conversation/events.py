"""What a channel tells the core: who is speaking where, and what they did."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Self

from bot.office.clock import now
from bot.tickets.student_side import Allowance, Content
from knowledge_base.cleaning import storable
from knowledge_base.delivery.messages import Address, Tap

CONFIRM_WITHIN = timedelta(minutes=10)  # after which a button that confirms a command does nothing
_COMMAND = re.compile(r"\s*/(\w+)(?:\s+|$)", re.ASCII)


@dataclass(frozen=True)
class Conversation:
    """One person in one chat, and what their channel can do there."""

    address: Address
    user: str  # the channel's id for them, of which only a pseudonym is logged
    name: str = ""  # as the channel shows it
    group: str | None = None  # the chat's title, if others read it too
    has_outbox: bool = False  # whether the channel can deliver a message later, which a ticket needs
    staff_link: str = ""  # where to go for a ticket, if none can be opened here
    takes_votes: bool = True
    continues: bool = True  # false for a caller whose next message cannot be told to be theirs
    flood_limit: int | None = None  # events a minute
    allowance: Allowance | None = None  # of tickets, where one person can pose as any number of students

    @property
    def is_private(self) -> bool:
        return self.group is None

    @property
    def takes_tickets(self) -> bool:
        return self.has_outbox and self.is_private

    @property
    def reaches_staff(self) -> bool:
        return self.takes_tickets or bool(self.staff_link)


@dataclass(frozen=True)
class Written:
    """A message: text, a file or a command, new or edited."""

    content: Content  # without the command
    command: str | None = None  # in lower case, without its slash
    at: datetime = field(default_factory=now)
    id: str | None = None  # the channel's
    first_written: datetime | None = None  # given only for an edit
    file_identity: str = ""  # the same whenever the channel shows this file, which its id need not be
    album: str | None = None  # shared by files that were sent together
    names_bot: bool = False
    replies_to_bot: bool = False
    ticket: int | None = None  # named by the bot's message that this replies to
    ticket_shown: datetime | None = None  # when that message was sent
    rush: int | None = None  # that the bot's message asked staff to write an announcement for

    @classmethod
    def typed(cls, text: str) -> Self:
        """Reads a line of plain text, which may start with a command."""
        found = _COMMAND.match(text := storable(text))
        return cls(Content(text[found.end() :].strip()), found[1].lower()) if found else cls(Content(text))


@dataclass(frozen=True)
class Tapped:
    """A tap on a button, which may be a vote."""

    tap: Tap | None  # None if the button is not one that Loket makes
    at: datetime = field(default_factory=now)
    id: str | None = None  # the channel's, if it wants the tap acknowledged
    message: str | None = None  # the one that bears the button, if it can still be rewritten
    shown: datetime | None = None  # when that message was sent
    quoted: Written | None = None  # the tapper's own message, if that one quotes it


Event = Written | Tapped
