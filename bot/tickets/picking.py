"""Lets a student pick the unit for a ticket whose question leaves doubt.

The ticket is stored at once, so nothing is lost if they never do. No unit sees it until they pick, or time is up.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.office.texts import Texts
from bot.tickets.moving import move
from bot.tickets.notices import Notices, about
from knowledge_base.content.units import Unit, read_units
from knowledge_base.delivery.messages import Button, Message, Tap, Verb
from knowledge_base.markup import Span, parse
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Routing, Ticket
from nlu.text.analyser import standardise

PICK_WITHIN = timedelta(minutes=5)
UNIT_IN_LINK = "-"  # joins a unit's id to the end of the link to staff
_MOST_BUTTONS = 8  # a list on WhatsApp holds ten; any other unit can be typed
_PADDING = {"ke", "untuk", "buat", "unit", "bagian", "saja", "aja", "ya", "kak", "min", "dong", "deh"}


def with_picker(notices: Notices, message: Message, ticket: Ticket, units: Sequence[Unit]) -> Message:
    """Ends a message about a ticket by asking which of these units it is for."""
    texts = notices.texts
    listed = (Span(f"\n• {_described(unit)}") for unit in units)
    buttons = [Button(unit.name, Tap(Verb.UNIT, ticket.id, unit.id)) for unit in units[:_MOST_BUTTONS]]
    buttons.append(Button(texts.button_any_unit, Tap(Verb.UNIT, ticket.id)))
    spans = (*message.spans, *parse(texts.ticket_which_unit), *listed)
    return replace(message, spans=spans, buttons=tuple((button,) for button in buttons))


def with_unit_links(texts: Texts, opening: str, link: str, units: Sequence[Unit]) -> Message:
    """Asks which unit is meant where no ticket can be opened. Each choice links to a chat in which one can."""
    buttons = [Button(_described(unit), url=f"{link}{UNIT_IN_LINK}{unit.id}") for unit in units]
    buttons.append(Button(texts.button_any_unit, url=link))
    return Message(parse(f"{opening}\n\n{texts.ticket_which_unit}"), tuple((button,) for button in buttons))


def typed_pick(transaction: Transaction, ticket: Ticket, text: str) -> Message | None:
    """Takes a message that is only a button's label, such as "ke keuangan aja", as a tap on it."""
    if not may_pick(ticket) or not (words := _bare(text)):
        return None
    notices = Notices.within(transaction)
    labels = {notices.texts.button_any_unit: ""} | {unit.name: unit.id for unit in notices.units}
    picked = next((id for label, id in labels.items() if _bare(label) == words), None)
    return None if picked is None else pick(transaction, ticket, picked)


def pick(transaction: Transaction, ticket: Ticket, id: str) -> Message:
    """Sends a ticket to the unit that its student picked or, with no id, to the likeliest, and says where it is."""
    notices = Notices.within(transaction)
    unit = notices.units.in_use(id)
    if unit and may_pick(ticket) and (ticket.routing == Routing.ASKING or unit.id != ticket.unit):
        ticket = move(transaction, ticket, unit, Routing.STUDENT)
    ticket = settle(transaction, ticket)
    how = notices.texts.ticket_how if threads.notes_of(transaction, ticket.id) else notices.texts.ticket_blank
    return about(ticket, [*notices.whereabouts(ticket), *parse(f"\n\n{how}")])


def settle(transaction: Transaction, ticket: Ticket) -> Ticket:
    """Stops waiting for the student's pick, if there is one to wait for, and takes the likeliest unit."""
    if ticket.routing != Routing.ASKING:
        return ticket
    units = read_units(transaction)
    return move(transaction, ticket, units.in_use(ticket.unit) or units.main, Routing.GUESS)


def settle_unpicked(transaction: Transaction, moment: datetime) -> None:
    """Sends on each ticket whose student has not picked in time, and tells them where it went."""
    for ticket in threads.unpicked_tickets(transaction, opened_before=moment - PICK_WITHIN):
        Notices.within(transaction).tell_whereabouts(settle(transaction, ticket))


def may_pick(ticket: Ticket) -> bool:
    """Whether the student may still pick a unit. A late pick corrects a guess, until staff take the ticket up."""
    return ticket.routing in (Routing.ASKING, Routing.GUESS) and not (ticket.closed or ticket.owner or ticket.answered)


def _described(unit: Unit) -> str:
    return f"{unit.name}: {unit.duties}" if unit.duties else unit.name


def _bare(text: str) -> list[str]:
    return [word for word in standardise(text[:200]) if word not in _PADDING]
