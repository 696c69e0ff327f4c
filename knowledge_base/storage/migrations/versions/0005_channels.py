"""Tickets and queues name their channel, and the outbox holds messages where it held Telegram's API calls.

Also: a reply can be marked as undelivered, a ticket can have several proposals, and an exchange knows its group.
"""

import re
from html import unescape
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_TELEGRAM = "telegram"  # the only channel that had tickets or queues
_REFUSAL = re.compile(r"Balasan tidak sampai ke mahasiswa\. [^(]*\((.*)\)", re.DOTALL)


def upgrade() -> None:
    # Columns are added in place, with a default. Copying a table in SQLite would delete the rows that hang on it.
    for table in ("inbox", "outbox", "tickets"):
        op.add_column(table, sa.Column("channel", sa.Text, nullable=False, server_default=_TELEGRAM))
    op.add_column("exchanges", sa.Column("group_chat", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "originals",
        sa.Column(
            "exchange",
            sa.BigInteger().with_variant(sa.Integer, "sqlite"),
            sa.ForeignKey("exchanges.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("encrypted", sa.LargeBinary, nullable=False),
    )
    with op.batch_alter_table("proposals", table_kwargs={"sqlite_autoincrement": True}) as proposals:
        proposals.drop_constraint("uq_proposals_ticket", type_="unique")
        proposals.create_index("ix_proposals_ticket", ["ticket"])
    _remake_rates()
    _rewrite_outbox()
    _address_staff_group()
    _mark_undelivered()


def _remake_rates() -> None:
    """These two hold only the last minute's counts."""
    op.drop_table("lanes")
    op.create_table(
        "lanes",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("channel", "lane")),
        *(sa.Column(name, sa.DateTime, nullable=False) for name in ("due", "counts_until")),
    )
    for name in ("told_of_help", "erased"):
        op.drop_column("floods", name)
    op.add_column("floods", sa.Column("let_through", sa.JSON, nullable=False, server_default="[]"))


def _rewrite_outbox() -> None:
    op.add_column("outbox", sa.Column("topic", sa.BigInteger))
    op.add_column("outbox", sa.Column("pieces_sent", sa.Integer, nullable=False, server_default="0"))
    outbox = sa.table("outbox", *map(sa.column, ("id", "method", "topic")), sa.column("content", sa.JSON))
    for id, method, call in op.get_bind().execute(sa.select(outbox.c.id, outbox.c.method, outbox.c.content)).all():
        values = {"content": _message(method, call), "topic": call.get("message_thread_id")}
        op.get_bind().execute(outbox.update().where(outbox.c.id == id).values(values))
    op.drop_column("outbox", "method")


def _message(method: str, call: dict[str, Any]) -> dict[str, Any]:
    if method == "attachment":
        return {"attachment": call["attachment"]}
    if method == "answerCallbackQuery":
        return {"spans": [{"text": call.get("text", "")}], "acknowledging": call["callback_query_id"]}
    if method not in ("sendMessage", "editMessageText"):
        kind = method.removeprefix("send").lower()
        return {"spans": [{"text": call["caption"]}], "file_kind": kind, "file_id": call[kind]}
    rows = call.get("reply_markup", {}).get("inline_keyboard", [])
    ids = {"quoting": call.get("reply_parameters", {}).get("message_id"), "replacing": call.get("message_id")}
    message = {"spans": _spans(call["text"]), "buttons": [[_button(button) for button in row] for row in rows]}
    return message | {name: str(id) for name, id in ids.items() if id}


def _spans(html: str) -> list[dict[str, Any]]:
    """Reads the only markup that was written: text that is bold, a link, or a link inside bold."""
    pieces = re.finditer(r'(<b>)?(?:<a href="([^"]*)">)?([^<]+)(?:</a>)?(?:</b>)?', html)
    return [{"text": unescape(one[3]), "bold": bool(one[1]), "url": one[2] and unescape(one[2])} for one in pieces]


def _button(button: dict[str, str]) -> dict[str, Any]:
    if "url" in button:
        return {"label": button["text"], "url": button["url"]}
    verb, number, key = button["callback_data"].split(":")
    return {"label": button["text"], "tap": {"verb": verb, "number": int(number), "key": key}}


def _address_staff_group() -> None:
    switches = sa.table("switches", sa.column("name"), sa.column("value", sa.JSON))
    is_group = switches.c.name == "staff_group"
    if group := op.get_bind().scalar(sa.select(switches.c.value).where(is_group)):
        address = {"channel": _TELEGRAM, "chat": str(group["chat"]), "topic": group["topic"]}
        value = {"address": address, "title": group["title"]}
        op.get_bind().execute(switches.update().where(is_group).values(value=value))


def _mark_undelivered() -> None:
    """A refusal was a note of its own, by "Loket". It becomes a mark on the reply before it, which stops counting."""
    op.add_column("ticket_notes", sa.Column("undelivered", sa.Text))
    run = op.get_bind().execute
    notes = sa.table(
        "ticket_notes", *map(sa.column, ("id", "ticket", "at", "from_staff", "author", "text", "undelivered"))
    )
    tickets, note = sa.table("tickets", sa.column("id"), sa.column("answered")), notes.c
    for id, ticket, text in run(sa.select(note.id, note.ticket, note.text).where(note.author == "Loket")).all():
        if refusal := _REFUSAL.fullmatch(text):
            replies = (note.ticket == ticket) & (note.from_staff == sa.true())
            run(notes.delete().where(note.id == id))
            refused = run(sa.select(sa.func.max(note.id)).where(replies, note.id < id, note.author != "Loket")).scalar()
            run(notes.update().where(note.id == refused).values(undelivered=refusal[1] or text))
            first = sa.select(sa.func.min(note.at)).where(replies, note.undelivered.is_(None)).scalar_subquery()
            run(tickets.update().where(tickets.c.id == ticket).values(answered=first))
