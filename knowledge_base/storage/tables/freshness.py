"""The tables that keep the base fresh: the websites that are crawled again, and the dates that staff have checked."""

from sqlalchemy import JSON, Column, Date, Float, Integer, Table, Text

from knowledge_base.storage.tables.columns import Moment, metadata

sites = Table(
    "sites",
    metadata,
    Column("address", Text, primary_key=True),
    Column("pages", Integer, nullable=False),
    Column("minutes", Integer, nullable=False),
    Column("delay", Float, nullable=False),
    Column("every_days", Integer, nullable=False),
    Column("category", Text),
    Column("due", Moment, nullable=False),
    Column("crawled", Moment),
    Column("failures", Integer, nullable=False),
    Column("remarks", JSON, nullable=False),
)

# A page outlives the watching of its site, since `base` is what tells the site's words from an editor's.
site_pages = Table(
    "site_pages",
    metadata,
    Column("id", Text, primary_key=True),
    Column("site", Text, nullable=False),
    Column("base", JSON(none_as_null=True)),
    Column("found", JSON(none_as_null=True)),
    Column("declined", Text, nullable=False),
)

date_checks = Table(
    "date_checks",
    metadata,
    Column("entry", Text, primary_key=True),
    Column("written", Text, primary_key=True),
    Column("day", Date, nullable=False),
)
