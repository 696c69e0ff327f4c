"""Keeps waiting tickets off holidays that were not known when their reply was promised."""

from dataclasses import replace
from datetime import datetime

from bot.tickets.notices import Notices
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads


def postpone_for_holidays(transaction: Transaction, moment: datetime) -> None:
    """Moves each reply time and reminder that falls on a holiday. A student whose reply time moves is told."""
    notices = Notices.within(transaction)
    for seen in threads.open_tickets(transaction):
        if _postponed(seen, notices, moment) == seen:
            continue
        ticket = threads.find_ticket(transaction, seen.id) or seen  # locked, and as another server may have left it
        moved = threads.save_ticket(transaction, _postponed(ticket, notices, moment))
        if moved.due != ticket.due:
            notices.tell_student(moved, notices.expectation(moved))


def _postponed(ticket: threads.Ticket, notices: Notices, moment: datetime) -> threads.Ticket:
    """Moves a ticket's times off holidays.

    A reply that was already late before today stays late, but nobody is reminded of it on a holiday.
    """
    if ticket.due is None or ticket.remind is None or ticket.routing == threads.Routing.ASKING:
        return ticket
    office = notices.office_of(ticket)
    due = office.postponed(ticket.due) if office.day_of(ticket.due) >= office.day_of(moment) else ticket.due
    remind = max(ticket.remind, moment)
    is_off = office.holidays.holiday_on(office.day_of(remind))
    return replace(ticket, due=due, remind=office.postponed(remind) if is_off else ticket.remind)
