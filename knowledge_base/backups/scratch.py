"""Provides the unpacked SQLite database that a backup or a restore works on.

Its file is deleted as soon as it is open, so the system frees it however the process ends, even by `kill -9`.
"""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import URL, StaticPool, create_engine

from knowledge_base.storage.database import Database

UNFINISHED = ".loket-unfinished-"  # how the name of a temporary folder starts

_ABANDONED_SECONDS = 3600
_PAGES_A_STEP = 4096
# Two bytes of SQLite's header say whether it keeps a write-ahead log, which a file with no name cannot.
_LOG_FLAGS_AT, _NO_LOG = 18, b"\1\1"


@dataclass(frozen=True)
class Scratch:
    """An empty database with no name, open both as bytes and through SQLite."""

    file: BinaryIO
    database: Database
    _connection: sqlite3.Connection
    _filler: sqlite3.Connection  # a second one, since it would remember the header as it was copied

    def fill_from_sqlite(self, source: Path, between_steps: Callable[[], None]) -> None:
        """Copies a live database as it stands at one moment. `between_steps` may raise to abandon the copy."""
        with closing(sqlite3.connect(source)) as live:
            # All steps share one read, which holds up no writer. Without it, each write would start the copy afresh.
            live.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            live.backup(self._filler, pages=_PAGES_A_STEP, progress=lambda *_: between_steps())
        self._do_without_a_log()

    def fill_from_file(self, source: BufferedIOBase) -> None:
        """Copies in the bytes of an unpacked backup."""
        shutil.copyfileobj(source, self.file)
        if self.file.tell():
            self._do_without_a_log()

    def check(self) -> None:
        """Raises `sqlite3.DatabaseError` if SQLite finds the database damaged."""
        if self._connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the database is malformed")

    def _do_without_a_log(self) -> None:
        self.file.seek(_LOG_FLAGS_AT)
        self.file.write(_NO_LOG)
        self.file.flush()


@contextmanager
def scratch_in(folder: Path) -> Iterator[Scratch]:
    """Opens a scratch database on a folder's disk, making the folder if need be."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    drop_unfinished(folder)
    with ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=folder)), "loket.db")
        file = stack.enter_context(path.open("w+b"))
        connection, filler = (stack.enter_context(closing(_connect(path))) for _ in range(2))
        shutil.rmtree(path.parent, ignore_errors=True)  # Windows cannot, and deletes it at the end
        url = URL.create("sqlite", database=str(path))
        engine = create_engine(url, creator=lambda: connection, poolclass=StaticPool, hide_parameters=True)
        yield Scratch(file, stack.enter_context(closing(Database(engine))), connection, filler)


def drop_unfinished(folder: Path) -> None:
    """Deletes the half-packed files of killed backups, and the databases that the first release left unpacked."""
    for unfinished in folder.glob(f"{UNFINISHED}*"):
        with suppress(OSError):
            written = max(path.stat().st_mtime for path in (unfinished, *unfinished.iterdir()))
            if time.time() - written > _ABANDONED_SECONDS:
                shutil.rmtree(unfinished)


def _connect(path: Path) -> sqlite3.Connection:
    """Opens the database with no journal, which would be a named file. After any fault it is thrown away whole."""
    connection = sqlite3.connect(path, isolation_level=None)
    connection.executescript(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
    )
    return connection
