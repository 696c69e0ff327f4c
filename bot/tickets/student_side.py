"""The student's side of a ticket. A student has at most one open. Each step returns what to tell them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile

from bot.answering.harms import harms_told
from bot.office import staff_texts
from bot.office.clock import now
from bot.office.texts import fill
from bot.office.units import office_of
from bot.tickets.harm_reports import holds_report
from bot.tickets.moving import introduce, move
from bot.tickets.notices import Notices, about
from bot.tickets.picking import may_pick, with_picker
from bot.tickets.routing import Categorise, route
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.masking import mask
from knowledge_base.content.units import Unit, Units
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.markup import Span, parse, shorten
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import sources, threads
from knowledge_base.tickets.threads import Note, Routing, Ticket

# A group takes twenty messages a minute, so one student's stream of follow-ups could keep other tickets out of it.
# So it is shown only this many in a row, within this time. One script may be behind many tickets that have no name.
_SHOWN, _SHOWN_IF_NAMELESS = (10, timedelta(minutes=10)), (3, timedelta.max)
_LONGEST = 4096  # characters in a message, as in the chat apps; the group gets a longer one in many pieces
MOST_UNANSWERED = 100  # messages in a row that a ticket takes before staff reply
_RESENT_WITHIN = timedelta(minutes=5)  # the same words again this soon are a second try, and no new message
_COMPARED = 5  # of the latest notes, in search of a repeat; each is masked while other writers wait
_ALLOWANCE_LASTS = timedelta(days=1)


@dataclass(frozen=True)
class Content:
    """What someone has written: text, a file that their channel holds, or both."""

    text: str = ""
    file_kind: str | None = None
    file_id: str | None = None

    def __bool__(self) -> bool:
        return bool(self.text or self.file_id)


@dataclass(frozen=True)
class Allowance:
    """How many of a day's tickets from one source may go unanswered.

    Each that staff answer frees a place. One that they only close does not, or clearing a flood would let in the next.
    """

    source: str  # a pseudonym, such as of a network address
    tickets: int

    def is_spent(self, transaction: Transaction) -> bool:
        return sources.unanswered_from(transaction, self.source, now() - _ALLOWANCE_LASTS) >= self.tickets


@dataclass(frozen=True)
class Asker:
    """A student who opens a ticket, and the chat in which they get its replies."""

    pseudonym: str
    address: Address
    name: str
    allowance: Allowance | None = None
    is_confidential: bool = False  # they have lately told of harm, so what they write may be more about it
    unit: str = ""  # the id of the one that they picked, if the link that they came by names it


def _no_categories(question: str) -> dict[str, float]:
    return {}


def ask_staff(
    transaction: Transaction,
    asker: Asker,
    content: Content,
    exchange: Exchange | None = None,
    *,
    categorise: Categorise = _no_categories,
) -> Message:
    """Opens a ticket, or adds to the open one. `exchange` is the one that led to it."""
    if refusal := _too_long(transaction, content):
        return refusal
    ticket = threads.open_ticket_of(transaction, asker.pseudonym)
    if ticket is None:
        if asker.allowance and asker.allowance.is_spent(transaction):
            return Message(parse(Notices.within(transaction).texts.ticket_too_many))
        return _open(transaction, asker, content, exchange, categorise)
    latest = threads.notes_of(transaction, ticket.id)[-_COMPARED:]
    if content and not any(_repeats(note, ticket, content) for note in latest):
        is_report = _may_be_report(asker, exchange)
        return follow_up(transaction, ticket, content, is_report=is_report, categorise=categorise)
    notices = Notices.within(transaction)
    return _receipt(notices, ticket, parse(f"{notices.texts.ticket_exists} "), f"\n\n{notices.texts.ticket_how}")


def follow_up(
    transaction: Transaction,
    ticket: Ticket,
    content: Content,
    *,
    waits: bool = True,
    is_report: bool = False,
    categorise: Categorise = _no_categories,
) -> Message:
    """Adds to an open ticket. `waits` is false for a mere "thanks", which staff should see and need not answer."""
    if refusal := _too_long(transaction, content):
        return refusal
    notices, notes = Notices.within(transaction), threads.notes_of(transaction, ticket.id)
    unanswered = list(takewhile(lambda note: not note.from_staff, reversed(notes)))
    if len(unanswered) >= MOST_UNANSWERED:
        return about(ticket, parse(notices.texts.ticket_full))
    if waits and ticket.due is None:
        due = notices.office_of(ticket).reply_due(now())
        ticket = threads.save_ticket(transaction, replace(ticket, due=due, remind=due))
    added = parse(f"{notices.texts.ticket_added} ")
    if notices.units.are_several and (new := _new_route(notices, ticket, content, categorise, is_report=is_report)):
        unit, routing = new
        if ticket.routing == Routing.ASKING or unit != notices.units.in_use(ticket.unit):
            _add_note(transaction, ticket, content)
            return _receipt(notices, move(transaction, ticket, unit, routing), added)
        ticket = threads.save_ticket(transaction, replace(ticket, routing=routing))
    receipt = _receipt(notices, ticket, added)
    if unanswered and now() - unanswered[0].at < _RESENT_WITHIN and _holds(unanswered[0], content):
        return receipt
    most, within = _SHOWN if ticket.name else _SHOWN_IF_NAMELESS
    streak, note = sum(now() - one.at < within for one in unanswered), _add_note(transaction, ticket, content)
    if streak < most:
        notices.show_staff(ticket, staff_texts.FOLLOW_UP, [note], first=waits)
    elif streak == most:
        notices.tell_staff(staff_texts.MANY_FOLLOW_UPS.format(number=ticket.id), ticket)
    return receipt


def _too_long(transaction: Transaction, content: Content) -> Message | None:
    if len(content.text) <= _LONGEST:
        return None
    return Message(parse(fill(Notices.within(transaction).texts.too_long, limit=_LONGEST)))


def _open(
    transaction: Transaction, asker: Asker, content: Content, exchange: Exchange | None, categorise: Categorise
) -> Message:
    notices = Notices.within(transaction)
    texts, units, routing = notices.texts, tuple(notices.units), ""
    if notices.units.are_several:
        units, routing = _first_route(notices.units, asker, content, exchange, categorise)
    due = office_of(notices.office, next(iter(units), None)).reply_due(now())
    ticket = Ticket(
        student=asker.pseudonym,
        channel=asker.address.channel,
        address=asker.address.chat,
        name=asker.name,
        exchange=exchange.id if exchange else None,
        opened=now(),
        due=due,
        remind=due,
        unit=units[0].id if units else None,
        routing=routing,
    )
    ticket = replace(ticket, id=threads.add_ticket(transaction, ticket))
    if asker.allowance:
        sources.note_source(transaction, asker.allowance.source, ticket.id, now())
    if content:
        _add_note(transaction, ticket, content)
    introduce(notices, ticket)
    if not content:
        return _receipt(notices, ticket, parse(f"{texts.ticket_blank}\n\n"))
    quoted = Span(f"\n“{shorten(content.text, 200) or staff_texts.FILE}”\n\n")
    return _receipt(notices, ticket, [*parse(texts.ticket_opened), quoted], f"\n\n{texts.ticket_how}", units)


def _may_be_report(asker: Asker, exchange: Exchange | None) -> bool:
    """Whether a message comes from a conversation about harm. Its details need not sound like harm themselves."""
    return asker.is_confidential or bool(exchange and exchange.is_confidential)


def _first_route(
    units: Units, asker: Asker, content: Content, exchange: Exchange | None, categorise: Categorise
) -> tuple[tuple[Unit, ...], Routing]:
    """Gives a new ticket's unit and how it was found. In doubt it gives every unit, the likeliest first.

    A report never waits for a pick. Nor does it go by its category, which may be that of the very office it is about.
    """
    if units.for_reports and (_may_be_report(asker, exchange) or harms_told(content.text)):
        return (units.for_reports,), Routing.REPORT
    if picked := units.in_use(asker.unit):
        return (picked,), Routing.STUDENT
    found = route(units, categorise(content.text))
    return found.units, Routing.CATEGORY if found.is_sure else Routing.ASKING


def _new_route(
    notices: Notices, ticket: Ticket, content: Content, categorise: Categorise, *, is_report: bool
) -> tuple[Unit | None, Routing] | None:
    """Says where a further message sends its ticket, if it is a report of harm that no unit has or ends the doubt."""
    transaction, units = notices.transaction, notices.units
    if is_report or harms_told(content.text):
        return None if ticket.unit and holds_report(transaction, ticket) else (units.for_reports, Routing.REPORT)
    asked = threads.question_of(transaction, ticket.id)
    if not (ticket.routing == Routing.ASKING or (may_pick(ticket) and not asked)):
        return None
    found = route(units, categorise(f"{asked}\n{content.text}".strip()))
    return (found.units[0], Routing.CATEGORY) if found.is_sure else None


def _receipt(
    notices: Notices, ticket: Ticket, opening: Sequence[Span], ending: str = "", units: Sequence[Unit] = ()
) -> Message:
    """Tells the student where their ticket stands, or asks them to pick one of the units."""
    if ticket.routing == Routing.ASKING:
        return with_picker(notices, about(ticket, opening), ticket, units or tuple(notices.units))
    return about(ticket, [*opening, *notices.whereabouts(ticket), *parse(ending)])


def _add_note(transaction: Transaction, ticket: Ticket, content: Content) -> Note:
    return threads.add_note(transaction, Note(ticket=ticket.id, at=now(), **vars(content)))


def _holds(note: Note, content: Content) -> bool:
    return (note.text, note.file_id) == (content.text, content.file_id)


def _repeats(note: Note, ticket: Ticket, content: Content) -> bool:
    """Whether a note holds this already, as after a second tap. The text may come from the log, where it is masked."""
    return content.text in (note.text, mask(note.text, name=ticket.name)) and content.file_id in (None, note.file_id)
