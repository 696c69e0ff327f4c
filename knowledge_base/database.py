"""Opening the database, and the transactions that everything else in this package runs in."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import ArgumentError, DatabaseError, DataError, IntegrityError, ProgrammingError

from knowledge_base.errors import LoketError
from knowledge_base.migrations import upgrade

# Other packages hold one only to hand it back, so that several writes commit together.
Transaction = Connection

LOCK_WAIT_SECONDS = 30


class DatabaseUnavailable(LoketError):
    """The database is locked, full, damaged or out of reach. The transaction changed nothing."""


@dataclass(frozen=True)
class Database:
    engine: Engine

    @classmethod
    def open_file(cls, path: Path) -> Self:
        return cls.open(URL.create("sqlite", database=str(path)))

    @classmethod
    def open(cls, url: str | URL) -> Self:
        """Connects, and brings the tables up to date."""
        try:
            engine = create_engine(url, hide_parameters=True)
        except (ArgumentError, ImportError, ValueError) as error:
            raise LoketError(f"LOKET_DATABASE_URL cannot be used: {error}") from error
        if engine.dialect.name == "sqlite":
            event.listen(engine, "connect", _prepare_sqlite)
        database = cls(engine)
        try:
            upgrade(database)
        except BaseException:
            database.close()
            raise
        return database

    def read(self) -> AbstractContextManager[Transaction]:
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Transaction]:
        """All or nothing. SQLite's lock is taken at the start, since waiting for it half-way would fail at once."""
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, sqlite_begin: str) -> Iterator[Transaction]:
        try:
            with self.engine.begin() as transaction:
                if self.engine.dialect.name == "sqlite":
                    transaction.exec_driver_sql(sqlite_begin)
                yield transaction
        except (DataError, IntegrityError, ProgrammingError):
            raise
        except DatabaseError as error:
            cause = " ".join(str(error.orig).split())
            raise DatabaseUnavailable(f"The database {self.engine.url.database} cannot be used: {cause}.") from error


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # the driver's own BEGIN comes too late, and not at all for a migration
    connection.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
