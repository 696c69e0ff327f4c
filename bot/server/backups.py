"""Makes the daily backup, and keeps the list of erasures beside it up to date."""

import asyncio
import logging
import socket
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from bot.answering.resources import backups_folder
from bot.answering.tuned_encoders import store_live_encoders
from bot.channels.background import repeat
from bot.office.clock import now
from bot.settings import Settings
from knowledge_base.backups import erasure_list, files
from knowledge_base.backups.files import BackupKind
from knowledge_base.backups.latest import LatestBackup, latest_backup, record_latest
from knowledge_base.backups.making import RowCounts, back_up
from knowledge_base.backups.scratch import drop_unfinished
from knowledge_base.chats import erasures
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Database, DatabaseUnavailable

logger = logging.getLogger(__name__)

EVERY = timedelta(days=1)
_LOOK_SECONDS = 600
_ERASURE_SECONDS = 1
_SAFETY_COPIES_KEPT = timedelta(days=30)  # they hold students' text, which must not outlast its time for ever


def make_backup(database: Database, path: Path, stop: threading.Event | None = None) -> RowCounts:
    """Backs up, and notes it for the home page."""
    contents = back_up(database, path, stop)
    with suppress(OSError), database.read() as transaction:  # for the older backups there; this one holds them itself
        erasure_list.add(path.parent, erasures.recorded(transaction))
    # A backup to another disk is most needed when the database's own is too full to take this note.
    with suppress(DatabaseUnavailable), database.write() as transaction:
        record_latest(transaction, LatestBackup(now(), f"{socket.gethostname()}:{path.absolute()}"))
    return contents


async def keep_backed_up(settings: Settings, database: Database) -> None:
    """Makes the daily backups, and keeps the list of erasures beside them up to date until the very stop."""
    stop, listed = threading.Event(), 0

    async def step() -> float:
        await asyncio.to_thread(back_up_if_due, settings, database, stop)
        return _LOOK_SECONDS

    async def list_erasures() -> float:
        nonlocal listed
        listed = await asyncio.to_thread(_list_new_erasures, settings, database, listed)
        return _ERASURE_SECONDS

    try:
        with suppress(DatabaseUnavailable, OSError):  # the next start, or `loket backup`, tries again
            await asyncio.to_thread(store_live_encoders, database, settings.embeddings_folder)
        await asyncio.gather(repeat(list_erasures), *([repeat(step)] if settings.backups_kept else []))
    finally:
        stop.set()
        _list_new_erasures(settings, database, listed)


def back_up_if_due(settings: Settings, database: Database, stop: threading.Event | None = None) -> None:
    """Makes the daily backup unless the folder has one, so servers that share a folder make only one."""
    try:
        folder = backups_folder(settings)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / ".lock", blocking=False):
            drop_unfinished(folder)
            if _is_due(folder, database):
                make_backup(database, path := files.new_path(folder, BackupKind.DAILY), stop)
                logger.info("Backed up to %s", path)
                _drop_old(folder, settings.backups_kept)
    except (Timeout, files.Stopped):
        pass
    except (LoketError, OSError) as error:
        logger.error("The daily backup failed, and will be tried again. %s", error)
        with suppress(DatabaseUnavailable), database.write() as transaction:
            record_latest(transaction, replace(latest_backup(transaction), failure=f"{socket.gethostname()}: {error}"))


def _list_new_erasures(settings: Settings, database: Database, listed: int) -> int:
    """Adds new erasures to the list. Returns how many it holds, so that it is touched only when there are more."""
    try:
        with database.read() as transaction:
            if (count := erasures.count(transaction)) != listed:
                erasure_list.add(backups_folder(settings), erasures.recorded(transaction))
    except (LoketError, OSError) as error:
        logger.warning("Cannot list erasures beside the backups, and will try again. %s", error)
        return listed
    return count


def _is_due(folder: Path, database: Database) -> bool:
    """Whether a backup is due. An empty base never is, or it would push out the backups of one that was lost."""
    if any(abs(now() - at) < EVERY for at, _ in files.listed(folder, BackupKind.DAILY)):
        return False
    with database.read() as transaction:
        return bool(RowCounts.of(transaction))


def _drop_old(folder: Path, kept: int) -> None:
    # One from the future was made under a wrong clock, and must not take the place of today's.
    old = [path for at, path in files.listed(folder, BackupKind.DAILY) if at <= now()][:-kept]
    for kind in (BackupKind.BEFORE_RESTORE, BackupKind.BEFORE_UPGRADE):
        old += [path for at, path in files.listed(folder, kind) if now() - at > _SAFETY_COPIES_KEPT]
    for path in old:
        path.unlink(missing_ok=True)
