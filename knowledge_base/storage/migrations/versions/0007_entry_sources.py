"""An entry that was drafted from an article remembers which passage of it."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for name in ("source_article", "source_fingerprint"):
        op.add_column("entries", sa.Column(name, sa.Text, nullable=False, server_default=""))
