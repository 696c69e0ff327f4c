"""A user's file as a name and bytes, whether it came from a disk, an upload, a zip or the web."""

import io
import logging
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Self

from bs4.dammit import UnicodeDammit

from knowledge_base.cleaning import tidy
from knowledge_base.formats import limits
from knowledge_base.formats.notices import Kind, Place, PositionUnit

# It warns of an empty or a binary file, which each get a message of ours.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

_UTF8_SIGN = re.compile(rb"[\xc2\xc3][\x80-\xbf]|[\xe2\xef\xf0][\x80-\xbf]{2}")  # an accent, a dash, a BOM, an emoji


@dataclass(frozen=True)
class File:
    """A named file, held in memory and within the size limit."""

    name: str
    content: bytes = field(repr=False)

    def __post_init__(self) -> None:
        if len(self.content) > limits.FILE_BYTES:
            raise self.place.refusal(Kind.TOO_LARGE, limit=limits.FILE_BYTES // limits.MEGABYTE)

    @classmethod
    def read(cls, path: Path, name: str = "") -> Self:
        """Reads a file from disk, and refuses one that is too large or cannot be opened."""
        try:
            with path.open("rb") as opened:
                return cls(tidy(name or path.name), opened.read(limits.FILE_BYTES + 1))
        except OSError as error:
            raise Place(str(path)).refusal(Kind.CANNOT_OPEN, cause=error.strerror) from error

    @property
    def place(self) -> Place:
        return Place(self.name)

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def text(self) -> str:
        """Decodes the file. UTF-8 with a stray byte is refused, as it would be read with every dash garbled."""
        decoded = UnicodeDammit(self.content, user_encodings=["utf-8", "windows-1252"])
        if "\0" in (text := decoded.unicode_markup or ""):
            raise self.place.refusal(Kind.NOT_TEXT)
        if not str(decoded.original_encoding).startswith("utf") and _UTF8_SIGN.search(self.content):
            line = self.content.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
            raise Place(self.name, position=line, unit=PositionUnit.LINE).refusal(Kind.STRAY_BYTE)
        return text


def folder_paths(folder: Path) -> Iterator[Path]:
    """Lists a folder's files in order, but for hidden ones, Office's lock files and a Python environment's."""
    count = 0
    for parent, folders, names in os.walk(folder, onerror=_refuse_folder):
        folders[:] = sorted(
            name for name in folders if not _is_hidden(name) and not Path(parent, name, "pyvenv.cfg").exists()
        )
        count += len(names)
        if count > limits.FILES:
            raise Place(str(folder)).refusal(Kind.TOO_MANY_FILES, limit=limits.FILES)
        paths = (Path(parent, name) for name in sorted(names) if not _is_hidden(name))
        yield from (path for path in paths if path.is_file())


def folder_files(folder: Path, suffixes: Collection[str]) -> list[File]:
    """Reads a folder's files of these types, each named by its path within the folder."""
    paths = [path for path in folder_paths(folder) if path.suffix.lower() in suffixes]
    _check_unpacked(Place(str(folder)), [path.stat().st_size for path in paths])
    return [File.read(path, path.relative_to(folder).as_posix()) for path in paths]


def zipped_files(file: File, suffixes: Collection[str]) -> list[File]:
    """Unpacks a zip's files of these types, in the order of their paths."""
    with opened_zip(file) as archive:
        paths = ((member, PurePosixPath(member.filename.replace("\\", "/"))) for member in archive.infolist())
        wanted = [
            (member, path)
            for member, path in paths
            if path.suffix.lower() in suffixes and not any(map(_is_hidden, path.parts))
        ]
        return [File(str(path), _unpacked(archive, member)) for member, path in sorted(wanted, key=lambda x: x[1])]


@contextmanager
def opened_zip(file: File) -> Iterator[zipfile.ZipFile]:
    """Opens a zip, and refuses one that is damaged, locked or too large when unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            _check_unpacked(file.place, [member.file_size for member in archive.infolist()])
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise file.place.refusal(Kind.LOCKED)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError) as error:
        raise file.place.refusal(Kind.DAMAGED) from error


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file so that a crash leaves the old one or the new one, never a part."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise Place(str(path)).refusal(Kind.CANNOT_WRITE, cause=error.strerror) from error


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as opened:
        return opened.read(min(member.file_size, limits.FILE_BYTES) + 1)  # a zip can lie about its sizes


def _check_unpacked(place: Place, sizes: list[int]) -> None:
    if len(sizes) > limits.FILES:
        raise place.refusal(Kind.TOO_MANY_FILES, limit=limits.FILES)
    if sum(sizes) > limits.UNPACKED_BYTES:
        raise place.refusal(Kind.UNPACKS_TOO_LARGE, limit=limits.UNPACKED_BYTES // limits.MEGABYTE)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def _refuse_folder(error: OSError) -> None:
    raise Place(str(error.filename)).refusal(Kind.CANNOT_OPEN, cause=error.strerror) from error
