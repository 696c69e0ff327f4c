"""An entry may have a title of its own."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("entries", sa.Column("given_title", sa.Text, nullable=False, server_default=""))
