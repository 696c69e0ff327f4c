"""Keeping tickets in front of staff as their group is linked, moves or is lost, and owning up to a failed delivery."""

import logging
from collections.abc import Collection
from dataclasses import replace

from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.group import StaffGroup, is_staff_group, staff_group, store_group, why_lost
from bot.tickets.notices import Notices
from bot.tickets.staff_side import CLOSE_AFTER_SILENCE, still_open
from knowledge_base.chats.chat_log import base_secret, pseudonym
from knowledge_base.chats.retention import rename_student
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.delivery.outbox import Queued
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Note, Ticket

logger = logging.getLogger(__name__)


def link(transaction: Transaction, group: StaffGroup) -> None:
    """Makes a group the staff group. It gets every open ticket, and the old one gets nothing more."""
    if old := staff_group(transaction):
        outbox.clear_chat(transaction, old.address)
    _move_in(transaction, group, f"{staff_texts.LINKED}\n\n{staff_texts.HELP}")


def unlink(transaction: Transaction) -> None:
    _leave(transaction, None, "")


def chat_lost(transaction: Transaction, address: Address, cause: str, *, is_muted: bool = False) -> None:
    """Acts on a chat in which the bot cannot write. A staff group that only muted the bot is kept for `resume`."""
    if is_staff_group(transaction, address, or_muted=True):
        logger.warning("The bot cannot write in the staff group (%s). See `loket telegram status`.", cause)
        _leave(transaction, staff_group(transaction, or_muted=True) if is_muted else None, cause)


def resume(transaction: Transaction, address: Address) -> None:
    """Tries a muted staff group again, on a sign of life from it."""
    group = staff_group(transaction, or_muted=True)
    if group and why_lost(transaction) and is_staff_group(transaction, address, or_muted=True):
        _move_in(transaction, group, staff_texts.UNMUTED)


def chat_moved(transaction: Transaction, old: Address, new: Address) -> None:
    """Follows a chat to its new address. Old posts may be gone from the staff group, so tickets are shown anew.

    A muted group is tried again at its new address, and is put out of use once more if the bot is still muted there.
    """
    moved = outbox.readdress(transaction, old, new)
    if (group := staff_group(transaction, or_muted=True)) and group.address == old:
        _move_in(transaction, replace(group, address=new), staff_texts.MOVED, [queued.ticket for queued in moved])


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
        due = notices.office.reply_due(now())
        ticket = replace(ticket, due=due, remind=due)
    threads.save_ticket(transaction, ticket)
    notices.tell_staff(staff_texts.UNDELIVERED.format(cause=cause), ticket)


def _move_in(transaction: Transaction, group: StaffGroup, news: str, on_their_way: Collection[int | None] = ()) -> None:
    store_group(transaction, group)
    notices = Notices.within(transaction)
    notices.tell_staff(news)
    for ticket in threads.open_tickets(transaction):
        if ticket.id not in on_their_way:
            notices.show_staff(ticket, staff_texts.OPEN, threads.notes_of(transaction, ticket.id))


def _leave(transaction: Transaction, kept: StaffGroup | None, cause: str) -> None:
    """Stops writing in the staff group. Students whose tickets had not reached it yet are told."""
    group = staff_group(transaction)
    store_group(transaction, kept, lost=cause)
    unsent = outbox.clear_chat(transaction, group.address) if group else []
    for id in sorted({queued.ticket for queued in unsent if queued.ticket}):
        _admit_unseen(transaction, id)


def _admit_unseen(transaction: Transaction, id: int) -> None:
    if ticket := still_open(transaction, id):
        notices = Notices.within(transaction)
        notices.tell_student(ticket, f"{notices.texts.ticket_not_passed_on} {notices.texts.ticket_unseen}")
