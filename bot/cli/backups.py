"""`loket backup` and `loket restore`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import opening
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from bot.settings import Settings
    from knowledge_base.backups.making import Contents
    from knowledge_base.storage.database import Database


@click.command()
@click.argument("path", required=False, type=click.Path())
def backup(path: str | None) -> None:
    """Save the whole database in one file. Safe while serving.

    PATH is a folder that exists, or a file in one, such as loket.db.gz. With none, it goes beside the daily backups,
    and is never deleted.
    """
    from bot.server.backups import make_backup, require_backups_folder, require_folder
    from knowledge_base.backups.files import Kind, new_path

    settings = opening.settings()
    if not settings.database_url and not settings.database_file.exists():
        raise LoketError(f"There is no database in {settings.data} to back up. Check LOKET_DATA.")
    file = Path(path) if path else settings.backups_folder
    # A missing /mnt/usb is a disk that is not mounted, and no name for a file.
    if not path or path.endswith("/") or file.is_dir() or not (file.suffix or file.exists()):
        file = new_path(file, Kind.MANUAL)
    if path:
        require_folder(file.parent)
    else:
        require_backups_folder(settings)
    contents = make_backup(opening.database(settings), file)
    click.echo(f"Backed up {_described(contents)} to {file}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--with-queues",
    is_flag=True,
    help="Also deal with the Telegram messages that were waiting. For a move, if no server has run since the backup.",
)
def restore(file: Path, with_queues: bool) -> None:
    """Replace the whole database with a backup, from SQLite or PostgreSQL.

    What the database held is backed up first. Running servers switch to the restored base by themselves.
    """
    from bot.server.backups import require_backups_folder
    from knowledge_base.backups import restoring

    settings = opening.settings()
    require_backups_folder(settings)
    with restoring.opened(file, settings.backups_folder) as checked:
        database = opening.database(settings)
        restored = restoring.restore(checked, database, settings.backups_folder, with_queues=with_queues)
    click.echo(f"Restored {_described(restored.contents)} to {database.name}")
    if restored.queued and not with_queues:
        click.echo(f"Telegram messages that were waiting then are left out, so none is sent twice: {restored.queued}.")
    if restored.replaced:
        click.echo(f"To undo this: loket restore {shlex.quote(str(restored.replaced))}")
    _warn_of_missing_encoders(settings, database)


def _warn_of_missing_encoders(settings: "Settings", database: "Database") -> None:
    from bot.answering.recipes import Recipes, live_recipes

    with database.read() as transaction:
        recipes = live_recipes(transaction)
    if recipes != Recipes():  # the model libraries take longer to import than most restores take to run
        from bot.answering.encoders import missing_encoders
        from bot.answering.resources import open_runtime

        for warning in missing_encoders(open_runtime(settings), recipes).values():
            click.echo(warning, err=True)


def _described(contents: "Contents") -> str:
    return "the base (" + ", ".join(f"{name}: {count:,}" for name, count in vars(contents).items()) + ")"
