"""Erases a student's history at their request, and removes text that is past its retention period."""

from contextlib import closing
from datetime import datetime, timedelta

from sqlalchemy import func, select

from knowledge_base.chats import erasures
from knowledge_base.delivery import windows
from knowledge_base.delivery.floods import WINDOW
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.engines import LOCK_WAIT_SECONDS
from knowledge_base.storage.tables import (
    announcements,
    exchanges,
    floods,
    inbox,
    lanes,
    metadata,
    notes,
    outbox,
    proposals,
    rushes,
    seen,
    ticket_receipts,
    tickets,
)

# Telegram repeats an update for a day at most, and may use its number again after a week.
SEEN_FOR = timedelta(days=3)
_RECEIPTS_FOR = timedelta(days=30)  # for so long WhatsApp tries to deliver a message
_HAS_TEXT = (exchanges.c.question != "") | (exchanges.c.reply != "")


def erase_student(transaction: Transaction, student: str) -> None:
    """Deletes a student's rows in every table, and records the erasure so that no restore can undo it."""
    erasures.record(transaction, erasures.first_rows(transaction, student))
    for table in reversed(metadata.sorted_tables):
        if "student" in table.c and table is not floods:  # erasing must not reset the limit on messages
            transaction.execute(table.delete().where(table.c.student == student))


def rename_student(transaction: Transaction, old: str, new: str) -> None:
    """Moves a student's history to a new pseudonym, so that they can still erase it. Passing state is dropped."""
    for table in metadata.sorted_tables:
        if "student" in table.c and old != new:
            change = table.delete() if table.c.student.primary_key else table.update().values(student=new)
            transaction.execute(change.where(table.c.student == old))


def count_expiring(transaction: Transaction, before: datetime) -> tuple[int, int]:
    """Counts how many exchanges and how many tickets' notes would lose their text to `expire_text`."""
    return (
        transaction.execute(select(func.count()).where(exchanges.c.at < before, _HAS_TEXT)).scalar_one(),
        transaction.execute(select(func.count()).where(notes.c.at < before)).scalar_one(),
    )


def expire_text(transaction: Transaction, before: datetime) -> None:
    """Deletes what was written before a moment. Outcomes, votes and tickets' times stay, so counts do too."""
    old = exchanges.update().where(exchanges.c.at < before, _HAS_TEXT)
    transaction.execute(old.values(question="", reply=""))
    old_tickets = select(tickets.c.id).where(tickets.c.opened < before)
    transaction.execute(proposals.delete().where(proposals.c.ticket.in_(old_tickets)))
    for table in (notes, inbox, outbox, ticket_receipts):
        transaction.execute(table.delete().where(table.c.at < before))
    transaction.execute(announcements.delete().where(announcements.c.ends < before))  # with their sample questions
    transaction.execute(rushes.delete().where(rushes.c.latest < before))


def drop_spent_state(transaction: Transaction, now: datetime) -> None:
    """Deletes the channels' rate counters, update keys, receipts and windows that no longer matter."""
    transaction.execute(lanes.delete().where(lanes.c.due < now, lanes.c.counts_until < now))
    transaction.execute(floods.delete().where(floods.c.since < now - 2 * WINDOW))
    transaction.execute(seen.delete().where(seen.c.at < now - SEEN_FOR))
    transaction.execute(ticket_receipts.delete().where(ticket_receipts.c.at < now - _RECEIPTS_FOR))
    windows.drop_spent(transaction, now)


def scrub_journal(database: Database) -> None:
    """Empties SQLite's write-ahead log, where the old pages of deleted rows stay until then."""
    if database.engine.dialect.name == "sqlite":
        with closing(database.engine.connect()) as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 200")  # writers wait while this waits for a long read
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}").close()
