"""Makes a backup of one moment, while others go on reading and writing."""

import threading
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

from sqlalchemy import MetaData, Table, func, inspect, select

from knowledge_base.backups import files
from knowledge_base.backups.copying import copy_rows, indexed_afterwards
from knowledge_base.backups.counters import counters, set_counters
from knowledge_base.storage import tables
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.migrations import is_behind, migrate, version_of
from knowledge_base.storage.tables import metadata


@dataclass(frozen=True)
class RowCounts:
    """How many rows the main tables have, which is enough to tell one database from another."""

    entries: int
    articles: int
    attachments: int
    exchanges: int
    tickets: int
    accounts: int

    @classmethod
    def of(cls, transaction: Transaction) -> Self:
        """Counts the rows of the table that each field names."""
        counted = (metadata.tables[field.name] for field in fields(cls))
        return cls(*(transaction.execute(select(func.count()).select_from(one)).scalar_one() for one in counted))

    def __bool__(self) -> bool:
        return any(vars(self).values())


def back_up(database: Database, path: Path, stop: threading.Event | None = None) -> RowCounts:
    """Writes a backup in the format that the database has, which may be an earlier release's."""
    with files.writing(path, stop) as scratch:
        if database.file:
            scratch.fill_from_sqlite(database.file, lambda: files.check_stop(stop))
        with scratch.database.write() as target:
            if not database.file:
                _copy_from_postgres(database, target, stop)
            for name in inspect(target).get_table_names():
                if name in metadata.tables and not is_backed_up(metadata.tables[name]):
                    target.execute(metadata.tables[name].delete())
            return RowCounts.of(target)


def is_backed_up(table: Table) -> bool:
    """Whether backups hold a table. One of short-lived secrets opts out with `info={"backed_up": False}`."""
    return bool(table.info.get("backed_up", True))


def _copy_from_postgres(database: Database, target: Transaction, stop: threading.Event | None) -> None:
    with database.read() as source:
        version = version_of(source)
        is_behind(version, "The database")  # refuses one that a newer replica has migrated meanwhile
        migrate(target, version or "head")
        (found := MetaData()).reflect(target, only=lambda name, _: name != "alembic_version")
        target.execute(tables.state.delete())
        with indexed_afterwards(target):
            for table in found.sorted_tables:
                copy_rows(source, target, table, stop=stop)
        set_counters(target, counters(source, found.sorted_tables))
