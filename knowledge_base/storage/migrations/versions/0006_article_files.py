"""Articles keep the file that they were read from, and say whether it is shared, a scan, or no edition of another."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("articles", sa.Column("file", sa.Text, nullable=False, server_default=""))
    for name in ("shares_file", "is_scanned", "stands_alone"):
        op.add_column("articles", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "article_files",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("media_type", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
