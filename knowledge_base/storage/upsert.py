"""Inserts rows that two processes may insert at the same moment, on either database."""

from collections.abc import Mapping

from sqlalchemy import Table
from sqlalchemy.dialects import postgresql, sqlite

from knowledge_base.storage.database import Transaction


def insert_new(transaction: Transaction, table: Table, row: Mapping[str, object]) -> bool:
    """Inserts a row, and returns False if one with that key is there already."""
    insert = _insert(transaction, table).on_conflict_do_nothing().returning(*table.primary_key)
    return transaction.execute(insert, dict(row)).first() is not None


def upsert(transaction: Transaction, table: Table, row: Mapping[str, object]) -> None:
    """Inserts a row, or updates these columns of the one that has its key."""
    changes = {name: value for name, value in row.items() if name not in table.primary_key.columns}
    insert = _insert(transaction, table).on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
    transaction.execute(insert, dict(row))


def _insert(transaction: Transaction, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if transaction.dialect.name == "sqlite" else postgresql.insert(table)
