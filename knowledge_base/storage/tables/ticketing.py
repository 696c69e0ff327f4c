"""The tables of tickets and proposals."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text, false

from knowledge_base.storage.tables.columns import Moment, metadata

tickets = Table(
    "tickets",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("student", Text, nullable=False, index=True),
    Column("channel", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("exchange", ForeignKey("exchanges.id", ondelete="SET NULL"), index=True),
    Column("opened", Moment, nullable=False),
    Column("due", Moment),
    Column("remind", Moment),
    Column("answered", Moment),
    Column("closed", Moment, index=True),
    Column("owner", Text),
    Column("owner_name", Text),
    Column("unit", Text),
    Column("routing", Text, nullable=False, server_default=""),
    sqlite_autoincrement=True,  # staff reply by number, so an erased ticket's must never pass to another
)

notes = Table(
    "ticket_notes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("ticket", ForeignKey("tickets.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("at", Moment, nullable=False),
    Column("from_staff", Boolean, nullable=False),
    Column("author", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("file_kind", Text),
    Column("file_id", Text),
    Column("undelivered", Text),
    sqlite_autoincrement=True,
)

proposals = Table(
    "proposals",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("ticket", ForeignKey("tickets.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("at", Moment, nullable=False),
    Column("author", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("entry", Text),
    Column("is_decided", Boolean, nullable=False, server_default=false()),
    Column("revision", Integer),  # of the change that last published it, or undid that
    sqlite_autoincrement=True,
)
