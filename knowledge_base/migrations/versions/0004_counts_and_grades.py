"""The counts behind reports, and staff's grades."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "counts",
        _exchange(),
        sa.Column("slot", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("entry", sa.Text),
        sa.Column("ms", sa.Integer, nullable=False),
        sa.Column("lot", sa.Double),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("simulated", "missed")),
        sa.Column("review", sa.BigInteger),
    )
    op.create_index("ix_counts_slot", "counts", ["slot", "kind", "simulated", "ms", "entry"])
    op.create_index("ix_counts_lot", "counts", ["lot", "slot"])
    op.create_table(
        "grades",
        _exchange(),
        sa.Column("at", sa.DateTime, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("grader", "verdict", "question", "outcome")),
        *(sa.Column(name, sa.Text) for name in ("entry", "category", "predicted_entry", "predicted_category")),
        sa.Column("slot", sa.Integer, nullable=False, index=True),
        sa.Column("lot", sa.Double, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("frame_first", "frame_end")),
        sa.Column("frame_last_exchange", sa.BigInteger, nullable=False),
    )


def _exchange() -> sa.Column[int]:
    return sa.Column(
        "exchange", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False
    )
