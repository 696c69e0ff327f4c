"""Numbered Alembic migrations, run whenever a database is opened."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from knowledge_base.backups import files
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.storage.database import Database

logger = logging.getLogger(__name__)

FOLDER = Path(__file__).parent


def upgrade(database: "Database") -> None:
    """Of several processes that start together, one migrates, and the others wait and find nothing to do."""
    with database.read() as transaction:
        if not is_behind(version_of(transaction), "The database"):
            return
    kept = ""
    with database.write_alone() as transaction:
        if not is_behind(version := version_of(transaction), "The database"):
            return
        if version and database.file:
            path = files.new_path(database.file.parent / files.FOLDER, files.Kind.BEFORE_UPGRADE)
            with files.writing(path) as plain:
                files.copy_sqlite(database.file, plain)
            kept = f" A backup from before is in {path}."
        migrate(transaction)
    if version:
        logger.warning("Upgraded the database from format %s.%s", version, kept)


def migrate(transaction: Connection) -> None:
    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": transaction})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")


def version_of(transaction: Connection) -> str | None:
    if not inspect(transaction).has_table("alembic_version"):
        return None
    version: str | None = transaction.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def known_versions() -> list[str]:
    return sorted(path.name.partition("_")[0] for path in FOLDER.glob("versions/[0-9]*.py"))


def is_behind(version: str | None, subject: str) -> bool:
    """Refuses a version that this release does not know."""
    known = known_versions()
    if version and version not in known:
        raise LoketError(f"{subject} is from a newer Loket (format {version}). Upgrade Loket to open it.")
    return version != known[-1]
