"""The record of erasures that a restore honours, and the files of fine-tuned encoders."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table("erasures", sa.Column("row", sa.Text, primary_key=True))
    op.create_table(
        "set_aside",
        sa.Column("row", sa.Text, primary_key=True),
        sa.Column("student", sa.Text, nullable=False, index=True),
    )
    op.create_table(
        "encoder_files",
        sa.Column("encoder", sa.Text, primary_key=True),
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
