"""The Q&A base, the articles, their history and the chat log."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    state = op.create_table(
        "state",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("secret", sa.Text, nullable=False),
    )
    op.bulk_insert(state, [{"id": 1, "revision": 0, "secret": secrets.token_hex(32)}])
    _create_entries()
    op.create_table("synonyms", _key(), sa.Column("terms", sa.JSON, nullable=False))
    op.create_table("out_of_scope", _key(), sa.Column("questions", sa.JSON, nullable=False))
    op.create_table("preferences", _key(), *_texts("value"))
    op.create_table(
        "articles",
        *_published(),
        sa.Column("category", sa.Text),
        *_texts("title", "text", "source", "summary"),
        sa.Column("published", sa.Date),
    )
    _create_history()
    _create_chat_log()


def _create_entries() -> None:
    op.create_table("categories", _key())
    op.create_table(
        "attachments", _key(), *_texts("name", "media_type"), sa.Column("content", sa.LargeBinary, nullable=False)
    )
    op.create_table(
        "entries",
        *_published(),
        sa.Column("category", sa.Text, sa.ForeignKey("categories.id")),
        *_texts("answer", "next_answer", "origin"),
        sa.Column("next_answer_from", sa.Date),
        sa.Column("follow_ups", sa.JSON, nullable=False),
        sa.Column("attachment", sa.Text, sa.ForeignKey("attachments.id")),
    )
    op.create_table(
        "phrasings",
        sa.Column("entry", sa.Text, sa.ForeignKey("entries.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        *_texts("text"),
    )


def _create_history() -> None:
    op.create_table(
        "changes",
        sa.Column("revision", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at", sa.DateTime, nullable=False),
        *_texts("author", "summary"),
    )
    op.create_table(
        "change_items",
        sa.Column("revision", sa.BigInteger, sa.ForeignKey("changes.revision"), primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("before", sa.JSON),
        sa.Column("after", sa.JSON),
    )
    op.create_index("ix_change_items_kind", "change_items", ["kind", "key", "revision"])


def _create_chat_log() -> None:
    op.create_table(
        "exchanges",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        *_texts("channel", "student", "question", "reply", "outcome"),
        sa.Column("entry", sa.Text),
        sa.Column("category", sa.Text),
        sa.Column("confidence", sa.Float, nullable=False),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("choices", "articles", "evidence")),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("ms", sa.Float, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_exchanges_student", "exchanges", ["student", "id"])


def _key() -> sa.Column[str]:
    return sa.Column("id", sa.Text, primary_key=True)


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _published() -> list[sa.Column[Any]]:
    return [
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("valid_from", sa.Date),
        sa.Column("valid_until", sa.Date),
    ]
