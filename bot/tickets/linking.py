"""Keeping tickets in front of staff as the group is linked, moves, or is lost."""

import logging
from dataclasses import replace

from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.answering import still_open
from bot.tickets.group import StaffGroup, is_staff_group, staff_group
from bot.tickets.notices import Notices
from knowledge_base.delivery import outbox
from knowledge_base.delivery.outbox import Outgoing
from knowledge_base.markup import parse
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Note

logger = logging.getLogger(__name__)


def link(transaction: Transaction, group: StaffGroup) -> None:
    """The old group gets nothing more, and the new one gets every open ticket."""
    if old := staff_group(transaction):
        outbox.clear_lane(transaction, str(old.chat))
    switches.put(transaction, Switch.STAFF_GROUP, vars(group))
    notices = Notices.within(transaction)
    notices.tell_staff(f"{staff_texts.LINKED}\n\n{staff_texts.HELP}")
    for ticket in threads.open_tickets(transaction):
        notices.show_staff(ticket, staff_texts.OPEN, threads.notes_of(transaction, ticket.id))


def unlink(transaction: Transaction) -> None:
    if group := staff_group(transaction):
        switches.clear(transaction, Switch.STAFF_GROUP)
        unsent = outbox.clear_lane(transaction, str(group.chat))
        for id in sorted({message.ticket for message in unsent if message.ticket}):
            _admit_unseen(transaction, id)


def chat_lost(transaction: Transaction, chat: int) -> None:
    if is_staff_group(transaction, chat):
        logger.warning("The bot can no longer write in the staff group. Link one with `loket telegram link`.")
        unlink(transaction)


def chat_moved(transaction: Transaction, old: int, new: int) -> None:
    """A group gets a new id when it becomes a supergroup."""
    outbox.move_lane(transaction, str(old), str(new))
    if (group := staff_group(transaction)) and group.chat == old:
        switches.put(transaction, Switch.STAFF_GROUP, vars(replace(group, chat=new)))


def undelivered(transaction: Transaction, message: Outgoing, cause: str) -> None:
    """Whoever was told that a message is on its way hears that it will not arrive."""
    if message.ticket is None:
        return
    if message.lane.startswith("-"):
        _admit_unseen(transaction, message.ticket)
    elif ticket := threads.find_ticket(transaction, message.ticket):
        text = staff_texts.UNDELIVERED.format(cause=cause)
        threads.add_note(transaction, Note(ticket=ticket.id, at=now(), from_staff=True, author="Loket", text=text))
        Notices.within(transaction).tell_staff(text, ticket)


def _admit_unseen(transaction: Transaction, id: int) -> None:
    if ticket := still_open(transaction, id):
        notices = Notices.within(transaction)
        notices.tell_student(ticket, parse(f"{notices.texts.ticket_not_passed_on} {notices.texts.ticket_unseen}"))
