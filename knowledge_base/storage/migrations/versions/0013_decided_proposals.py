"""A proposal stays after it is published or rejected, so that either can be undone. Older ones are all waiting."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("proposals", sa.Column("is_decided", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("proposals", sa.Column("revision", sa.Integer))
