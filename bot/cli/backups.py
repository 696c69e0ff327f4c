"""`loket backup` writes the database to a file, and `loket restore` puts one back."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import opening
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from bot.settings import Settings
    from knowledge_base.backups.making import RowCounts
    from knowledge_base.storage.database import Database


@click.command()
@click.argument("path", required=False, type=click.Path())
def backup(path: str | None) -> None:
    """Save the whole database in one file. Safe while serving.

    PATH is a folder that exists, or a file in one, such as loket.db.gz. With none, it goes beside the daily backups,
    and is never deleted.
    """
    from bot.answering.resources import backups_folder
    from bot.answering.tuned_encoders import store_live_encoders
    from bot.server.backups import make_backup
    from knowledge_base.backups.files import BackupKind, new_path, require_folder
    from knowledge_base.storage.database import DatabaseUnavailable

    settings = opening.settings()
    if not settings.database_url and not settings.database_file.exists():
        raise LoketError(f"There is no database in {settings.data} to back up. Check LOKET_DATA.")
    file = Path(path) if path else backups_folder(settings)
    # A missing /mnt/usb is a disk that is not mounted, and no name for a file.
    if not path or path.endswith("/") or file.is_dir() or not (file.suffix or file.exists()):
        file = new_path(file, BackupKind.MANUAL)
    if path:
        require_folder(file.parent)
    database = opening.database(settings)
    with suppress(DatabaseUnavailable):  # a full disk must not stop a backup to another
        store_live_encoders(database, settings.embeddings_folder)
    contents = make_backup(database, file)
    click.echo(f"Backed up {_described(contents)} to {file}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--with-queues",
    is_flag=True,
    help="For a move, if no server has run since the backup: take over the chat services and the waiting messages.",
)
def restore(file: Path, with_queues: bool) -> None:
    """Replace the whole database with a backup, from SQLite or PostgreSQL.

    What the database held is backed up first. Open tickets, erasures by /hapus, accounts, tokens, the staff group
    and a pause stay as they are now. Restored to another database, the copy stays off the chat services until it is
    turned on.
    """
    from bot.answering.resources import backups_folder
    from knowledge_base.backups import restoring

    settings = opening.settings()
    folder = backups_folder(settings)
    with restoring.opened(file, folder) as checked:
        database = opening.database(settings)
        restored = restoring.restore(checked, database, folder, with_queues=with_queues)
    click.echo(f"Restored {_described(restored.contents)} to {database.name}")
    if restored.erased:
        click.echo(f"Students who have erased their history since are left out: {restored.erased}.")
    if kept := restored.kept_tickets:
        renumbered = "".join(f" #{old} is now #{new}." for old, new in kept if old != new)
        click.echo(f"Open tickets that stay as they were: {len(kept)}.{renumbered}")
    if restored.queued and not with_queues:
        click.echo(f"Chat messages that were waiting then are left out, so none is sent twice: {restored.queued}.")
    if not restored.may_use_chat_services:
        click.echo(
            "This copy stays off the chat services, so that it takes no messages from the live bot. If it is to be the "
            "live bot, run `loket telegram on`, or turn it on from the admin site's home page."
        )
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


def _described(contents: "RowCounts") -> str:
    return "the base (" + ", ".join(f"{name}: {count:,}" for name, count in vars(contents).items()) + ")"
