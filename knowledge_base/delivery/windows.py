"""Records when each chat last wrote, for a channel that lets the bot write freely only for a day after that."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select

from knowledge_base.storage.database import Transaction, is_writing
from knowledge_base.storage.tables import windows
from knowledge_base.storage.upsert import insert_new, upsert

LASTS = timedelta(hours=24)
_MARGIN = timedelta(minutes=1)  # a message spends a while on its way


@dataclass(frozen=True)
class Window:
    """The time in which a chat may be written to."""

    chat: str  # a pseudonym
    written: datetime | None = None  # when the student last wrote
    announced: datetime | None = None  # when they were told, since then, that a reply is waiting

    def is_open(self, now: datetime) -> bool:
        return self.written is not None and now < self.written + LASTS - _MARGIN

    def needs_notification(self, now: datetime) -> bool:
        """Whether the student has yet to be told, within the last day, that a reply is waiting."""
        return self.announced is None or now > self.announced + LASTS


def window_of(transaction: Transaction, chat: str) -> Window:
    """Gives a chat's window. A writing transaction locks it, so that no message is held just as the window opens."""
    query = select(windows).where(windows.c.chat == chat)
    if is_writing(transaction):
        insert_new(transaction, windows, {"chat": chat})
        query = query.with_for_update()
    row = transaction.execute(query).mappings().first()
    return Window(**row) if row else Window(chat)


def keep(transaction: Transaction, window: Window) -> None:
    """Stores a chat's window."""
    upsert(transaction, windows, vars(window))


def drop_spent(transaction: Transaction, now: datetime) -> None:
    """Deletes the windows in which nothing has happened for a day."""
    lapsed = (moment.is_(None) | (moment < now - LASTS) for moment in (windows.c.written, windows.c.announced))
    transaction.execute(windows.delete().where(*lapsed))
