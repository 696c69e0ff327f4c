"""The tables of the inbox, the outbox and the running state that processes share."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, Table, Text, false

from knowledge_base.storage.tables.columns import Moment, Serial, metadata

# A lane is a queue whose rows are dealt with strictly in turn: a chat, as a rule. A row is deleted once dealt with.
inbox = Table(
    "inbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("channel", Text, nullable=False),
    Column("lane", Text, nullable=False),
    Column("content", JSON, nullable=False),
    Column("due", Moment, nullable=False),
    Index(None, "lane", "id"),
    sqlite_autoincrement=True,
)

# The keys of recent updates, so that one which is delivered twice is acted on once.
seen = Table("seen", metadata, Column("key", Text, primary_key=True), Column("at", Moment, nullable=False, index=True))

outbox = Table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("channel", Text, nullable=False),
    Column("lane", Text, nullable=False),
    Column("topic", BigInteger),
    Column("content", JSON, nullable=False),  # a `messages.Message`
    Column("pieces_sent", Integer, nullable=False),
    Column("student", Text),
    Column("ticket", BigInteger),
    Column("attempts", Integer, nullable=False),
    Column("is_held", Boolean, nullable=False, server_default=false()),  # until the student writes again
    Column("released", Moment),
    Index(None, "lane", "id"),
    sqlite_autoincrement=True,
)

lanes = Table(
    "lanes",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("lane", Text, primary_key=True),
    Column("due", Moment, nullable=False),  # nothing leaves by this lane before then
    Column("counts_until", Moment, nullable=False),  # its last send counts towards the overall rate until then
)

# When each WhatsApp chat last wrote. See `delivery.windows`.
windows = Table(
    "windows", metadata, Column("chat", Text, primary_key=True), Column("written", Moment), Column("announced", Moment)
)

receipts = Table(
    "receipts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("at", Moment, nullable=False, index=True),
    Column("is_template", Boolean, nullable=False),
    Column("fate", Text, nullable=False),
    Column("is_billable", Boolean, nullable=False),
)

ticket_receipts = Table(
    "ticket_receipts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("student", Text, index=True),
    Column("ticket", BigInteger, nullable=False),
    Column("reply", JSON),  # an `outbox.Queued`, until it is delivered
    info={"backed_up": False},
)

# How many messages each sender has written in the current minute.
floods = Table(
    "floods",
    metadata,
    Column("student", Text, primary_key=True),
    Column("since", Moment, nullable=False),
    Column("messages", Integer, nullable=False),
    Column("warned", Boolean, nullable=False),
    Column("let_through", JSON, nullable=False),
)

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, nullable=False),
    Column("until", Moment, nullable=False),
)

switches = Table("switches", metadata, Column("name", Text, primary_key=True), Column("value", JSON, nullable=False))
