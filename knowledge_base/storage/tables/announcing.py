"""The tables of staff's announcements, and of the rushes of questions that may call for one."""

from sqlalchemy import JSON, Boolean, Column, Integer, Table, Text

from knowledge_base.storage.tables.columns import Moment, metadata

announcements = Table(
    "announcements",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("text", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("written", Moment, nullable=False),
    Column("ends", Moment, nullable=False, index=True),
    Column("greets", Boolean, nullable=False),
    Column("reach", JSON, nullable=False),
    sqlite_autoincrement=True,  # the chat log names them by id
)

rushes = Table(
    "rushes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("latest", Moment, nullable=False),
    Column("exchanges", JSON, nullable=False),  # only ids, so that erasure and expiry need reach only the chat log
    Column("is_settled", Boolean, nullable=False),
    sqlite_autoincrement=True,  # a link in the staff group names them by id
)
