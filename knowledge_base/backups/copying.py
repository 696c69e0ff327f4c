"""Copies rows between databases, each of which may be SQLite or PostgreSQL.

Rows travel as SQLite stores them, with times, dates and JSON as text, which PostgreSQL reads too. Turning them into
Python's values and back would take most of the time.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Date,
    DateTime,
    LargeBinary,
    Table,
    Text,
    cast,
    exc,
    func,
    select,
    type_coerce,
)
from sqlalchemy.types import NullType

from knowledge_base.backups.files import check_stop
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.engines import fit_for_postgres
from knowledge_base.storage.tables import Moment

Batches = Iterator[Sequence[Sequence[Any]]]

_ROWS_AT_ONCE = 1_000
_FILES_AT_ONCE = 4  # each may be many megabytes


def copy_rows(
    source: Transaction,
    target: Transaction,
    copied: Table,
    *,
    renumbered: bool = False,
    stop: threading.Event | None = None,
) -> None:
    """Adds all of a table's rows to the target. With `renumbered`, the target gives them new ids."""
    columns = [one for one in copied.columns if not (renumbered and one.primary_key)]
    size = _FILES_AT_ONCE if any(isinstance(one.type, LargeBinary) for one in columns) else _ROWS_AT_ONCE
    stored = [type_coerce(one if source.dialect.name == "sqlite" else _as_in_sqlite(one), NullType) for one in columns]
    query = select(*stored).order_by(*copied.primary_key).execution_options(yield_per=size)
    quote = target.dialect.identifier_preparer.quote
    into = f"{quote(copied.name)} ({', '.join(quote(one.name) for one in columns)})"
    write = _write_to_sqlite if target.dialect.name == "sqlite" else _write_to_postgres
    with source.execute(query) as result:
        write(target, into, _until(stop, result.partitions(size)))


@contextmanager
def indexed_afterwards(target: Transaction) -> Iterator[None]:
    """Rebuilds SQLite's indexes at the end, which is quicker. On PostgreSQL, dropping one would hold up readers."""
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
    indexes = target.exec_driver_sql(query).all() if target.dialect.name == "sqlite" else []
    for name, _ in indexes:
        target.exec_driver_sql(f"DROP INDEX {target.dialect.identifier_preparer.quote(name)}")
    yield
    for _, creation in indexes:
        target.exec_driver_sql(creation)


def _until(stop: threading.Event | None, batches: Batches) -> Batches:
    for batch in batches:
        check_stop(stop)
        yield batch


def _as_in_sqlite(one: Column[Any]) -> ColumnElement[Any]:
    match one.type:
        case Moment() | DateTime():
            return func.to_char(one, "YYYY-MM-DD HH24:MI:SS.US")
        case Date():
            return func.to_char(one, "YYYY-MM-DD")
        case JSON():
            return cast(one, Text)
    return one


def _write_to_sqlite(target: Transaction, into: str, batches: Batches) -> None:
    for rows in batches:
        target.exec_driver_sql(f"INSERT INTO {into} VALUES ({', '.join('?' * len(rows[0]))})", list(map(tuple, rows)))


def _write_to_postgres(target: Transaction, into: str, batches: Batches) -> None:
    """Writes rows with COPY. That bypasses SQLAlchemy, so NULs are replaced and errors are wrapped here."""
    driver_error = target.dialect.loaded_dbapi.Error
    try:
        with closing(target.connection.cursor()) as cursor, cursor.copy(f"COPY {into} FROM STDIN") as copy:
            for row in chain.from_iterable(batches):
                copy.write_row(list(map(fit_for_postgres, row)))
    except driver_error as error:
        raise exc.DBAPIError.instance(None, None, error, driver_error, dialect=target.dialect) from error
