"""Connects to SQLite or PostgreSQL, set up so that the rest of the package sees little difference."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError

from knowledge_base.errors import LoketError

LOCK_WAIT_SECONDS = 30
_OLDEST_SQLITE = (3, 35)  # the first with RETURNING

# Either side notices in about 20 seconds that the other's machine has gone, which frees the locks that it held.
_CLIENT = {
    "application_name": "loket",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "tcp_user_timeout": "20000",
}
_SERVER = {
    "lock_timeout": LOCK_WAIT_SECONDS * 1000,
    "tcp_keepalives_idle": 10,
    "tcp_keepalives_interval": 3,
    "tcp_user_timeout": 20000,
}


def engine_for(address: str | URL) -> Engine:
    """Makes the engine for a database URL. No error repeats the URL, which may hold a password."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:  # on PostgreSQL too, since every backup is a SQLite file
        raise LoketError(
            f"Loket needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
            "Use a Python that is built with a newer one, or Loket's container."
        )
    try:
        url = make_url(address)
        if url.drivername in ("postgres", "postgresql", "postgresql+psycopg") and "@" not in (url.host or ""):
            return _postgres(url)
        if url.drivername == "sqlite" and url.database:
            return _sqlite(url, Path(url.database))
    except (ArgumentError, ValueError):
        pass
    raise LoketError(
        "LOKET_DATABASE_URL must look like postgresql://user:password@host/database or sqlite:///path. "
        "In a password, write @ as %40."
    )


def _sqlite(url: URL, file: Path) -> Engine:
    with suppress(OSError):  # SQLite would let everyone read a new file, and explains any other fault itself
        file.touch(mode=0o600, exist_ok=False)
    engine = create_engine(url, hide_parameters=True)
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # the driver's own BEGIN comes too late, and not at all for a migration
    connection.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")
    _use_write_ahead_log(connection)
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Switches to WAL mode, with retries: the switch ignores the busy timeout, and two processes may race to it."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


def _postgres(url: URL) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={**_CLIENT, **url.query})
    try:
        engine = create_engine(url, hide_parameters=True, pool_pre_ping=True, pool_size=10, max_overflow=5)
    except ImportError as error:
        raise LoketError("PostgreSQL needs the postgres extra. In Loket's folder: pip install '.[postgres]'") from error
    event.listen(engine, "connect", _prepare_postgres)
    event.listen(engine, "before_cursor_execute", _without_nul, retval=True, named=True)
    return engine


def _prepare_postgres(connection: DBAPIConnection, _record: object) -> None:
    with closing(connection.cursor()) as cursor:
        cursor.execute("; ".join(f"SET {name} = {value}" for name, value in _SERVER.items()))
    connection.commit()


def _without_nul(statement: str, parameters: Any, **_: object) -> tuple[str, Any]:
    for row in parameters if isinstance(parameters, list | tuple) else [parameters]:
        for name, value in row.items():
            row[name] = fit_for_postgres(value)
    return statement, parameters


def fit_for_postgres(value: object) -> object:
    """Replaces NULs, which anyone can type and SQLite stores, but PostgreSQL refuses."""
    return value.replace("\0", "\N{REPLACEMENT CHARACTER}") if isinstance(value, str) else value
