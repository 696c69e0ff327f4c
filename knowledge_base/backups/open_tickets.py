"""Carries tickets through a restore, so that no waiting student is dropped and no closed ticket opens again.

Rows are copied by the tables' metadata, so a new column, or a new table that refers to tickets, needs no change here.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Table, select

from knowledge_base.chats.chat_log import base_secret, pseudonym
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import metadata, notes, tickets

Row = dict[str, Any]

# Each table whose rows belong to a ticket, and the column that says to which. Tickets come first.
_PARTS: dict[Table, Column[Any]] = {tickets: tickets.c.id} | {
    table: key.parent for table in metadata.sorted_tables for key in table.foreign_keys if key.references(tickets)
}


@dataclass(frozen=True)
class WholeTicket:
    """A ticket's row, with its notes, its proposals and whatever else belongs to it."""

    rows: Mapping[Table, list[Row]]
    keeps_number: bool = True

    @property
    def row(self) -> Row:
        return self.rows[tickets][0]

    @property
    def last_activity(self) -> datetime:
        moments: list[datetime] = [self.row["closed"] or self.row["opened"], *(note["at"] for note in self.rows[notes])]
        return max(moments)


def set_apart(backup: Transaction, live: Transaction) -> list[WholeTicket]:
    """Reads the tickets to put back after a restore, and deletes from the backup those that they replace."""
    kept = []
    for id in sorted({*_open_ids(backup), *_open_ids(live)}):
        if (ours := _read(live, tickets.c.id == id)) is None:
            continue
        same_ticket = (tickets.c.id == id) | (tickets.c.address == ours.row["address"])
        if older := _read(backup, same_ticket & (tickets.c.opened == ours.row["opened"])):
            if ours.last_activity < older.last_activity:  # the database is a stale copy, and the backup is newer
                continue
            _delete(backup, older)
        elif ours.row["closed"]:
            continue
        # Two databases can give one number to two students. Neither keeps it, or a reply could reach the wrong one.
        other = _read(backup, tickets.c.id == id)
        if other and not other.row["closed"]:
            _delete(backup, other)
            kept.append(replace(other, keeps_number=False))
        kept.append(replace(_with_secret(ours, base_secret(live), base_secret(backup)), keeps_number=other is None))
    return kept


def put_back(transaction: Transaction, kept: Iterable[WholeTicket]) -> list[tuple[int, int]]:
    """Stores the tickets again, and returns each open one's old and new number. Set the tables' counters first."""
    numbers = []
    for ticket in kept:
        row = _without_lost_links(transaction, tickets, ticket.row)
        number = _insert(transaction, tickets, row, keep_id=ticket.keeps_number)
        for table, column in _PARTS.items():
            for part in ticket.rows[table] if table is not tickets else ():
                _insert(transaction, table, _without_lost_links(transaction, table, part | {column.name: number}))
        if not row["closed"]:
            numbers.append((row["id"], number))
    return numbers


def _open_ids(transaction: Transaction) -> Iterable[int]:
    return transaction.scalars(select(tickets.c.id).where(tickets.c.closed.is_(None))).all()


def _read(transaction: Transaction, condition: ColumnElement[bool]) -> WholeTicket | None:
    if (id := transaction.scalar(select(tickets.c.id).where(condition))) is None:
        return None
    queries = {table: select(table).where(key == id).order_by(*table.primary_key) for table, key in _PARTS.items()}
    return WholeTicket({table: list(map(dict, transaction.execute(one).mappings())) for table, one in queries.items()})


def _delete(transaction: Transaction, ticket: WholeTicket) -> None:
    transaction.execute(tickets.delete().where(tickets.c.id == ticket.row["id"]))


def _with_secret(ticket: WholeTicket, old: bytes, new: bytes) -> WholeTicket:
    """Gives the student the pseudonym that they have in the restored base, so that their messages find the ticket."""
    user = ticket.row["channel"], ticket.row["address"]  # a private chat's id is its user's
    if ticket.row["student"] != pseudonym(old, *user):
        return ticket
    return replace(ticket, rows={**ticket.rows, tickets: [ticket.row | {"student": pseudonym(new, *user)}]})


def _without_lost_links(transaction: Transaction, table: Table, row: Row) -> Row:
    """Empties each reference to a row that the restore removed, or replaced with another student's."""
    lost: Row = {}
    for key in table.foreign_keys:
        query = select(key.column.table).where(key.column == row[key.parent.name])
        found = transaction.execute(query).mappings().first()
        if not found or ("student" in row and found.get("student", row["student"]) != row["student"]):
            lost[key.parent.name] = None
    return row | lost


def _insert(transaction: Transaction, table: Table, row: Row, *, keep_id: bool = True) -> int:
    """Keeps the row's id if it is free, since buttons in the staff group name it. Returns the id that it has."""
    key = table.autoincrement_column
    if key is not None and (not keep_id or transaction.scalar(select(key).where(key == row[key.name]))):
        row = {name: value for name, value in row.items() if name != key.name}
    id: int = transaction.execute(table.insert().returning(*table.primary_key), row).scalar_one()
    return id
