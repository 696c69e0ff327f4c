"""How a ticket is shown to the student and to the staff group.

Every message about a ticket starts with its number, and that is how a reply finds it: unlike a message's id, the
number survives a repeated send and a group's migration.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from bot.office import staff_texts
from bot.office.clock import now
from bot.office.hours import Office
from bot.office.texts import TICKET, Texts, fill, written_days
from bot.office.units import office_of
from bot.tickets.group import GROUP_CHANNEL, Groups
from knowledge_base.content.record_stores import read_preferences
from knowledge_base.content.units import Units, read_units
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address, Button, Message, Tap, Verb
from knowledge_base.delivery.outbox import Queued, enqueue
from knowledge_base.markup import Span, parse, shorten
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.threads import Note, Ticket

_HEADING = re.compile(rf"{TICKET} #([0-9]{{1,9}})(?: ·|$)")


def heading(ticket: int) -> str:
    """Writes what every message about a ticket starts with."""
    return f"{TICKET} #{ticket} · "


def ticket_named(text: str) -> int | None:
    """Reads the number that a message about a ticket starts with."""
    found = _HEADING.match(text)
    return int(found[1]) if found else None


def asker_of(ticket: Ticket) -> str:
    """Names a ticket's student for staff. The web chat knows no names."""
    return ticket.name or staff_texts.NAMELESS.format(channel=ticket.channel)


def about(ticket: Ticket, spans: Iterable[Span]) -> Message:
    """Makes a message that starts with a ticket's number."""
    return Message(tuple(spans), heading=heading(ticket.id))


@dataclass(frozen=True)
class Notices:
    """Queues messages about tickets, within one transaction."""

    transaction: Transaction
    office: Office
    texts: Texts
    units: Units
    groups: Groups

    @classmethod
    def within(cls, transaction: Transaction) -> Self:
        preferences = read_preferences(transaction)
        office, texts = Office.from_preferences(preferences), Texts.from_preferences(preferences)
        return cls(transaction, office, texts, read_units(transaction), Groups.read(transaction))

    def office_of(self, ticket: Ticket) -> Office:
        """Gives the office with the hours of a ticket's unit."""
        return office_of(self.office, self.units.in_use(ticket.unit))

    def unit_name(self, ticket: Ticket) -> str:
        """Names a ticket's unit, or gives nothing where there is only one."""
        return self.units.name_of(ticket.unit) if self.units.are_several else ""

    @property
    def help(self) -> str:
        """What staff can do in their group."""
        return f"{staff_texts.HELP}\n{staff_texts.HELP_TRANSFER}" if self.units.are_several else staff_texts.HELP

    def tell_student(self, ticket: Ticket, markup: str) -> None:
        enqueue(self.transaction, _address(ticket), about(ticket, parse(markup)), student=ticket.student)

    def whereabouts(self, ticket: Ticket) -> tuple[Span, ...]:
        """Says which unit has a ticket, if there are several, and when to expect its reply."""
        name = self.unit_name(ticket)
        unit = [Span(f"{fill(self.texts.ticket_unit, unit=name)} ")] if name else []
        return (*unit, *parse(self.expectation(ticket)))

    def tell_whereabouts(self, ticket: Ticket) -> None:
        enqueue(self.transaction, _address(ticket), about(ticket, self.whereabouts(ticket)), student=ticket.student)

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
        link, office = self.groups.link_for(ticket.unit), self.office_of(ticket)
        if link.lost or (link.group is None and ticket.channel == GROUP_CHANNEL):
            return self.texts.ticket_unseen
        if ticket.due < now():
            return self.texts.ticket_late
        holidays = [
            fill(self.texts.ticket_holiday, holiday=f"libur {one.name}".strip(), days=written_days(one.first, one.last))
            for one in office.holidays_between(now(), ticket.due)
        ]
        expected = " ".join([*holidays, fill(self.texts.ticket_expected, due=office.written(ticket.due))])
        if office.is_open(now()):
            return expected
        opens = office.written(office.opens(now()))
        return f"{fill(self.texts.ticket_office_closed, opens=opens)} {expected}"

    def tell_staff(self, text: str, ticket: Ticket | None = None) -> None:
        """Tells a ticket's group something about it. With no ticket, every group is told."""
        if ticket is None:
            self.post(Message((Span(text),)), self.groups.links)
        elif address := self.groups.address_of(ticket):
            enqueue(self.transaction, address, about(ticket, [Span(text)]))

    def post(self, message: Message, units: Iterable[str | None]) -> None:
        """Sends a message to the groups of these units, once to each."""
        groups = (self.groups.link_for(unit).usable for unit in units)
        for address in dict.fromkeys(group.address for group in groups if group):
            enqueue(self.transaction, address, message)

    def take_back(self, address: Address, ids: Collection[int]) -> list[Queued]:
        """Removes what waits to be sent to a group about these tickets, and returns it."""
        waiting = outbox.waiting_for(self.transaction, address)
        theirs = [queued for queued in waiting if ticket_named(queued.message.heading) in ids]
        outbox.collected(self.transaction, address, [queued.id for queued in theirs])
        return theirs

    def show_staff(
        self, ticket: Ticket, title: str, notes: Sequence[Note], *, aside: str = "", first: bool = False
    ) -> None:
        """Posts notes of a ticket in its group. If their `first` showing fails, the student is told."""
        if (address := self.groups.address_of(ticket)) is None:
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
            staff_texts.UNIT.format(unit=name) if (name := self.unit_name(ticket)) else "",
            staff_texts.OWNER.format(name=ticket.owner_name) if ticket.owner else "",
            staff_texts.DUE.format(due=self.office.written(ticket.due)) if ticket.due and ticket.due > now() else "",
        ]
        body = "\n\n".join([*(lines or [staff_texts.NO_QUESTION]), "\n".join(filter(None, footer))])
        claim = [] if ticket.owner else [Button(staff_texts.BUTTON_CLAIM, Tap(Verb.CLAIM, ticket.id))]
        transfer = [Button(staff_texts.BUTTON_TRANSFER, Tap(Verb.TRANSFER, ticket.id))] * self.units.are_several
        buttons = ((*claim, *transfer, Button(staff_texts.BUTTON_CLOSE, Tap(Verb.CLOSE, ticket.id))),)
        spans = (Span(title.format(name=asker_of(ticket)), bold=True), Span(f"\n\n{body}"))
        watched = ticket.id if first else None
        for message in [Message(spans, buttons, heading(ticket.id)), *_files(ticket, notes, staff_texts.FILE)]:
            enqueue(self.transaction, address, message, student=ticket.student, ticket=watched)


def _address(ticket: Ticket) -> Address:
    return Address(ticket.channel, ticket.address)


def _files(ticket: Ticket, notes: Iterable[Note], caption: str) -> list[Message]:
    return [
        Message((Span(caption),), heading=heading(ticket.id), file_kind=note.file_kind, file_id=note.file_id)
        for note in notes
        if note.file_id
    ]
