"""Carries the counters that number rows along with a copy, so that no number is given out twice."""

from collections.abc import Iterable

from sqlalchemy import Integer, Table, column, func, select, table

from knowledge_base.storage.database import Transaction

_sqlite_counters = table("sqlite_sequence", column("name"), column("seq", Integer))


def counters(transaction: Transaction, tables: Iterable[Table]) -> dict[Table, int]:
    """Reads the highest number that each table has given out, which a deleted row may have had."""
    found = {}
    for one in tables:
        if (key := one.autoincrement_column) is not None:
            if transaction.dialect.name == "sqlite":
                last = select(_sqlite_counters.c.seq).where(_sqlite_counters.c.name == one.name)
            else:
                last = select(func.pg_sequence_last_value(func.pg_get_serial_sequence(one.name, key.name)))
            found[one] = max(transaction.scalar(last) or 0, transaction.scalar(select(func.max(key))) or 0)
    return found


def set_counters(transaction: Transaction, numbers: dict[Table, int]) -> None:
    """Makes each table number its next row after the given number."""
    for one, last in numbers.items():
        if not last or (key := one.autoincrement_column) is None:
            continue
        if transaction.dialect.name != "sqlite":
            transaction.execute(select(func.setval(func.pg_get_serial_sequence(one.name, key.name), last)))
        else:
            transaction.execute(_sqlite_counters.delete().where(_sqlite_counters.c.name == one.name))
            transaction.execute(_sqlite_counters.insert().values(name=one.name, seq=last))
