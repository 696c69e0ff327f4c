"""Moves a ticket to a unit, and brings it before that unit's staff."""

from dataclasses import replace

from bot.answering.reply import Outcome
from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.notices import Notices
from knowledge_base.chats.chat_log import find_exchange
from knowledge_base.chats.counts import ANNOUNCED
from knowledge_base.content.units import Unit
from knowledge_base.markup import shorten
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Routing, Ticket


def move(transaction: Transaction, ticket: Ticket, unit: Unit | None, routing: Routing, *, by: str = "") -> Ticket:
    """Gives a ticket to a unit, unclaimed and, if its student waits, due by that unit's hours. The caller tells them.

    The new group gets the whole thread with its files. The old one is told, and gets nothing that was still on its way.
    Only a transfer `by` staff names the new unit, since that could otherwise betray a report of violence.
    """
    notices = Notices.within(transaction)
    moved = replace(ticket, unit=unit.id if unit else None, routing=routing, owner=None, owner_name=None)
    due = notices.office_of(moved).reply_due(now())
    moved = threads.save_ticket(transaction, replace(moved, due=due, remind=due) if ticket.due else moved)
    old, new = notices.groups.address_of(ticket), notices.groups.address_of(moved)
    if old and old != new:
        notices.take_back(old, [ticket.id])
    news = staff_texts.TRANSFERRED.format(name=by, unit=unit.name) if by and unit else staff_texts.MOVED_AWAY
    if old != new or by:
        notices.tell_staff(news, ticket)
    if old != new or not by:
        introduce(notices, moved, remark=staff_texts.TRANSFERRED_HERE.format(name=by) if by else "")
    return moved


def introduce(notices: Notices, ticket: Ticket, *, remark: str = "") -> None:
    """Posts a whole ticket in its group for the first time, with what the bot had answered."""
    exchange = find_exchange(notices.transaction, ticket.exchange) if ticket.exchange else None
    said = exchange.reply if exchange and exchange.outcome in (Outcome.ANSWER, Outcome.ARTICLE, ANNOUNCED) else ""
    aside = "\n".join(filter(None, [said and staff_texts.BOT_SAID.format(reply=shorten(said, 200)), remark]))
    notices.show_staff(
        ticket, staff_texts.NEW, threads.notes_of(notices.transaction, ticket.id), aside=aside, first=True
    )
