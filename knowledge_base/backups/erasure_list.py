"""Keeps a list of erasures in the backups' folder, so that they still hold when the database is lost."""

import os
from collections.abc import Set
from pathlib import Path

NAME = "loket-erasures.txt"


def read(folder: Path) -> set[str]:
    """Reads the names of the erased rows that a folder lists. There are none if it has no list."""
    try:
        return set((folder / NAME).read_text(encoding="ascii", errors="replace").split())
    except FileNotFoundError:
        return set()


def add(folder: Path, rows: Set[str]) -> None:
    """Appends to the list, so several servers can share the file. A line that a crash cut short matches nothing."""
    if new := sorted(rows - read(folder)):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / NAME).touch(mode=0o600)
        with (folder / NAME).open("a", encoding="ascii") as file:
            file.write("".join(f"\n{row}" for row in new))
            file.flush()
            os.fsync(file.fileno())
