"""WhatsApp's reply windows, held messages and receipts. Counts name their channel."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("is_held", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("outbox", sa.Column("released", sa.DateTime))
    op.create_table(
        "windows",
        sa.Column("chat", sa.Text, primary_key=True),
        sa.Column("written", sa.DateTime),
        sa.Column("announced", sa.DateTime),
    )
    op.create_table(
        "receipts",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        sa.Column("is_template", sa.Boolean, nullable=False),
        sa.Column("fate", sa.Text, nullable=False),
        sa.Column("is_billable", sa.Boolean, nullable=False),
    )
    op.create_table(
        "ticket_receipts",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("student", sa.Text, index=True),
        sa.Column("ticket", sa.BigInteger, nullable=False),
        sa.Column("reply", sa.JSON),
    )
    op.drop_index("ix_counts_slot", "counts")
    op.add_column("counts", sa.Column("channel", sa.Text, nullable=False, server_default="unknown"))
    op.execute("UPDATE counts SET channel = exchanges.channel FROM exchanges WHERE exchanges.id = counts.exchange")
    op.create_index("ix_counts_slot", "counts", ["slot", "kind", "simulated", "channel", "ms", "entry"])
