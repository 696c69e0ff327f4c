"""Every table of the first release. It imports none of the code's own, which later releases will change."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    state = op.create_table(
        "state", _key("id", sa.Integer), *_required(sa.BigInteger, "revision"), *_required(sa.Text, "secret")
    )
    op.bulk_insert(state, [{"id": 1, "revision": 0, "secret": secrets.token_hex(32)}])
    _create_base()
    _create_history()
    _create_chat_log()
    _create_counts_and_grades()
    _create_delivery()
    _create_tickets()
    _create_admin_site()


def _create_base() -> None:
    op.create_table("categories", _key("id"))
    op.create_table(
        "attachments", _key("id"), *_required(sa.Text, "name", "media_type"), *_required(sa.LargeBinary, "content")
    )
    op.create_table(
        "entries",
        *_published(),
        sa.Column("category", sa.Text, sa.ForeignKey("categories.id")),
        *_required(sa.Text, "answer", "next_answer", "origin"),
        *_optional(sa.Date, "next_answer_from"),
        *_required(sa.JSON, "follow_ups"),
        sa.Column("attachment", sa.Text, sa.ForeignKey("attachments.id")),
    )
    op.create_table(
        "phrasings",
        sa.Column("entry", sa.Text, sa.ForeignKey("entries.id", ondelete="CASCADE"), primary_key=True),
        _key("position", sa.Integer),
        *_required(sa.Text, "text"),
    )
    op.create_table(
        "articles",
        *_published(),
        *_optional(sa.Text, "category"),
        *_required(sa.Text, "title", "text", "source", "summary"),
        *_optional(sa.Date, "published"),
    )
    op.create_table("synonyms", _key("id"), *_required(sa.JSON, "terms"))
    op.create_table("out_of_scope", _key("id"), *_required(sa.JSON, "questions"))
    op.create_table("preferences", _key("id"), *_required(sa.Text, "value"))


def _create_history() -> None:
    op.create_table(
        "changes",
        sa.Column("revision", sa.BigInteger, primary_key=True, autoincrement=False),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "author", "summary"),
    )
    op.create_table(
        "change_items",
        sa.Column("revision", sa.BigInteger, sa.ForeignKey("changes.revision"), primary_key=True),
        _key("kind"),
        _key("key"),
        *_optional(sa.JSON, "before", "after"),
        sa.Index("ix_change_items_kind", "kind", "key", "revision"),
    )


def _create_chat_log() -> None:
    op.create_table(
        "exchanges",
        _key("id", _SERIAL),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        *_required(sa.Text, "channel", "student", "question", "reply", "outcome"),
        *_optional(sa.Text, "entry", "category"),
        *_required(sa.Float, "confidence"),
        *_required(sa.JSON, "choices", "articles", "evidence"),
        *_required(sa.BigInteger, "revision"),
        *_required(sa.Float, "ms"),
        sa.Index("ix_exchanges_student", "student", "id"),
        sa.Index("ix_exchanges_entry", "entry", "outcome", "revision", "student"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "feedback",
        sa.Column("exchange", _SERIAL, sa.ForeignKey("exchanges.id", ondelete="CASCADE"), primary_key=True),
        *_optional(sa.Boolean, "helpful", "none_fit"),
        *_optional(sa.Text, "chosen"),
    )


def _create_counts_and_grades() -> None:
    op.create_table(
        "counts",
        sa.Column("exchange", _SERIAL, primary_key=True, autoincrement=False),
        *_required(sa.Integer, "slot", "ms"),
        *_required(sa.Text, "kind"),
        *_optional(sa.Text, "entry"),
        *_optional(sa.Double, "lot"),
        *_required(sa.Boolean, "simulated", "missed"),
        *_optional(sa.BigInteger, "review"),
        sa.Index("ix_counts_slot", "slot", "kind", "simulated", "ms", "entry"),
        sa.Index("ix_counts_lot", "lot", "slot"),
    )
    op.create_table(
        "grades",
        sa.Column("exchange", _SERIAL, primary_key=True, autoincrement=False),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "grader", "verdict", "question", "outcome"),
        *_optional(sa.Text, "entry", "category", "predicted_entry", "predicted_category"),
        sa.Column("slot", sa.Integer, nullable=False, index=True),
        *_required(sa.Double, "lot"),
        *_required(sa.Integer, "frame_first", "frame_end"),
        *_required(sa.BigInteger, "frame_last_exchange"),
    )


def _create_delivery() -> None:
    op.create_table("inbox", *_queued("inbox"), *_required(sa.DateTime, "due"), sqlite_autoincrement=True)
    op.create_table(
        "outbox",
        *_queued("outbox"),
        *_required(sa.Text, "method"),
        *_required(sa.Integer, "attempts"),
        *_optional(sa.Text, "student"),
        *_optional(sa.BigInteger, "ticket"),
        sqlite_autoincrement=True,
    )
    op.create_table("seen", _key("key"), sa.Column("at", sa.DateTime, nullable=False, index=True))
    op.create_table("lanes", _key("lane"), *_required(sa.DateTime, "due", "counts_until"))
    op.create_table(
        "floods",
        _key("student"),
        *_required(sa.DateTime, "since"),
        *_required(sa.Integer, "messages"),
        *_required(sa.Boolean, "warned", "told_of_help", "erased"),
    )
    op.create_table("leases", _key("name"), *_required(sa.Text, "holder"), *_required(sa.DateTime, "until"))
    op.create_table("switches", _key("name"), *_required(sa.JSON, "value"))


def _create_tickets() -> None:
    op.create_table(
        "tickets",
        _key("id", sa.Integer),
        sa.Column("student", sa.Text, nullable=False, index=True),
        *_required(sa.Text, "address", "name"),
        sa.Column("exchange", _SERIAL, sa.ForeignKey("exchanges.id", ondelete="SET NULL"), index=True),
        *_required(sa.DateTime, "opened"),
        *_optional(sa.DateTime, "due", "remind", "answered"),
        sa.Column("closed", sa.DateTime, index=True),
        *_optional(sa.Text, "owner", "owner_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "ticket_notes",
        _key("id", sa.Integer),
        sa.Column("ticket", sa.Integer, sa.ForeignKey("tickets.id", ondelete="CASCADE"), nullable=False, index=True),
        *_required(sa.DateTime, "at"),
        *_required(sa.Boolean, "from_staff"),
        *_required(sa.Text, "author", "text"),
        *_optional(sa.Text, "file_kind", "file_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "proposals",
        _key("id", sa.Integer),
        sa.Column("ticket", sa.Integer, sa.ForeignKey("tickets.id", ondelete="CASCADE"), nullable=False, unique=True),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "author", "question", "answer"),
        *_optional(sa.Text, "entry"),
        sqlite_autoincrement=True,
    )


def _create_admin_site() -> None:
    op.create_table(
        "accounts",
        _key("id", sa.Integer),
        sa.Column("username", sa.Text, nullable=False, unique=True),
        *_required(sa.Text, "name", "role"),
        *_optional(sa.Text, "password_hash"),
        *_required(sa.Boolean, "disabled"),
        *_optional(sa.DateTime, "last_login"),
    )
    op.create_table(
        "passes",
        _key("token_hash"),
        *_required(sa.Text, "kind"),
        sa.Column("account", sa.Integer, sa.ForeignKey("accounts.id"), nullable=False),
        *_required(sa.DateTime, "until"),
    )
    op.create_table(
        "login_attempts",
        _key("id", sa.Integer),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "username", "address"),
    )
    op.create_table(
        "uploads",
        _key("id"),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "name"),
        *_required(sa.LargeBinary, "content"),
    )


def _key(name: str, kind: type[sa.Text | sa.Integer] | sa.BigInteger = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True)


def _required(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _published() -> list[sa.Column[Any]]:
    return [
        _key("number", sa.Integer),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("status", sa.String(16), nullable=False),
        *_optional(sa.Date, "valid_from", "valid_until"),
    ]


def _queued(table: str) -> list[sa.Column[Any] | sa.Index]:
    return [
        _key("id", _SERIAL),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "lane"),
        *_required(sa.JSON, "content"),
        sa.Index(f"ix_{table}_lane", "lane", "id"),
    ]
