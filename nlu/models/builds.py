"""The cache of built models: a folder for each, made at its first use and checked at every later start."""

import json
import shutil
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from nlu.errors import ModelError, first_line
from nlu.models.build_format import FORMAT, GRAPH, TOKENIZER, WORDS, Manifest, ModelRole
from nlu.models.defaults import REVISIONS
from nlu.models.sources import fetch, fingerprint

_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Build:
    """A folder with a model's files as ONNX Runtime runs them."""

    folder: Path
    manifest: Manifest


def find_or_build(name: str, role: ModelRole, cache_dir: Path) -> Build:
    """Gives a model's build, after fetching and converting the model if the cache has no sound one."""
    folder = cache_dir / "models" / f"{role}-{fingerprint(name)}-{FORMAT}"
    try:
        return _find(name, folder) or _build(name, role, folder)
    except OSError as error:
        raise ModelError(
            f"Could not prepare the model {name} in {cache_dir} ({first_line(error)}): "
            "make sure that the folder is writable and has 1 GB free."
        ) from error


def _find(name: str, folder: Path) -> Build | None:
    """Finds the build in a folder, unless it is of another revision, or any of its files is missing or damaged."""
    try:
        record = json.loads((folder / _MANIFEST).read_bytes())
        manifest = Manifest(**record["manifest"])
        return Build(folder, manifest) if record == _record(name, folder, manifest) else None
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None


def _build(name: str, role: ModelRole, folder: Path) -> Build:
    # Both are slow to import, and a warm start does without them.
    from filelock import FileLock

    from nlu.models.conversion import convert

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if built_meanwhile := _find(name, folder):
            return built_meanwhile
        source = fetch(name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            manifest = convert(name, role, source, folder)
            # Written last: until it is whole, the folder counts as empty.
            (folder / _MANIFEST).write_text(json.dumps(_record(name, folder, manifest)))
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return Build(folder, manifest)


def _record(name: str, folder: Path, manifest: Manifest) -> dict[str, object]:
    """Makes the content of manifest.json. A damaged weight would load unnoticed, so each start reads every byte."""
    files = [folder / file for file in (GRAPH, WORDS, TOKENIZER)]
    return {
        "manifest": asdict(manifest),
        "revision": REVISIONS.get(name),
        "sizes": [file.stat().st_size for file in files],
        "checksums": list(map(_checksum, files)),
    }


def _checksum(path: Path) -> int:
    """Computes a file's CRC-32, which finds accidental damage in a third of the time that SHA-256 takes."""
    checksum = 0
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            checksum = zlib.crc32(piece, checksum)
    return checksum
