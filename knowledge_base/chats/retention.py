"""Forgetting: at a student's request, and when text has had its time."""

from contextlib import closing
from datetime import datetime, timedelta

from sqlalchemy import select

from knowledge_base.delivery.floods import WINDOW
from knowledge_base.delivery.tables import floods, inbox, lanes, outbox, seen
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.engines import LOCK_WAIT_SECONDS
from knowledge_base.storage.tables import exchanges
from knowledge_base.tickets.tables import notes, proposals, tickets

# Telegram repeats an update for a day at most, and may use its number again after a week.
_SEEN_FOR = timedelta(days=3)


def erase_student(transaction: Transaction, student: str) -> None:
    """Their exchanges and tickets go with all that hangs on them, as does whatever is still unsent."""
    for table in (outbox, tickets, exchanges):
        transaction.execute(table.delete().where(table.c.student == student))


def expire_text(transaction: Transaction, before: datetime) -> None:
    """Outcomes, votes and tickets' times stay, so counts do too."""
    old = exchanges.update().where(exchanges.c.at < before, (exchanges.c.question != "") | (exchanges.c.reply != ""))
    transaction.execute(old.values(question="", reply=""))
    old_tickets = select(tickets.c.id).where(tickets.c.opened < before)
    transaction.execute(proposals.delete().where(proposals.c.ticket.in_(old_tickets)))
    for table in (notes, inbox, outbox):
        transaction.execute(table.delete().where(table.c.at < before))


def drop_spent_state(transaction: Transaction, now: datetime) -> None:
    transaction.execute(lanes.delete().where(lanes.c.due < now, lanes.c.counts_until < now))
    transaction.execute(floods.delete().where(floods.c.since < now - 2 * WINDOW))
    transaction.execute(seen.delete().where(seen.c.at < now - _SEEN_FOR))


def scrub_journal(database: Database) -> None:
    """SQLite overwrites deleted rows, but their old pages stay in its write-ahead log until that is emptied."""
    if database.engine.dialect.name == "sqlite":
        with closing(database.engine.connect()) as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 200")  # writers wait while this waits for a long read
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}").close()
