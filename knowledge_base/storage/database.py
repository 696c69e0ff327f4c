"""Opens the database, and provides the transactions that everything else in this package runs in."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import URL, Connection, Engine, exc

from knowledge_base.cleaning import one_line
from knowledge_base.errors import CHECK_THE_DISK, LoketError
from knowledge_base.storage.engines import engine_for
from knowledge_base.storage.migrations import is_behind, migrate, version_of

logger = logging.getLogger(__name__)

# Other packages hold one only to hand it back, so that several writes commit together.
Transaction = Connection

_LOCK = int.from_bytes(b"loket")  # PostgreSQL's advisory locks are named by number

_RESTORE = "Stop Loket, move the file away with its -wal and -shm files, and run `loket restore`."
# By how SQLite's name for an error, or PostgreSQL's code, starts.
_ADVICE = {
    "SQLITE_FULL": CHECK_THE_DISK,
    "SQLITE_IOERR": CHECK_THE_DISK,
    "SQLITE_CANTOPEN": CHECK_THE_DISK,
    "53100": CHECK_THE_DISK,
    "SQLITE_CORRUPT": _RESTORE,
    "SQLITE_NOTADB": _RESTORE,
}


class DatabaseUnavailable(LoketError):
    """Raised when the database is locked, full, damaged or out of reach.

    The transaction took effect whole or not at all.
    """


@dataclass(frozen=True)
class Database:
    """SQLite or PostgreSQL, with the same three kinds of transaction on both."""

    engine: Engine

    @classmethod
    def open_file(cls, path: Path, back_up: "Callable[[Database], Path] | None" = None) -> Self:
        """Opens a SQLite file, as `open` does a URL."""
        return cls.open(URL.create("sqlite", database=str(path)), back_up)

    @classmethod
    def open(cls, url: str | URL, back_up: "Callable[[Database], Path] | None" = None) -> Self:
        """Connects, and brings the tables up to date. `back_up` is called before existing tables are changed."""
        database = cls(engine_for(url))
        try:
            database._upgrade(back_up)
        except BaseException as error:
            database.close()
            if isinstance(error, exc.ProgrammingError):
                advice = "Loket needs a database of its own, which its user owns."
                raise LoketError(f"Cannot set up the database {database.name}: {_cause(error)}. {advice}") from error
            raise
        return database

    @property
    def file(self) -> Path | None:
        """The SQLite file, or None on PostgreSQL."""
        return Path(self.engine.url.database or "") if self.engine.dialect.name == "sqlite" else None

    @property
    def name(self) -> str:
        """What to call it in a message. This never holds the password."""
        url = self.engine.url
        return str(self.file or f"{url.database or url.username} on PostgreSQL at {url.host or 'this machine'}")

    def read(self) -> AbstractContextManager[Transaction]:
        """Opens a transaction for reading, which sees one moment throughout and holds up no writer."""
        return self._transaction("BEGIN", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", writes=False)

    def write(self) -> AbstractContextManager[Transaction]:
        """Opens a transaction for writing. It takes SQLite's lock at the start, since a wait half-way fails at once."""
        return self._transaction("BEGIN IMMEDIATE", f"SELECT pg_advisory_xact_lock_shared({_LOCK})", writes=True)

    def write_alone(self) -> AbstractContextManager[Transaction]:
        """Waits for every other writer, and keeps them all waiting. Readers go on."""
        return self._transaction("BEGIN IMMEDIATE", f"SELECT pg_advisory_xact_lock({_LOCK})", writes=True)

    def close(self) -> None:
        self.engine.dispose()

    def _upgrade(self, back_up: "Callable[[Database], Path] | None") -> None:
        """Migrates the database. Of several processes that start together, one does so and the others wait."""
        with self.read() as transaction:
            if not is_behind(version_of(transaction), "The database"):
                return
        with self.write_alone() as transaction:
            if not is_behind(version := version_of(transaction), "The database"):
                return
            kept = f" A backup from before is in {back_up(self)}." if version and back_up else ""
            migrate(transaction)
        if version:
            logger.warning("Upgraded the database from format %s.%s", version, kept)

    @contextmanager
    def _transaction(self, on_sqlite: str, on_postgres: str, *, writes: bool) -> Iterator[Transaction]:
        try:
            with self.engine.begin() as transaction:
                transaction.info["writes"] = writes
                transaction.exec_driver_sql(on_sqlite if self.engine.dialect.name == "sqlite" else on_postgres)
                yield transaction
        except (exc.DataError, exc.IntegrityError, exc.ProgrammingError):
            raise
        except exc.DBAPIError as error:
            code = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None) or ""
            advice = [text for start, text in _ADVICE.items() if code.startswith(start)]
            fault = f"The database {self.name} cannot be used: {_cause(error)}."
            raise DatabaseUnavailable(" ".join([fault, *advice])) from error
        except exc.TimeoutError as error:
            raise DatabaseUnavailable(f"Every connection to the database {self.name} is busy.") from error


def is_writing(transaction: Transaction) -> bool:
    """Whether this transaction may lock rows: a reader would fail on one that changed after its moment."""
    return bool(transaction.info["writes"])


def _cause(error: exc.DBAPIError) -> str:
    """Gives the error's first line. PostgreSQL's further lines may quote a student's words."""
    return one_line(str(error.orig).partition("\n")[0]).rstrip(".")
