"""What a server does by the clock, with or without Telegram: raising overdue tickets, counting and forgetting."""

import asyncio
from dataclasses import replace
from datetime import datetime

from bot.channels.background import Store, repeat
from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.notices import Notices
from bot.tickets.organising import adopt_strays
from bot.tickets.picking import settle_unpicked
from bot.tickets.postponing import postpone_for_holidays
from knowledge_base.chats import retention
from knowledge_base.chats.chat_log import CONVERSATION_GAP
from knowledge_base.chats.counts import count_batch
from knowledge_base.chats.originals import drop_originals
from knowledge_base.importing.uploads import drop_old_uploads
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads

_OFTEN_SECONDS = 30
_SELDOM_SECONDS = 3600
_NOTES_RAISED = 3  # of an overdue ticket, and without their files, which the group has already


async def keep_up(store: Store) -> None:
    async def often() -> float:
        await store.write(lambda transaction: review_tickets(transaction, now()))
        await store.write(lambda transaction: retention.drop_spent_state(transaction, now()))
        await store.write(lambda transaction: drop_originals(transaction, now() - CONVERSATION_GAP))
        while await asyncio.to_thread(count_batch, store.database):
            pass
        await asyncio.to_thread(retention.scrub_journal, store.database)
        return _OFTEN_SECONDS

    async def seldom() -> float:
        await store.write(lambda transaction: expire(transaction, now()))
        return _SELDOM_SECONDS

    await asyncio.gather(repeat(often), repeat(seldom))


def review_tickets(transaction: Transaction, moment: datetime) -> None:
    """Raises each overdue ticket again. Closes those that went quiet after an answer, and those whose text expires."""
    adopt_strays(transaction)
    settle_unpicked(transaction, moment)
    postpone_for_holidays(transaction, moment)
    notices = Notices.within(transaction)
    oldest = moment - notices.office.retention
    for ticket in threads.tickets_to_review(transaction, moment, opened_before=oldest):
        if ticket.due and ticket.opened >= oldest:
            threads.save_ticket(transaction, replace(ticket, remind=notices.office_of(ticket).reply_due(moment)))
            latest = threads.notes_of(transaction, ticket.id)[-_NOTES_RAISED:]
            notices.show_staff(ticket, staff_texts.OVERDUE, [replace(note, file_id=None) for note in latest])
            continue
        if ticket.due:
            notices.tell_student(ticket, notices.texts.ticket_closed)
        threads.seal_ticket(transaction, ticket, moment)


def expire(transaction: Transaction, moment: datetime) -> None:
    drop_old_uploads(transaction, moment)
    retention.expire_text(transaction, moment - Notices.within(transaction).office.retention)
