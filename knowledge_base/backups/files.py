"""Writes a backup file whole or not at all, reads one back, and finds those in a folder."""

import gzip
import os
import sqlite3
import tempfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from knowledge_base.backups.scratch import UNFINISHED, Scratch, scratch_in
from knowledge_base.errors import CHECK_THE_DISK, LoketError
from knowledge_base.storage.database import Database

_INNER_NAME = "loket.db"
_STAMP = "%Y%m%d-%H%M%SZ"
_PIECE_BYTES = 1 << 20


class BackupKind(StrEnum):
    """Why a backup was made. It is part of the file's name."""

    MANUAL = "manual"
    DAILY = "daily"
    BEFORE_UPGRADE = "before-upgrade"
    BEFORE_RESTORE = "before-restore"


class Stopped(Exception):
    """Raised to abandon a backup because the process is stopping."""


def check_stop(stop: threading.Event | None) -> None:
    """Raises `Stopped` if the process has been asked to stop."""
    if stop and stop.is_set():
        raise Stopped


def new_path(folder: Path, kind: BackupKind) -> Path:
    """Names a new backup by its kind and the time. A number tells apart two that are made in one second."""
    path = folder / f"loket-{kind}-{datetime.now(UTC):{_STAMP}}.db.gz"
    stem, number = path.name.removesuffix(".db.gz"), 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}.db.gz"
    return path


def listed(folder: Path, kind: BackupKind) -> list[tuple[datetime, Path]]:
    """Lists backups, the oldest first. It goes by the time in their names, which copying does not change."""
    found, prefix = [], f"loket-{kind}-"
    for path in folder.glob(f"{prefix}*.db.gz"):
        stamp = path.name.removeprefix(prefix).partition("Z")[0] + "Z"
        with suppress(ValueError):
            found.append((datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), path))
    return sorted(found)


def require_folder(folder: Path) -> None:
    """Refuses a missing folder. Making it would put the backup on the local disk while the user's is not mounted."""
    if not folder.is_dir():
        raise LoketError(f"There is no folder {folder} to back up to. Mount its disk, or create it.")


@contextmanager
def writing(path: Path, stop: threading.Event | None = None) -> Iterator[Scratch]:
    """Gives an empty SQLite database to fill, and then checks it and puts it in place as a backup."""
    try:
        if path.exists() and not _is_backup(path):
            raise LoketError(f"{path} exists and is not a backup. Choose another name.")
        with scratch_in(path.parent) as scratch:
            yield scratch
            scratch.check()
            _pack(scratch.file, path, stop)
        _flush_folder(path.parent)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LoketError(f"Cannot write the backup {path}: {cause}. {CHECK_THE_DISK}") from error


@contextmanager
def reading(path: Path, scratch_folder: Path) -> Iterator[Database]:
    """Gives a checked copy of a backup, in the format that it was written in."""
    try:
        with scratch_in(scratch_folder) as scratch:
            try:
                with gzip.open(path) as packed:
                    scratch.fill_from_file(packed)
                scratch.check()
            except (EOFError, gzip.BadGzipFile, sqlite3.Error, zlib.error) as error:
                raise LoketError(f"{path} is damaged, or was not made by `loket backup`: {error}.") from error
            yield scratch.database
    except OSError as error:
        raise LoketError(f"Cannot unpack {path} in {scratch_folder}: {error.strerror}. {CHECK_THE_DISK}") from error


def _pack(plain: BinaryIO, path: Path, stop: threading.Event | None) -> None:
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.parent) as unfinished:
        (packed := Path(unfinished, "packed.gz")).touch(mode=0o600)
        with packed.open("wb") as file:
            with gzip.GzipFile(_INNER_NAME, "wb", 1, file) as packer:
                plain.seek(0)
                while piece := plain.read(_PIECE_BYTES):
                    check_stop(stop)
                    packer.write(piece)
            file.flush()
            os.fsync(file.fileno())
        packed.replace(path)


def _is_backup(path: Path) -> bool:
    """Recognises a backup by the packed file's name, which starts at the eleventh byte of gzip's header."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(64)
    return not header or (header.startswith(b"\x1f\x8b") and header[10:].startswith(f"{_INNER_NAME}\0".encode()))


def _flush_folder(folder: Path) -> None:
    """Makes the new name outlast a power cut, where the file system can, since older backups are deleted next."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
