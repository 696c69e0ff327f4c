"""Records erasures, so that a restore leaves out what students have erased since the backup.

It names no student, not even by pseudonym. It names their first exchange and their first ticket, as in
"exchanges/17/2027-01-04T02:03:04.567890+00:00". Only a backup that still has such a row can tell whose it was.
"""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Table, exists, func, select

from knowledge_base.chats.counts import slot_of
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import counts, erasures, exchanges, set_aside, tickets
from knowledge_base.storage.upsert import insert_new

# The tables whose rows are named, and when each row was made. The time tells apart two databases' rows with one id.
_MADE = {exchanges: exchanges.c.at, tickets: tickets.c.opened}


def first_rows(transaction: Transaction, student: str | None = None) -> dict[str, str]:
    """Maps the names of one student's first rows, or of every student's, to the student's pseudonym."""
    removed = select(set_aside) if student is None else select(set_aside).where(set_aside.c.student == student)
    found = {row.row: row.student for row in transaction.execute(removed)}
    for table in _MADE:
        found |= {_name(table, id, made): owner for id, made, owner in _first_in(transaction, table, student)}
    return found


def keep_track(transaction: Transaction, before: dict[str, str]) -> None:
    """Remembers those of the first rows from `before` a restore that it removed, since undoing it brings them back."""
    if removed := before.keys() - first_rows(transaction).keys():
        transaction.execute(set_aside.insert(), [{"row": row, "student": before[row]} for row in removed])


def record(transaction: Transaction, rows: Iterable[str]) -> None:
    """Records that these rows were erased. One that is recorded already stays as it is."""
    for row in rows:
        insert_new(transaction, erasures, {"row": row})


def recorded(transaction: Transaction) -> set[str]:
    """Gives the names of all the rows that are recorded as erased."""
    return set(transaction.scalars(select(erasures.c.row)))


def unrecorded(backup: Transaction, live: Transaction) -> set[str]:
    """Finds the backup's first exchanges that the first release erased. It kept no record, but their counts remain."""
    gone = select(counts.c.exchange, counts.c.slot).where(~exists().where(exchanges.c.id == counts.c.exchange))
    counted = {(id, slot) for id, slot in live.execute(gone)}
    firsts = _first_in(backup, exchanges, None) if counted else ()
    return {_name(exchanges, id, made) for id, made, _ in firsts if (id, slot_of(made)) in counted}


def count(transaction: Transaction) -> int:
    """Counts the recorded rows, which grow in number with each erasure."""
    return transaction.execute(select(func.count()).select_from(erasures)).scalar_one()


def _first_in(transaction: Transaction, table: Table, student: str | None) -> list[tuple[int, datetime, str]]:
    firsts = select(func.min(table.c.id)).group_by(table.c.student)
    if student is not None:
        firsts = firsts.where(table.c.student == student)
    query = select(table.c.id, _MADE[table], table.c.student).where(table.c.id.in_(firsts))
    return [(id, made, owner) for id, made, owner in transaction.execute(query)]


def _name(table: Table, id: int, made: datetime) -> str:
    return f"{table.name}/{id}/{made.isoformat()}"
