"""Making a backup of one moment, while others go on reading and writing."""

import threading
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import func, select

from knowledge_base.accounts.accounts import accounts
from knowledge_base.backups import files
from knowledge_base.backups.copying import copy_rows, indexed_afterwards
from knowledge_base.backups.counters import counters, set_counters
from knowledge_base.storage import tables
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.migrations import is_behind, version_of
from knowledge_base.storage.schema import metadata
from knowledge_base.tickets.tables import tickets


@dataclass(frozen=True)
class Contents:
    """Enough to tell one base from another."""

    entries: int
    articles: int
    attachments: int
    exchanges: int
    tickets: int
    accounts: int

    @classmethod
    def of(cls, transaction: Transaction) -> Self:
        counted = (tables.entries, tables.articles, tables.attachments, tables.exchanges, tickets, accounts)
        return cls(*(transaction.execute(select(func.count()).select_from(one)).scalar_one() for one in counted))

    def __bool__(self) -> bool:
        return any(vars(self).values())


def back_up(database: Database, path: Path, stop: threading.Event | None = None) -> Contents:
    with files.writing(path, stop) as plain:
        if database.file:
            files.copy_sqlite(database.file, plain, stop)
        with closing(Database.open_file(plain)) as copy, copy.write() as target:
            if not database.file:
                _copy_everything(database, target, stop)
            return Contents.of(target)


def _copy_everything(database: Database, target: Transaction, stop: threading.Event | None) -> None:
    with database.read() as source:
        is_behind(version_of(source), "The database")  # a newer replica may have added what this one would leave out
        target.execute(tables.state.delete())
        with indexed_afterwards(target, metadata.sorted_tables):
            for table in metadata.sorted_tables:
                copy_rows(source, target, table, stop=stop)
        set_counters(target, counters(source))
