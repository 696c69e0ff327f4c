"""The tables of the units that answer tickets."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Table, Text

from knowledge_base.storage.tables.columns import metadata

units = Table(
    "units",
    metadata,
    Column("id", Text, primary_key=True),  # random, so that a ticket carried into another database finds no wrong unit
    Column("position", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("duties", Text, nullable=False),
    Column("hours", Text, nullable=False),
    Column("takes_reports", Boolean, nullable=False),
    Column("is_removed", Boolean, nullable=False),
    Column("staff_group", JSON(none_as_null=True)),
)

# A row outlives its category, so that undoing a renaming or a removal brings the category back with its unit.
unit_categories = Table(
    "unit_categories",
    metadata,
    Column("category", Text, primary_key=True),
    Column("unit", ForeignKey("units.id"), nullable=False),
)

unit_members = Table(
    "unit_members",
    metadata,
    Column("unit", ForeignKey("units.id"), primary_key=True),
    Column("account", ForeignKey("accounts.id"), primary_key=True),
)
