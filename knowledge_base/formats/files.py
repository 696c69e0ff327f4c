"""Reading and writing a user's file, with a clear line when that fails."""

import os
import tempfile
from pathlib import Path

from bs4.dammit import UnicodeDammit

from knowledge_base.errors import LoketError


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise LoketError(f"Cannot read {path}: {error.strerror}.") from error
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise LoketError(f"Cannot read {path}: it is not text.")
    return text


def write_whole(path: Path, content: bytes) -> None:
    """Leaves the old file or the new one, never a part."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise LoketError(f"Cannot write {path}: {error.strerror}.") from error
