"""A turn in the staff group: answering, claiming, transferring and closing tickets, proposing entries, and pausing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Self

from bot.answering.live_base import LiveBase
from bot.answering.wording import Wording
from bot.conversation import staff_announcing
from bot.conversation.edits import note_text
from bot.conversation.events import CONFIRM_WITHIN, Conversation, Event, Tapped, Written
from bot.conversation.responding import respond
from bot.conversation.speaker import Response
from bot.office import pause, staff_texts
from bot.office.clock import now
from bot.tickets import linking, staff_side
from bot.tickets.group import Groups, is_staff_group
from bot.tickets.harm_reports import holds_report
from bot.tickets.notices import Notices, heading
from bot.tickets.proposing import propose, question_before
from bot.tickets.staff_side import Staff
from knowledge_base.content.units import Unit, read_units
from knowledge_base.delivery.messages import DIGEST_LENGTH, Address, Button, Message, Tap, Verb, digest
from knowledge_base.markup import Span, shorten
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Note, Ticket

COMMANDS = ("tiket", "ambil", "lepas", "tutup", "alihkan", "jeda", "lanjut", "umumkan", "start", "bantuan", "help")
VERBS = (Verb.CLAIM, Verb.TRANSFER, Verb.CLOSE, Verb.DRAFT, Verb.PHRASING, Verb.PAUSE, *staff_announcing.VERBS)
_LIKELY = 1 / 3  # an entry less probable than this is not offered as "the same" as a ticket's question
_LISTED = 30
_NUMBER_AND_NAME = re.compile(r"(?:#?([0-9]{1,9})\b)?\s*(?:ke\s+)?(.*)", re.DOTALL | re.IGNORECASE)
_CLOCKS_DIFFER = timedelta(minutes=10)
_TYPING = timedelta(minutes=5)  # a colleague's reply this recent may have gone unseen
_SECOND = timedelta(seconds=1)  # a channel may round a message's time down to it


def is_from_staff(database: Database, conversation: Conversation, event: Event) -> bool:
    """Whether an event is staff's work in the linked group. They can ask questions there too, like anyone."""
    if isinstance(event, Tapped):
        is_work = bool(event.tap and event.tap.verb in VERBS)
    else:
        is_work = event.command in COMMANDS or (event.replies_to_bot and event.command != "hubungkan")
    if conversation.is_private or not is_work:
        return False
    with database.read() as transaction:
        return is_staff_group(transaction, conversation.address, or_muted=True)


