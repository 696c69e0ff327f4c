"""The tables of staff's accounts, log-ins and submitted forms."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, Table, Text

from knowledge_base.storage.tables.columns import Moment, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("username", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("password_hash", Text),
    Column("disabled", Boolean, nullable=False),
    Column("last_login", Moment),
)

# Sessions and one-time links.
passes = Table(
    "passes",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("account", ForeignKey("accounts.id"), nullable=False),
    Column("until", Moment, nullable=False),
)

attempts = Table(
    "login_attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("username", Text, nullable=False),  # hashed, since people type their password there by mistake
    Column("address", Text, nullable=False),
)

submissions = Table(
    "submissions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("outcome", LargeBinary),
    info={"backed_up": False},
)
