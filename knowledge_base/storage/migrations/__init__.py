"""Numbered Alembic migrations, run whenever a database is opened."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from knowledge_base.errors import LoketError

FOLDER = Path(__file__).parent


def migrate(transaction: Connection, version: str = "head") -> None:
    """Brings the tables up to a version, by default the latest."""
    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": transaction})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, version)


def version_of(transaction: Connection) -> str | None:
    """Gives the number of a database's last migration, or None for an empty database."""
    if not inspect(transaction).has_table("alembic_version"):
        return None
    version: str | None = transaction.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def known_versions() -> list[str]:
    """Lists the numbers of this release's migrations, in order."""
    return sorted(path.name.partition("_")[0] for path in FOLDER.glob("versions/[0-9]*.py"))


def is_behind(version: str | None, subject: str) -> bool:
    """Whether there are migrations to run. Refuses a version that this release does not know."""
    known = known_versions()
    if version and version not in known:
        raise LoketError(f"{subject} is from a newer Loket (format {version}). Upgrade Loket to open it.")
    return version != known[-1]
