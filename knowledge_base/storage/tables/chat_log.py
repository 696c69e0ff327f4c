"""The tables of the chat log, and of what is counted, voted, graded and erased from it."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from knowledge_base.storage.tables.columns import Moment, Serial, metadata

exchanges = Table(
    "exchanges",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Moment, nullable=False, index=True),
    Column("channel", Text, nullable=False),
    Column("student", Text, nullable=False),
    Column("group_chat", Text, nullable=False, server_default=""),
    Column("question", Text, nullable=False),
    Column("reply", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("entry", Text),
    Column("category", Text),
    Column("confidence", Float, nullable=False),
    Column("choices", JSON, nullable=False),
    Column("articles", JSON, nullable=False),
    Column("evidence", JSON, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("ms", Float, nullable=False),
    Index(None, "student", "id"),
    Index(None, "entry", "outcome", "revision", "student"),
    sqlite_autoincrement=True,  # an erased exchange's id must never pass to another student's
)

originals = Table(
    "originals",
    metadata,
    Column("exchange", ForeignKey("exchanges.id", ondelete="CASCADE"), primary_key=True),
    Column("at", Moment, nullable=False),
    Column("encrypted", LargeBinary, nullable=False),
    info={"backed_up": False},
)

feedback = Table(
    "feedback",
    metadata,
    Column("exchange", ForeignKey("exchanges.id", ondelete="CASCADE"), primary_key=True),
    Column("helpful", Boolean),
    Column("chosen", Text),
    Column("none_fit", Boolean),
)

# One row for each exchange, with no words and no pseudonym, which reports add up. See `chats.counts`.
counts = Table(
    "counts",
    metadata,
    Column("exchange", Serial, primary_key=True, autoincrement=False),
    Column("slot", Integer, nullable=False),  # quarters of an hour since 1970
    Column("kind", Text, nullable=False),
    Column("entry", Text),  # the one that was sent
    Column("ms", Integer, nullable=False),
    Column("simulated", Boolean, nullable=False),
    Column("lot", Double),  # its random place in the order of grading
    Column("missed", Boolean, nullable=False),
    Column("review", BigInteger),  # the revision by which an editor dealt with it; 0 if that changed nothing
    Column("channel", Text, nullable=False, server_default="unknown"),  # as for one erased before channels were counted
    Index(None, "slot", "kind", "simulated", "channel", "ms", "entry"),
    Index(None, "lot", "slot"),
)

grades = Table(
    "grades",
    metadata,
    Column("exchange", Serial, primary_key=True, autoincrement=False),
    Column("at", Moment, nullable=False),
    Column("grader", Text, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("entry", Text),
    Column("category", Text),
    Column("question", Text, nullable=False),
    Column("slot", Integer, nullable=False, index=True),
    Column("lot", Double, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("predicted_entry", Text),
    Column("predicted_category", Text),
    Column("frame_first", Integer, nullable=False),
    Column("frame_end", Integer, nullable=False),
    Column("frame_last_exchange", BigInteger, nullable=False),
)

# Each names the first exchange or ticket of a student who erased their history, and nothing about the student.
erasures = Table("erasures", metadata, Column("row", Text, primary_key=True))

# The same names for rows that a restore removed and that undoing it would bring back, so that erasing reaches them too.
set_aside = Table(
    "set_aside",
    metadata,
    Column("row", Text, primary_key=True),
    Column("student", Text, nullable=False, index=True),
)
