"""The inbox, the outbox, tickets and students' feedback."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _create_queues()
    _create_tickets()
    op.create_table(
        "feedback",
        sa.Column("exchange", _serial(), sa.ForeignKey("exchanges.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("helpful", sa.Boolean),
        sa.Column("chosen", sa.Text),
        sa.Column("none_fit", sa.Boolean),
    )


def _create_queues() -> None:
    op.create_table("inbox", *_queued(), *_required(sa.DateTime, "due"), sqlite_autoincrement=True)
    op.create_table(
        "outbox",
        *_queued(),
        *_required(sa.Text, "method"),
        *_required(sa.Integer, "attempts"),
        sa.Column("student", sa.Text),
        sa.Column("ticket", sa.BigInteger),
        sqlite_autoincrement=True,
    )
    for queue in ("inbox", "outbox"):
        op.create_index(f"ix_{queue}_lane", queue, ["lane", "id"])
    op.create_table("seen", _key("key"), sa.Column("at", sa.DateTime, nullable=False, index=True))
    op.create_table("lanes", _key("lane"), *_required(sa.DateTime, "due", "counts_until"))
    op.create_table(
        "floods",
        _key("student"),
        *_required(sa.DateTime, "since"),
        *_required(sa.Integer, "messages"),
        *_required(sa.Boolean, "warned"),
    )
    op.create_table("leases", _key("name"), *_required(sa.Text, "holder"), *_required(sa.DateTime, "until"))
    op.create_table("switches", _key("name"), *_required(sa.JSON, "value"))


def _create_tickets() -> None:
    op.create_table(
        "tickets",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("student", sa.Text, nullable=False, index=True),
        *_required(sa.Text, "address", "name"),
        sa.Column("exchange", _serial(), sa.ForeignKey("exchanges.id", ondelete="SET NULL"), index=True),
        *_required(sa.DateTime, "opened"),
        *(sa.Column(name, sa.DateTime) for name in ("due", "remind", "answered")),
        sa.Column("closed", sa.DateTime, index=True),
        *(sa.Column(name, sa.Text) for name in ("owner", "owner_name")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "ticket_notes",
        *_of_ticket(index=True),
        *_required(sa.Boolean, "from_staff"),
        *_required(sa.Text, "text"),
        *(sa.Column(name, sa.Text) for name in ("file_kind", "file_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "proposals",
        *_of_ticket(unique=True),
        *_required(sa.Text, "question", "answer"),
        sa.Column("entry", sa.Text),
        sqlite_autoincrement=True,
    )


def _serial() -> sa.BigInteger:
    return sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _key(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, primary_key=True)


def _required(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _queued() -> list[sa.Column[Any]]:
    return [
        sa.Column("id", _serial(), primary_key=True),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "lane"),
        *_required(sa.JSON, "content"),
    ]


def _of_ticket(*, index: bool = False, unique: bool = False) -> list[sa.Column[Any]]:
    ticket = sa.ForeignKey("tickets.id", ondelete="CASCADE")
    return [
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("ticket", sa.Integer, ticket, nullable=False, index=index, unique=unique),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "author"),
    ]
