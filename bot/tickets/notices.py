"""How a ticket is shown to the student and to the staff group.

Every message about a ticket starts with its number, and that is how a reply finds it: unlike a message's id, the
number survives a repeated send and a group's migration.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from bot.channels.telegram.chat import Chat, Keyboard
from bot.channels.telegram.taps import Tap, Verb
from bot.office import staff_texts
from bot.office.clock import now
from bot.office.hours import Office
from bot.office.texts import TICKET, Texts, fill
from bot.tickets.group import StaffGroup, staff_group
from knowledge_base.content.shelves import read_preferences
from knowledge_base.markup import Span, parse, shorten
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.threads import Note, Ticket

_HEADING = re.compile(rf"{TICKET} #([0-9]{{1,9}})(?: ·|$)")


def heading(ticket: int) -> str:
    return f"{TICKET} #{ticket} · "


def ticket_named(text: str) -> int | None:
    found = _HEADING.match(text)
    return int(found[1]) if found else None


@dataclass(frozen=True)
class Notices:
    transaction: Transaction
    office: Office
    texts: Texts
    group: StaffGroup | None

    @classmethod
    def within(cls, transaction: Transaction) -> Self:
        preferences = read_preferences(transaction)
        office, texts = Office.from_preferences(preferences), Texts.from_preferences(preferences)
        return cls(transaction, office, texts, staff_group(transaction))

    def tell_student(self, ticket: Ticket, spans: Iterable[Span]) -> None:
        Chat(self.transaction, int(ticket.address), student=ticket.student).say(spans, heading=heading(ticket.id))

    def pass_on_answer(self, ticket: Ticket, note: Note, *, closing: bool) -> None:
        chat = Chat(self.transaction, int(ticket.address), student=ticket.student, ticket=ticket.id)
        ending = self.texts.ticket_closed if closing else self.texts.ticket_how_to_answer
        if note.text:
            spans = [Span(self.texts.ticket_answer, bold=True), Span(f"\n\n{note.text}\n\n"), *parse(ending)]
            chat.say(spans, heading=heading(ticket.id))
        _pass_on_files(chat, [note], heading(ticket.id) + shorten(self.texts.ticket_answer, 200))

    def expectation(self, ticket: Ticket) -> str:
        """A time is named only while there is a staff group to see the ticket."""
        if ticket.due is None:
            return ""
        if self.group is None:
            return self.texts.ticket_unseen
        if ticket.due < now():
            return self.texts.ticket_late
        expected = fill(self.texts.ticket_expected, due=self.office.written(ticket.due))
        if self.office.is_open(now()):
            return expected
        opens = self.office.written(self.office.opens(now()))
        return f"{fill(self.texts.ticket_office_closed, opens=opens)} {expected}"

    def tell_staff(self, text: str, ticket: Ticket | None = None, keyboard: Keyboard = ()) -> None:
        if self.group:
            chat = Chat(self.transaction, self.group.chat, self.group.topic)
            chat.say([Span(text)], keyboard, heading=heading(ticket.id) if ticket else "")

    def show_staff(
        self, ticket: Ticket, title: str, notes: Sequence[Note], *, aside: str = "", first: bool = False
    ) -> None:
        """If the `first` showing of a student's words fails, the student is told."""
        if self.group is None:
            return
        named = any(note.from_staff for note in notes)
        lines = [
            (f"{note.author or staff_texts.STUDENT}: " if named else "") + (note.text or staff_texts.FILE)
            for note in notes
        ]
        footer = [
            aside,
            staff_texts.OWNER.format(name=ticket.owner_name) if ticket.owner else "",
            staff_texts.DUE.format(due=self.office.written(ticket.due)) if ticket.due and ticket.due > now() else "",
        ]
        body = "\n\n".join([*(lines or [staff_texts.NO_QUESTION]), "\n".join(filter(None, footer))])
        claim = [] if ticket.owner else [Tap(Verb.CLAIM, ticket.id).button(staff_texts.BUTTON_CLAIM)]
        keyboard = [[*claim, Tap(Verb.CLOSE, ticket.id).button(staff_texts.BUTTON_CLOSE)]]
        chat = Chat(self.transaction, self.group.chat, self.group.topic, ticket.student, ticket.id if first else None)
        spans = [Span(title.format(name=ticket.name), bold=True), Span(f"\n\n{body}")]
        chat.say(spans, keyboard, heading=heading(ticket.id))
        _pass_on_files(chat, notes, heading(ticket.id) + staff_texts.FILE)


def _pass_on_files(chat: Chat, notes: Iterable[Note], caption: str) -> None:
    for note in notes:
        if note.file_kind and note.file_id:
            chat.pass_on(note.file_kind, note.file_id, caption)