@dataclass(frozen=True)
class StaffTurn:
    """An event in the staff group that has been read, and not yet acted on."""

    address: Address
    staff: Staff
    event: Event
    wording: Wording
    secret: bytes = field(repr=False)
    similar: Sequence[str]  # the entries that may answer the question of the ticket that the event replies to

    @classmethod
    def prepare(cls, live_base: LiveBase, conversation: Conversation, event: Event) -> Self:
        asked = None
        if isinstance(event, Written) and event.ticket:
            with live_base.database.read() as transaction:
                asked = question_before(threads.notes_of(transaction, event.ticket))
        offers = respond(live_base.cascade, asked.text).match.offers if asked else ()
        staff = Staff(f"{conversation.address.channel}:{conversation.user}", conversation.name)
        similar = [found.id for found in offers if found.probability >= _LIKELY]
        return cls(conversation.address, staff, event, live_base.cascade.wording, live_base.secret, similar)

    def commit(self, transaction: Transaction) -> Response:
        event = self.event
        linking.resume(transaction, self.address)
        if not is_staff_group(transaction, self.address):  # another was linked meanwhile
            return Response()
        if isinstance(event, Tapped):
            return self._on_tap(transaction, event.tap, event.shown) if event.tap else Response()
        if event.command:
            said = self._on_command(transaction, event)
        elif event.ticket:
            said = self._on_reply(transaction, event)
        else:
            said = "" if event.first_written else f"{staff_texts.NO_TICKET}\n\n{Notices.within(transaction).help}"
        message = said if isinstance(said, Message) else Message((Span(said),))
        return Response([replace(message, quoting=event.id)] if said else [])

    def _on_tap(self, transaction: Transaction, tap: Tap, shown: datetime | None) -> Response:
        if tap.verb is Verb.PAUSE:
            if shown is None or now() - shown > CONFIRM_WITHIN:
                return Response(toast=staff_texts.OLD_BUTTON)
            return Response([Message((Span(self._pause(transaction, "")),))], toast="")
        if (ticket := _find(transaction, tap.number, shown)) is None:
            return Response(toast=staff_texts.GONE)
        if self._is_foreign(transaction, ticket):
            return Response(toast=staff_texts.OTHER_UNIT)
        if tap.verb is Verb.TRANSFER:
            said = self._transfer(transaction, ticket, read_units(transaction).in_use(tap.key))
            return Response([said], toast="") if isinstance(said, Message) else Response(toast=said)
        if tap.verb in (Verb.DRAFT, Verb.PHRASING):
            is_drafted = self._propose(transaction, tap)
            return Response(toast=staff_texts.PROPOSED if is_drafted else staff_texts.NOTHING_TO_PROPOSE)
        return Response(toast=self._act(transaction, "ambil" if tap.verb is Verb.CLAIM else "tutup", ticket, shown))

    def _propose(self, transaction: Transaction, tap: Tap) -> bool:
        """Proposes an entry or a phrasing from a reply, and says whether that could be done.

        The button's key is the number of the reply, after the digest of an entry's id if it is for a phrasing.
        """
        entry, note = None, tap.key
        if tap.verb is Verb.PHRASING:
            entry, note = replace(tap, key=note[:DIGEST_LENGTH]).among(self.wording.entries), note[DIGEST_LENGTH:]
            if entry is None:
                return False
        return propose(transaction, tap.number, int(note) if note.isdecimal() else None, self.staff, entry=entry)

    def _on_command(self, transaction: Transaction, event: Written) -> Message | str:
        text, number = event.content.text, event.content.text.lstrip("#")
        match event.command:
            case "jeda" if text:
                return self._pause(transaction, text)
            case "jeda":  # a bare command may be one stray tap on the help text
                button = Button(staff_texts.BUTTON_PAUSE, Tap(Verb.PAUSE))
                return Message((Span(staff_texts.CONFIRM_PAUSE),), ((button,),))
            case "lanjut":
                pause.resume(transaction)
                return staff_texts.RESUMED
            case "tiket" if not (number or event.ticket):
                return _list_tickets(transaction, self.address)
            case "alihkan":
                return self._on_transfer(transaction, event)
            case "tiket" | "ambil" | "lepas" | "tutup" as command:
                if number.isdecimal():
                    return self._act(transaction, command, _find(transaction, int(number)))
                if event.ticket and not number:
                    ticket = _find(transaction, event.ticket, event.ticket_shown)
                    return self._act(transaction, command, ticket, event.ticket_shown)
                return staff_texts.WHICH.format(command=command)
        return Notices.within(transaction).help

    def _pause(self, transaction: Transaction, notice: str) -> str:
        pause.pause(transaction, notice, by=self.staff.name)
        return staff_texts.PAUSED.format(notice=notice or self.wording.texts.paused)

    def _is_foreign(self, transaction: Transaction, ticket: Ticket) -> bool:
        """Whether a ticket is another group's. Its posts stay here after a transfer, and anyone can type a number."""
        return not Groups.read(transaction).may_handle(self.address, ticket)

    def _refusal(self, transaction: Transaction, ticket: Ticket | None) -> str:
        """Says why this group cannot work on a ticket, or nothing if it can."""
        if ticket is None or ticket.closed:
            return staff_texts.GONE
        return staff_texts.OTHER_UNIT if self._is_foreign(transaction, ticket) else ""

    def _on_transfer(self, transaction: Transaction, event: Written) -> Message | str:
        """Reads "/alihkan 12 Keuangan". A reply to the ticket needs no number, and buttons ask for a missing name."""
        number, name = _NUMBER_AND_NAME.findall(event.content.text)[0]
        if not (number or event.ticket):
            return staff_texts.WHICH.format(command=event.command)
        ticket = (
            _find(transaction, int(number)) if number else _find(transaction, event.ticket or 0, event.ticket_shown)
        )
        is_report = ticket and holds_report(transaction, ticket)  # so it goes only by a button, beneath the warning
        return self._transfer(transaction, ticket, None if is_report else read_units(transaction).named(name))

    def _transfer(self, transaction: Transaction, ticket: Ticket | None, unit: Unit | None) -> Message | str:
        if (refusal := self._refusal(transaction, ticket)) or ticket is None:
            return refusal
        others = [one for one in read_units(transaction) if one.id != ticket.unit]
        if unit and unit in others:
            staff_side.transfer(transaction, ticket.id, unit, self.staff)
            return ""
        buttons = tuple((Button(one.name, Tap(Verb.TRANSFER, ticket.id, one.id)),) for one in others)
        question = staff_texts.REPORT_WHERE_TO if holds_report(transaction, ticket) else staff_texts.WHERE_TO
        return Message((Span(question),), buttons, heading(ticket.id)) if others else staff_texts.NOWHERE_TO

    def _act(self, transaction: Transaction, command: str, ticket: Ticket | None, shown: datetime | None = None) -> str:
        """Carries out a command on a ticket. Success is announced by itself, so only a refusal is returned."""
        if (refusal := self._refusal(transaction, ticket)) or ticket is None:
            return refusal
        notes = threads.notes_of(transaction, ticket.id)
        if command == "ambil" and ticket.owner:
            return staff_texts.TAKEN.format(name=ticket.owner_name)
        has_news = shown and notes and not notes[-1].from_staff and notes[-1].at > shown + _SECOND
        if command == "tutup" and ticket.due and has_news:
            return staff_texts.UNREAD.format(number=ticket.id)
        if command == "ambil":
            staff_side.claim(transaction, ticket.id, self.staff)
        elif command == "lepas":
            staff_side.release(transaction, ticket.id)
        elif command == "tutup":
            staff_side.close(transaction, ticket.id, self.staff)
        else:
            Notices.within(transaction).show_staff(ticket, staff_texts.OPEN, notes)
        return ""

    def _on_reply(self, transaction: Transaction, event: Written) -> Message | str:
        """Sends a reply to the ticket's student, or an edited reply as a correction."""
        content, ticket = event.content, _find(transaction, event.ticket or 0, event.ticket_shown)
        notes = threads.notes_of(transaction, ticket.id) if ticket else []
        is_changed = note_text(transaction, self.secret, self.address, event)
        is_correction = event.first_written and any(note.author == self.staff.name for note in notes)
        if is_correction:
            text = staff_texts.CORRECTION.format(text=content.text if content else staff_texts.TAKEN_BACK)
            content = replace(content, text=text)
        if is_changed is None:
            is_changed = {note.text for note in notes}.isdisjoint([event.content.text, content.text])
        if not is_changed:
            return ""
        if (refusal := self._refusal(transaction, ticket)) or ticket is None:
            return refusal
        if not content:
            return staff_texts.UNSUPPORTED
        if notes and not is_correction and self._crosses(notes[-1], event):
            warning = staff_texts.CROSSED.format(name=notes[-1].author, text=notes[-1].text or staff_texts.FILE)
            return Message((Span(warning),), heading=heading(ticket.id))
        (note,) = staff_side.answer(transaction, [ticket.id], self.staff, content, in_group=True)
        return self._receipt(note)

    def _crosses(self, latest: Note, event: Written) -> bool:
        """Whether a colleague replied just now, and after the message that this one replies to."""
        is_colleagues = latest.from_staff and latest.author != self.staff.name
        shown = event.ticket_shown or event.at
        return is_colleagues and latest.at > max(shown + _SECOND, event.at - _TYPING)

    def _receipt(self, note: Note) -> Message:
        draft = Button(staff_texts.BUTTON_DRAFT, Tap(Verb.DRAFT, note.ticket, str(note.id)))
        buttons = [draft] if note.text else []
        for entry in filter(None, map(self.wording.entries.get, self.similar)):
            tap = Tap(Verb.PHRASING, note.ticket, f"{digest(entry.id)}{note.id}")
            buttons.append(Button(staff_texts.BUTTON_PHRASING.format(title=entry.title), tap))
        buttons.append(Button(staff_texts.BUTTON_CLOSE, Tap(Verb.CLOSE, note.ticket)))
        sending = Span(staff_texts.SENDING.format(name=self.staff.name))
        return Message((sending,), tuple((button,) for button in buttons), heading(note.ticket))


