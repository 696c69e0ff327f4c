"""The student's side of a ticket. A student has at most one open. Each step returns what to tell them."""

from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile

from bot.answering.reply import Outcome
from bot.office import staff_texts
from bot.office.clock import now
from bot.office.texts import fill
from bot.tickets.notices import Notices, about
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.masking import mask
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.markup import Span, parse, shorten
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import sources, threads
from knowledge_base.tickets.threads import Note, Ticket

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


def ask_staff(transaction: Transaction, asker: Asker, content: Content, exchange: Exchange | None = None) -> Message:
    """Opens a ticket, or adds to the open one. `exchange` is the one that led to it."""
    if refusal := _too_long(transaction, content):
        return refusal
    ticket = threads.open_ticket_of(transaction, asker.pseudonym)
    if ticket is None:
        if asker.allowance and asker.allowance.is_spent(transaction):
            return Message(parse(Notices.within(transaction).texts.ticket_too_many))
        return _open(transaction, asker, content, exchange)
    latest = threads.notes_of(transaction, ticket.id)[-_COMPARED:]
    if content and not any(_repeats(note, ticket, content) for note in latest):
        return follow_up(transaction, ticket, content)
    notices = Notices.within(transaction)
    texts = notices.texts
    return about(ticket, parse(f"{texts.ticket_exists} {notices.expectation(ticket)}\n\n{texts.ticket_how}"))


def follow_up(transaction: Transaction, ticket: Ticket, content: Content, *, waits: bool = True) -> Message:
    """Adds to an open ticket. `waits` is false for a mere "thanks", which staff should see and need not answer."""
    if refusal := _too_long(transaction, content):
        return refusal
    notices, notes = Notices.within(transaction), threads.notes_of(transaction, ticket.id)
    unanswered = list(takewhile(lambda note: not note.from_staff, reversed(notes)))
    if len(unanswered) >= MOST_UNANSWERED:
        return about(ticket, parse(notices.texts.ticket_full))
    if waits and ticket.due is None:
        due = notices.office.reply_due(now())
        ticket = threads.save_ticket(transaction, replace(ticket, due=due, remind=due))
    receipt = about(ticket, parse(f"{notices.texts.ticket_added} {notices.expectation(ticket)}"))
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


def _open(transaction: Transaction, asker: Asker, content: Content, exchange: Exchange | None) -> Message:
    notices = Notices.within(transaction)
    texts, due = notices.texts, notices.office.reply_due(now())
    ticket = Ticket(
        student=asker.pseudonym,
        channel=asker.address.channel,
        address=asker.address.chat,
        name=asker.name,
        exchange=exchange.id if exchange else None,
        opened=now(),
        due=due,
        remind=due,
    )
    ticket = replace(ticket, id=threads.add_ticket(transaction, ticket))
    if asker.allowance:
        sources.note_source(transaction, asker.allowance.source, ticket.id, now())
    notes = [_add_note(transaction, ticket, content)] if content else []
    aside = ""
    if exchange and exchange.reply and exchange.outcome in (Outcome.ANSWER, Outcome.ARTICLE):
        aside = staff_texts.BOT_SAID.format(reply=shorten(exchange.reply, 200))
    notices.show_staff(ticket, staff_texts.NEW, notes, aside=aside, first=True)
    if not content:
        return about(ticket, parse(f"{texts.ticket_blank}\n\n{notices.expectation(ticket)}"))
    quoted = Span(f"\n“{shorten(content.text, 200) or staff_texts.FILE}”\n\n")
    ending = parse(f"{notices.expectation(ticket)}\n\n{texts.ticket_how}")
    return about(ticket, [*parse(texts.ticket_opened), quoted, *ending])


def _add_note(transaction: Transaction, ticket: Ticket, content: Content) -> Note:
    return threads.add_note(transaction, Note(ticket=ticket.id, at=now(), **vars(content)))


def _holds(note: Note, content: Content) -> bool:
    return (note.text, note.file_id) == (content.text, content.file_id)


def _repeats(note: Note, ticket: Ticket, content: Content) -> bool:
    """Whether a note holds this already, as after a second tap. The text may come from the log, where it is masked."""
    return content.text in (note.text, mask(note.text, name=ticket.name)) and content.file_id in (None, note.file_id)
