"""How a ticket is shown to the student and to the staff group.

Every message about a ticket starts with its number, and that is how a reply finds it: unlike a message's id, the
number survives a repeated send and a group's migration.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from bot.office import staff_texts
from bot.office.clock import now
from bot.office.hours import Office
from bot.office.texts import TICKET, Texts, fill, written_days
from bot.tickets.group import GROUP_CHANNEL, StaffGroup, staff_group, why_lost
from knowledge_base.content.record_stores import read_preferences
from knowledge_base.delivery.messages import Address, Button, Message, Tap, Verb
from knowledge_base.delivery.outbox import enqueue
from knowledge_base.markup import Span, parse, shorten
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.threads import Note, Ticket

_HEADING = re.compile(rf"{TICKET} #([0-9]{{1,9}})(?: ·|$)")


def heading(ticket: int) -> str:
    return f"{TICKET} #{ticket} · "


def ticket_named(text: str) -> int | None:
    """Reads the number that a message about a ticket starts with."""
    found = _HEADING.match(text)
    return int(found[1]) if found else None


def asker_of(ticket: Ticket) -> str:
    """Names a ticket's student for staff. The web chat knows no names."""
    return ticket.name or staff_texts.NAMELESS.format(channel=ticket.channel)


def about(ticket: Ticket, spans: Iterable[Span]) -> Message:
    return Message(tuple(spans), heading=heading(ticket.id))


@dataclass(frozen=True)
class Notices:
    """Queues messages about tickets, within one transaction."""

    transaction: Transaction
    office: Office
    texts: Texts
    group: StaffGroup | None

    @classmethod
    def within(cls, transaction: Transaction) -> Self:
        preferences = read_preferences(transaction)
        office, texts = Office.from_preferences(preferences), Texts.from_preferences(preferences)
        return cls(transaction, office, texts, staff_group(transaction))

    def tell_student(self, ticket: Ticket, markup: str) -> None:
        enqueue(self.transaction, _address(ticket), about(ticket, parse(markup)), student=ticket.student)

    def pass_on_answer(self, ticket: Ticket, note: Note, *, closing: bool) -> None:
        ending = self.texts.ticket_closed if closing else self.texts.ticket_how_to_answer
        spans = [Span(self.texts.ticket_answer, bold=True), Span(f"\n\n{note.text}\n\n"), *parse(ending)]
        text = [about(ticket, spans)] if note.text else []
        for message in [*text, *_files(ticket, [note], shorten(self.texts.ticket_answer, 200))]:
            enqueue(self.transaction, _address(ticket), message, student=ticket.student, ticket=ticket.id)

    def expectation(self, ticket: Ticket) -> str:
        """Says when to expect a reply. A time is named only if the ticket is where staff will look for it."""
        if ticket.due is None:
            return ""
        # With no group, staff work on the admin site. But an office that lost its group, or is on Telegram and has yet
        # to link one, may not be looking there.
        if self.group is None and (ticket.channel == GROUP_CHANNEL or why_lost(self.transaction)):
            return self.texts.ticket_unseen
        if ticket.due < now():
            return self.texts.ticket_late
        holidays = [
            fill(self.texts.ticket_holiday, holiday=f"libur {one.name}".strip(), days=written_days(one.first, one.last))
            for one in self.office.holidays_between(now(), ticket.due)
        ]
        expected = " ".join([*holidays, fill(self.texts.ticket_expected, due=self.office.written(ticket.due))])
        if self.office.is_open(now()):
            return expected
        opens = self.office.written(self.office.opens(now()))
        return f"{fill(self.texts.ticket_office_closed, opens=opens)} {expected}"

    def tell_staff(self, text: str, ticket: Ticket | None = None) -> None:
        if self.group:
            message = about(ticket, [Span(text)]) if ticket else Message((Span(text),))
            enqueue(self.transaction, self.group.address, message)

    def show_staff(
        self, ticket: Ticket, title: str, notes: Sequence[Note], *, aside: str = "", first: bool = False
    ) -> None:
        """Posts notes of a ticket in the staff group. If their `first` showing fails, the student is told."""
        if self.group is None:
            return
        named = any(note.from_staff for note in notes)
        lines = [
            (f"{note.author or staff_texts.STUDENT}: " if named else "")
            + (note.text or staff_texts.FILE)
            + (f" {staff_texts.NOT_DELIVERED}" if note.undelivered else "")
            for note in notes
        ]
        footer = [
            aside,
            staff_texts.OWNER.format(name=ticket.owner_name) if ticket.owner else "",
            staff_texts.DUE.format(due=self.office.written(ticket.due)) if ticket.due and ticket.due > now() else "",
        ]
        body = "\n\n".join([*(lines or [staff_texts.NO_QUESTION]), "\n".join(filter(None, footer))])
        claim = [] if ticket.owner else [Button(staff_texts.BUTTON_CLAIM, Tap(Verb.CLAIM, ticket.id))]
        buttons = ((*claim, Button(staff_texts.BUTTON_CLOSE, Tap(Verb.CLOSE, ticket.id))),)
        spans = (Span(title.format(name=asker_of(ticket)), bold=True), Span(f"\n\n{body}"))
        watched = ticket.id if first else None
        for message in [Message(spans, buttons, heading(ticket.id)), *_files(ticket, notes, staff_texts.FILE)]:
            enqueue(self.transaction, self.group.address, message, student=ticket.student, ticket=watched)


def _address(ticket: Ticket) -> Address:
    return Address(ticket.channel, ticket.address)


def _files(ticket: Ticket, notes: Iterable[Note], caption: str) -> list[Message]:
    return [
        Message((Span(caption),), heading=heading(ticket.id), file_kind=note.file_kind, file_id=note.file_id)
        for note in notes
        if note.file_id
    ]