def _find(transaction: Transaction, id: int, shown: datetime | None = None) -> Ticket | None:
    """Finds a ticket. A message older than its ticket was about another student's, in a database since replaced."""
    ticket = threads.find_ticket(transaction, id)
    return ticket if ticket and (shown is None or shown > ticket.opened - _CLOCKS_DIFFER) else None


def _list_tickets(transaction: Transaction, address: Address) -> str:
    """Lists a chat's open tickets. In a topic to which tickets are posted, it lists only that topic's."""
    notices = Notices.within(transaction)
    groups = notices.groups
    tickets = [ticket for ticket in threads.open_tickets(transaction) if groups.may_handle(address, ticket)]
    if address.topic and any(link.usable and link.usable.address == address for link in groups.in_chat(address)):
        tickets = [ticket for ticket in tickets if groups.address_of(ticket) == address]
    tickets.sort(key=lambda ticket: ticket.due is None)
    if not tickets:
        return staff_texts.NONE_OPEN
    lines = [staff_texts.LIST.format(count=len(tickets), waiting=sum(bool(ticket.due) for ticket in tickets))]
    for ticket in tickets[:_LISTED]:
        state = staff_texts.WAITING if ticket.due else staff_texts.ANSWERED
        remarks = ", ".join(filter(None, [notices.unit_name(ticket), state, ticket.owner_name]))
        lines.append(f"#{ticket.id} ({remarks}): {shorten(threads.question_of(transaction, ticket.id), 60)}")
    return "\n".join(lines)
