"""Staff's announcements, and rushes of missed questions."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "announcements",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("written", sa.DateTime, nullable=False),
        sa.Column("ends", sa.DateTime, nullable=False, index=True),
        sa.Column("greets", sa.Boolean, nullable=False),
        sa.Column("reach", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "rushes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("latest", sa.DateTime, nullable=False),
        sa.Column("exchanges", sa.JSON, nullable=False),
        sa.Column("is_settled", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
