"""Units share the bot, each with its categories, editors, hours and staff group. Older tickets belong to none."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "units",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("duties", sa.Text, nullable=False),
        sa.Column("hours", sa.Text, nullable=False),
        sa.Column("takes_reports", sa.Boolean, nullable=False),
        sa.Column("is_removed", sa.Boolean, nullable=False),
        sa.Column("staff_group", sa.JSON(none_as_null=True)),
    )
    op.create_table(
        "unit_categories",
        sa.Column("category", sa.Text, primary_key=True),
        sa.Column("unit", sa.Text, sa.ForeignKey("units.id", name="fk_unit_categories_unit"), nullable=False),
    )
    op.create_table(
        "unit_members",
        sa.Column("unit", sa.Text, sa.ForeignKey("units.id", name="fk_unit_members_unit"), primary_key=True),
        sa.Column(
            "account", sa.Integer, sa.ForeignKey("accounts.id", name="fk_unit_members_account"), primary_key=True
        ),
    )
    op.add_column("tickets", sa.Column("unit", sa.Text))
    op.add_column("tickets", sa.Column("routing", sa.Text, nullable=False, server_default=""))
