"""Websites are crawled again, their changes wait for an editor, and staff may confirm a date that has passed."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "sites",
        sa.Column("address", sa.Text, primary_key=True),
        sa.Column("pages", sa.Integer, nullable=False),
        sa.Column("minutes", sa.Integer, nullable=False),
        sa.Column("delay", sa.Float, nullable=False),
        sa.Column("every_days", sa.Integer, nullable=False),
        sa.Column("category", sa.Text),
        sa.Column("due", sa.DateTime, nullable=False),
        sa.Column("crawled", sa.DateTime),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("remarks", sa.JSON, nullable=False),
    )
    op.create_table(
        "site_pages",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("base", sa.JSON),
        sa.Column("found", sa.JSON),
        sa.Column("declined", sa.Text, nullable=False),
    )
    op.create_table(
        "date_checks",
        sa.Column("entry", sa.Text, primary_key=True),
        sa.Column("written", sa.Text, primary_key=True),
        sa.Column("day", sa.Date, nullable=False),
    )
