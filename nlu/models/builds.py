"""The cache of built models: one folder a model, made on first use and unseen until it is whole."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from nlu.errors import ModelError, first_line
from nlu.models.sources import fetch, fingerprint

Role = Literal["encoder", "reranker"]

# Raise this with any change to the built files. It also retires the embeddings that the old ones made.
FORMAT = 1

GRAPH = "graph.onnx"
WORDS = "words.npy"
TOKENIZER = "tokenizer.json"
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    weights: str
    tokenizer: str
    dimension: int
    token_limit: int


@dataclass(frozen=True)
class Build:
    folder: Path
    manifest: Manifest


def find_or_build(name: str, role: Role, cache_dir: Path) -> Build:
    folder = cache_dir / "models" / f"{role}-{fingerprint(name)}-{FORMAT}"
    try:
        return _find(folder) or _build(name, role, folder)
    except OSError as error:
        raise ModelError(
            f"Could not prepare the model {name} in {cache_dir} ({first_line(error)}): "
            "make sure that the folder is writable and has 1 GB free."
        ) from error


def _find(folder: Path) -> Build | None:
    """The build in a folder, unless a part of it is missing or cut short."""
    try:
        record = json.loads((folder / _MANIFEST).read_bytes())
        return Build(folder, Manifest(**record["manifest"])) if record["sizes"] == _sizes(folder) else None
    except (FileNotFoundError, ValueError):
        return None


def _build(name: str, role: Role, folder: Path) -> Build:
    # Both are slow to import, and a warm start does without them.
    from filelock import FileLock

    from nlu.models.conversion import convert

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if built_meanwhile := _find(folder):
            return built_meanwhile
        source = fetch(name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            manifest = convert(name, role, source, folder)
            # Written last: until it is whole, the folder counts as empty.
            (folder / _MANIFEST).write_text(json.dumps({"manifest": asdict(manifest), "sizes": _sizes(folder)}))
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return Build(folder, manifest)


def _sizes(folder: Path) -> list[int]:
    return [(folder / file).stat().st_size for file in (GRAPH, WORDS, TOKENIZER)]
