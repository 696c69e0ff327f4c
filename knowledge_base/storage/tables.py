"""The tables of the base and of the chat log. A test holds them equal to what the migrations build."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Date,
    DateTime,
    Dialect,
    Enum,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from knowledge_base.records import Status

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)

Serial = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers rows only in a column of exactly this type


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as UTC, since SQLite keeps no time zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _published() -> list[Column[Any]]:
    status = Enum(Status, native_enum=False, length=16, values_callable=lambda kind: [item.value for item in kind])
    return [
        Column("number", Integer, primary_key=True),  # keeps the order in which they were added
        Column("id", Text, nullable=False, unique=True),
        Column("status", status, nullable=False),
        Column("valid_from", Date),
        Column("valid_until", Date),
    ]


# One row. Every process watches its revision, which each edit raises.
state = Table(
    "state",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("secret", Text, nullable=False),
)

categories = Table("categories", metadata, Column("id", Text, primary_key=True))

attachments = Table(
    "attachments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("media_type", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

entries = Table(
    "entries",
    metadata,
    *_published(),
    Column("category", ForeignKey("categories.id")),
    Column("answer", Text, nullable=False),
    Column("next_answer", Text, nullable=False),
    Column("next_answer_from", Date),
    Column("follow_ups", JSON, nullable=False),
    Column("attachment", ForeignKey("attachments.id")),
    Column("origin", Text, nullable=False),
)

phrasings = Table(
    "phrasings",
    metadata,
    Column("entry", ForeignKey("entries.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("text", Text, nullable=False),
)

synonyms = Table(
    "synonyms",
    metadata,
    Column("id", Text, primary_key=True),
    Column("terms", JSON, nullable=False),
)

out_of_scope = Table(
    "out_of_scope",
    metadata,
    Column("id", Text, primary_key=True),
    Column("questions", JSON, nullable=False),
)

articles = Table(
    "articles",
    metadata,
    *_published(),
    Column("category", Text),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("published", Date),
    Column("summary", Text, nullable=False),
)

preferences = Table(
    "preferences",
    metadata,
    Column("id", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    Column("revision", BigInteger, primary_key=True, autoincrement=False),
    Column("at", Moment, nullable=False),
    Column("author", Text, nullable=False),
    Column("summary", Text, nullable=False),
)

change_items = Table(
    "change_items",
    metadata,
    Column("revision", ForeignKey("changes.revision"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("before", JSON(none_as_null=True)),
    Column("after", JSON(none_as_null=True)),
    Index(None, "kind", "key", "revision"),
)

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

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, nullable=False),
    Column("until", Moment, nullable=False),
)

switches = Table("switches", metadata, Column("name", Text, primary_key=True), Column("value", JSON, nullable=False))

# Each names the first exchange or ticket of a student who erased their history, and nothing about the student.
erasures = Table("erasures", metadata, Column("row", Text, primary_key=True))

# The same names for rows that a restore removed and that undoing it would bring back, so that erasing reaches them too.
set_aside = Table(
    "set_aside",
    metadata,
    Column("row", Text, primary_key=True),
    Column("student", Text, nullable=False, index=True),
)

# The files of fine-tuned encoders, in pieces.
encoder_files = Table(
    "encoder_files",
    metadata,
    Column("encoder", Text, primary_key=True),
    Column("path", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)
