"""Inserts rows that two processes may insert at the same moment, on either database.

Each statement is made once, since that takes several times as long as running it.
"""

from collections.abc import Mapping
from functools import cache

from sqlalchemy import Executable, Table
from sqlalchemy.dialects import postgresql, sqlite

from knowledge_base.storage.database import Transaction


def insert_new(transaction: Transaction, table: Table, row: Mapping[str, object]) -> bool:
    """Inserts a row, and returns False if one with that key is there already."""
    return transaction.execute(_unless_there(transaction.dialect.name, table), dict(row)).first() is not None


def upsert(transaction: Transaction, table: Table, row: Mapping[str, object]) -> None:
    """Inserts a row, or updates these columns of the one that has its key."""
    transaction.execute(_or_update(transaction.dialect.name, table, tuple(row)), dict(row))


@cache
def _unless_there(dialect: str, table: Table) -> Executable:
    return _insert(dialect, table).on_conflict_do_nothing().returning(*table.primary_key)


@cache
def _or_update(dialect: str, table: Table, columns: tuple[str, ...]) -> Executable:
    insert = _insert(dialect, table)
    changes = {name: insert.excluded[name] for name in columns if name not in table.primary_key.columns}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def _insert(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
