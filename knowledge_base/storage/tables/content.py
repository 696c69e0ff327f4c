"""The tables of the base and its history."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Enum,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    false,
)

from knowledge_base.records import Status
from knowledge_base.storage.tables.columns import Moment, metadata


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
    Column("source_article", Text, nullable=False, server_default=""),
    Column("source_fingerprint", Text, nullable=False, server_default=""),
    Column("given_title", Text, nullable=False, server_default=""),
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
    Column("file", Text, nullable=False, server_default=""),
    *(
        Column(name, Boolean, nullable=False, server_default=false())
        for name in ("shares_file", "is_scanned", "stands_alone")
    ),
)

article_files = attachments.to_metadata(metadata, name="article_files")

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

uploads = Table(
    "uploads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("name", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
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
