"""The daily backup, and the record of the latest one that the admin site shows."""

import asyncio
import logging
import shutil
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from bot.channels.background import repeat
from bot.office.clock import now
from bot.settings import Settings
from knowledge_base.backups import files
from knowledge_base.backups.files import Kind
from knowledge_base.backups.making import Contents, back_up
from knowledge_base.errors import LoketError
from knowledge_base.storage import switches
from knowledge_base.storage.database import Database, DatabaseUnavailable, Transaction
from knowledge_base.storage.switches import Switch

logger = logging.getLogger(__name__)

EVERY = timedelta(days=1)
_LOOK_SECONDS = 600
_OVERDUE = EVERY + timedelta(hours=2)
_SAFETY_COPIES_KEPT = timedelta(days=30)  # they hold students' text, which must not outlast its time for ever


@dataclass(frozen=True)
class Latest:
    """The newest backup by any machine, and why a later attempt failed, if one did."""

    at: datetime | None = None
    place: str = ""
    failure: str = ""

    @property
    def is_overdue(self) -> bool:
        return self.at is not None and now() - self.at > _OVERDUE


def latest_backup(transaction: Transaction) -> Latest:
    if not (stored := switches.read(transaction, Switch.BACKUP)):
        return Latest()
    return Latest(stored["at"] and datetime.fromisoformat(stored["at"]), stored["place"], stored["failure"])


def make_backup(database: Database, path: Path, stop: threading.Event | None = None) -> Contents:
    contents = back_up(database, path, stop)
    # A backup to another disk is most needed when the database's own is too full to take this note.
    with suppress(DatabaseUnavailable), database.write() as transaction:
        _record(transaction, Latest(now(), f"{socket.gethostname()}:{path.absolute()}"))
    return contents


def require_folder(folder: Path) -> None:
    """For one that the user named. Making it would put the backup on the local disk while theirs is not mounted."""
    if not folder.is_dir():
        raise LoketError(f"There is no folder {folder} to back up to. Mount its disk, or create it.")


def require_backups_folder(settings: Settings) -> None:
    """One inside the data folder is on the base's own disk anyway, and is made when it is needed."""
    if not settings.backups_folder.is_relative_to(settings.data):
        require_folder(settings.backups_folder)


async def keep_backed_up(settings: Settings, database: Database) -> None:
    stop = threading.Event()

    async def step() -> float:
        await asyncio.to_thread(back_up_if_due, settings, database, stop)
        return _LOOK_SECONDS

    try:
        if settings.backups_kept:
            await repeat(step)
    finally:
        stop.set()


def back_up_if_due(settings: Settings, database: Database, stop: threading.Event | None = None) -> None:
    """Goes by the files in the folder, so each machine keeps its own, and servers that share a folder make one."""
    folder = settings.backups_folder
    try:
        require_backups_folder(settings)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / ".lock", blocking=False):
            _drop_unfinished(folder)
            if _is_due(folder, database):
                make_backup(database, path := files.new_path(folder, Kind.DAILY), stop)
                logger.info("Backed up to %s", path)
                _drop_old(folder, settings.backups_kept)
    except (Timeout, files.Stopped):
        pass
    except (LoketError, OSError) as error:
        logger.error("The daily backup failed, and will be tried again. %s", error)
        with suppress(DatabaseUnavailable), database.write() as transaction:
            _record(transaction, replace(latest_backup(transaction), failure=f"{socket.gethostname()}: {error}"))


def _is_due(folder: Path, database: Database) -> bool:
    """An empty base is never due, or it would push out the backups of the one that was lost."""
    if any(abs(now() - at) < EVERY for at, _ in files.listed(folder, Kind.DAILY)):
        return False
    with database.read() as transaction:
        return bool(Contents.of(transaction))


def _drop_old(folder: Path, kept: int) -> None:
    # One from the future was made under a wrong clock, and must not take the place of today's.
    old = [path for at, path in files.listed(folder, Kind.DAILY) if at <= now()][:-kept]
    for kind in (Kind.BEFORE_RESTORE, Kind.BEFORE_UPGRADE):
        old += [path for at, path in files.listed(folder, kind) if now() - at > _SAFETY_COPIES_KEPT]
    for path in old:
        path.unlink(missing_ok=True)


def _drop_unfinished(folder: Path) -> None:
    """What a killed backup or restore left behind."""
    for scratch in folder.glob(f"{files.SCRATCH_PREFIX}*"):
        with suppress(OSError):
            if now() - datetime.fromtimestamp(scratch.stat().st_mtime, UTC) > EVERY:
                shutil.rmtree(scratch)


def _record(transaction: Transaction, latest: Latest) -> None:
    switches.put(transaction, Switch.BACKUP, vars(latest) | {"at": latest.at and latest.at.isoformat()})
