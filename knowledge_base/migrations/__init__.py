"""Numbered Alembic migrations, run whenever a database is opened."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.database import Database

FOLDER = Path(__file__).parent


def upgrade(database: "Database") -> None:
    known = sorted(path.name.partition("_")[0] for path in FOLDER.glob("versions/[0-9]*.py"))
    with database.read() as transaction:
        version = _version(transaction)
    if version == known[-1]:
        return
    if version and version not in known:
        raise LoketError(f"The database is from a newer Loket (format {version}). Upgrade Loket to open it.")

    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    with database.write() as transaction:
        config = Config(attributes={"connection": transaction})
        config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
        command.upgrade(config, "head")


def _version(transaction: Connection) -> str | None:
    if not inspect(transaction).has_table("alembic_version"):
        return None
    version: str | None = transaction.scalar(text("SELECT version_num FROM alembic_version"))
    return version
