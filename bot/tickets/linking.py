"""Keeping tickets in front of staff as a group is linked, moves or is lost, and owning up to a failed delivery."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.group import Groups, Link, StaffGroup, is_staff_group, store_group
from bot.tickets.notices import Notices
from bot.tickets.staff_side import CLOSE_AFTER_SILENCE, still_open
from knowledge_base.chats.chat_log import base_secret, pseudonym
from knowledge_base.chats.retention import rename_student
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.delivery.outbox import Queued
from knowledge_base.markup import Span
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Note, Ticket

logger = logging.getLogger(__name__)


def link(transaction: Transaction, group: StaffGroup, unit: str | None = None) -> None:
    """Makes a group a unit's, or the general one. It gets their open tickets, and the old one gets nothing more."""
    notices = Notices.within(transaction)
    name = notices.units.name_of(unit) if notices.units.are_several else ""
    news = staff_texts.LINKED_TO_UNIT.format(unit=name) if name else staff_texts.LINKED
    _relink(transaction, [Link(unit, group)], f"{news}\n\n{notices.help}")


def unlink(transaction: Transaction, unit: str | None = None) -> None:
    """Stops using a group. A unit's tickets go to the general one again."""
    _relink(transaction, [Link(unit)])


def chat_lost(transaction: Transaction, address: Address, cause: str, *, is_muted: bool = False) -> None:
    """Acts on a chat in which the bot cannot write. A staff group that only muted the bot is kept for `resume`."""
    links = Groups.read(transaction).in_chat(address)
    if is_muted:  # perhaps in one topic alone
        links = _at(links, address) or links
    if links:
        logger.warning("The bot cannot write in the staff group (%s). See `loket telegram status`.", cause)
        _relink(transaction, [Link(one.unit, one.group if is_muted else None, cause) for one in links])


def resume(transaction: Transaction, address: Address) -> None:
    """Tries a muted staff group again, on a sign of life from it."""
    if muted := [one for one in Groups.read(transaction).in_chat(address) if one.lost]:
        _relink(transaction, [replace(one, lost="") for one in muted], staff_texts.UNMUTED)


def chat_moved(transaction: Transaction, old: Address, new: Address) -> None:
    """Follows a chat to its new address. Old posts may be gone from a staff group, so tickets are shown anew.

    A muted group is tried again at its new address, and is put out of use once more if the bot is still muted there.
    """
    moved = outbox.readdress(transaction, old, new)
    links = _at(Groups.read(transaction).in_chat(old), old)
    if links := [Link(one.unit, replace(one.group, address=new)) for one in links if one.group]:
        _relink(transaction, links, staff_texts.MOVED, on_their_way=[queued.ticket for queued in moved])


def undelivered(transaction: Transaction, queued: Queued, cause: str) -> None:
    """Tells whoever believes that a message about a ticket is on its way that it will not arrive.

    Staff read the cause, so it is in Indonesian.
    """
    if queued.ticket and is_staff_group(transaction, queued.address):
        _admit_unseen(transaction, queued.ticket)
    else:
        ticket, refused = _reply_in(transaction, queued)
        if ticket and refused and not refused.undelivered:  # its text and its file are refused one by one
            threads.save_note(transaction, replace(refused, undelivered=cause))
            _unanswer(transaction, ticket, cause)


def delivered_after_all(transaction: Transaction, queued: Queued) -> None:
    """Takes back `undelivered`, if it was said of this reply."""
    ticket, reply = _reply_in(transaction, queued)
    if ticket and reply and reply.undelivered:
        threads.save_note(transaction, replace(reply, undelivered=None))
        ticket = replace(ticket, answered=min(ticket.answered or reply.at, reply.at))
        if not ticket.closed and threads.notes_of(transaction, ticket.id)[-1].id == reply.id:
            ticket = replace(ticket, due=None, remind=now() + CLOSE_AFTER_SILENCE)
        threads.save_ticket(transaction, ticket)
        Notices.within(transaction).tell_staff(staff_texts.DELIVERED_AFTER_ALL, ticket)


def student_moved(transaction: Transaction, old: Address, new: Address) -> None:
    """Follows a student whose id on their channel has changed, with their history and their open ticket."""
    secret = base_secret(transaction)
    before, after = (pseudonym(secret, address.channel, address.chat) for address in (old, new))
    if ticket := threads.open_ticket_of(transaction, before):
        threads.save_ticket(transaction, replace(ticket, address=new.chat))
    rename_student(transaction, before, after)
    outbox.readdress(transaction, old, new)


def _reply_in(transaction: Transaction, queued: Queued) -> tuple[Ticket | None, Note | None]:
    """Finds the ticket and the reply that a message carries. A reply is queued as soon as its note is written."""
    ticket = threads.find_ticket(transaction, queued.ticket or 0)
    notes = threads.notes_of(transaction, ticket.id) if ticket else []
    return ticket, next((note for note in reversed(notes) if note.from_staff and note.at <= queued.at), None)


def _unanswer(transaction: Transaction, ticket: Ticket, cause: str) -> None:
    """Makes a ticket count as answered only by replies that were not refused, and wait again if the latest was."""
    notices = Notices.within(transaction)
    replies = [note for note in threads.notes_of(transaction, ticket.id) if note.from_staff]
    ticket = replace(ticket, answered=next((note.at for note in replies if not note.undelivered), None))
    if replies[-1].undelivered and not (ticket.closed or ticket.due):
        due = notices.office_of(ticket).reply_due(now())
        ticket = replace(ticket, due=due, remind=due)
    threads.save_ticket(transaction, ticket)
    notices.tell_staff(staff_texts.UNDELIVERED.format(cause=cause), ticket)


def _at(links: Iterable[Link], address: Address) -> list[Link]:
    return [one for one in links if one.group and one.group.address == address]


def _relink(
    transaction: Transaction, links: Sequence[Link], news: str = "", *, on_their_way: Collection[int | None] = ()
) -> None:
    """Stores links, tells their groups the news, and has every open ticket follow.

    A ticket is shown wherever it now goes. If that is nowhere, and it had yet to reach its group, its student is told.
    """
    before = Groups.read(transaction)
    for one in links:
        store_group(transaction, one.group, one.unit, lost=one.lost)
    notices, linked = Notices.within(transaction), {one.unit for one in links if one.usable}
    after = notices.groups
    tickets = [
        ticket
        for ticket in threads.open_tickets(transaction)
        if before.address_of(ticket) != after.address_of(ticket) or after.link_for(ticket.unit).unit in linked
    ]
    unseen = set()
    for address in {one.usable.address for one in before.links.values() if one.usable}:
        if not any(one.usable for one in after.in_chat(address)):
            unsent = outbox.clear_chat(transaction, address)
        else:
            unsent = notices.take_back(address, {ticket.id for ticket in tickets if ticket.id not in on_their_way})
        unseen |= {queued.ticket for queued in unsent}
    notices.post(Message((Span(news),)), linked)
    for ticket in tickets:
        if after.address_of(ticket) and ticket.id not in on_their_way:
            notices.show_staff(ticket, staff_texts.OPEN, threads.notes_of(transaction, ticket.id))
        elif ticket.id in unseen:
            _admit_unseen(transaction, ticket.id)


def _admit_unseen(transaction: Transaction, id: int) -> None:
    if ticket := still_open(transaction, id):
        notices = Notices.within(transaction)
        notices.tell_student(ticket, f"{notices.texts.ticket_not_passed_on} {notices.texts.ticket_unseen}")
