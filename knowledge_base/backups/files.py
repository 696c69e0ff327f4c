"""Backup files: writing one whole or not at all, reading one back, and finding those in a folder."""

import gzip
import os
import shutil
import sqlite3
import tempfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from knowledge_base.errors import CHECK_THE_DISK, LoketError

FOLDER = "backups"
SCRATCH_PREFIX = ".loket-unfinished-"

_INNER_NAME = "loket.db"
_STAMP = "%Y%m%d-%H%M%SZ"
_PIECE_BYTES = 1 << 20
_PAGES_A_STEP = 4096


class Kind(StrEnum):
    MANUAL = "manual"
    DAILY = "daily"
    BEFORE_UPGRADE = "before-upgrade"
    BEFORE_RESTORE = "before-restore"


class Stopped(Exception):
    """The process is stopping, so the backup was abandoned."""


def check_stop(stop: threading.Event | None) -> None:
    if stop and stop.is_set():
        raise Stopped


def new_path(folder: Path, kind: Kind) -> Path:
    path = folder / f"loket-{kind}-{datetime.now(UTC):{_STAMP}}.db.gz"
    stem, number = path.name.removesuffix(".db.gz"), 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}.db.gz"
    return path


def listed(folder: Path, kind: Kind) -> list[tuple[datetime, Path]]:
    """The oldest first, by the time in their names, which copying them elsewhere leaves as it is."""
    found, prefix = [], f"loket-{kind}-"
    for path in folder.glob(f"{prefix}*.db.gz"):
        stamp = path.name.removeprefix(prefix).partition("Z")[0] + "Z"
        with suppress(ValueError):
            found.append((datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), path))
    return sorted(found)


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A place for an unpacked database, which only this user can reach."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as scratch:
        yield Path(scratch, _INNER_NAME)


@contextmanager
def writing(path: Path, stop: threading.Event | None = None) -> Iterator[Path]:
    """Gives a SQLite file to fill, and then checks it and puts it in place as a backup."""
    try:
        if path.exists() and not _is_backup(path):
            raise LoketError(f"{path} exists and is not a backup. Choose another name.")
        with scratch_file(path.parent) as plain:
            yield plain
            check(plain)
            _pack(plain, stop).replace(path)
        _flush_folder(path.parent)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LoketError(f"Cannot write the backup {path}: {cause}. {CHECK_THE_DISK}") from error


def copy_sqlite(source: Path, plain: Path, stop: threading.Event | None = None) -> None:
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(plain)) as copy:
        # All steps share one read, which holds up no writer. Without it, each write would start the copy afresh.
        live.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        live.backup(copy, pages=_PAGES_A_STEP, progress=lambda *_: check_stop(stop))


def unpack(path: Path, plain: Path) -> None:
    try:
        with gzip.open(path) as packed, plain.open("wb") as file:
            shutil.copyfileobj(packed, file, _PIECE_BYTES)
        check(plain)
    except (EOFError, gzip.BadGzipFile, sqlite3.Error, zlib.error) as error:
        raise LoketError(f"{path} is damaged, or was not made by `loket backup`: {error}.") from error


def check(plain: Path) -> None:
    with closing(sqlite3.connect(plain)) as connection:
        # Closing would also fold the write-ahead log into the file, but says nothing if a full disk prevents it.
        connection.execute("PRAGMA journal_mode = DELETE")
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError("the database is malformed")


def _pack(plain: Path, stop: threading.Event | None) -> Path:
    packed = plain.with_suffix(".gz")
    packed.touch(mode=0o600)
    with plain.open("rb") as source, packed.open("wb") as file:
        with gzip.GzipFile(_INNER_NAME, "wb", 1, file) as packer:
            while piece := source.read(_PIECE_BYTES):
                check_stop(stop)
                packer.write(piece)
        file.flush()
        os.fsync(file.fileno())
    return packed


def _is_backup(path: Path) -> bool:
    """By gzip's header, which holds the name of what was packed from its eleventh byte on."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(64)
    return not header or (header.startswith(b"\x1f\x8b") and header[10:].startswith(f"{_INNER_NAME}\0".encode()))


def _flush_folder(folder: Path) -> None:
    """Older backups are deleted next, so the new name must outlast a power cut. Not every file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
