"""Where a model's published files come from: a local folder, or the Hugging Face Hub."""

import hashlib
import sys
from pathlib import Path

from nlu.errors import ModelError, first_line
from nlu.models.defaults import REVISIONS

WEIGHTS = "model.safetensors"
FILES = ["config.json", "modules.json", "sentence_bert_config.json", "*Pooling/config.json", "tokenizer.json", WEIGHTS]


def fingerprint(name: str) -> str:
    """Identifies a model without reading it: a hub id by its name, a folder by its files' sizes and dates."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return digest(name)
    files = sorted(path for path in folder.resolve().glob("*") if path.is_file())
    return digest(repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]))


def lasting_name(name: str) -> str:
    """Gives a name that means the same model from any working directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def digest(text: str) -> str:
    """Makes a short hash of a text."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def fetch(name: str) -> Path:
    """Gives the folder that holds a model's files, after downloading them if `name` is a hub id."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if folder.is_absolute() or name.startswith("."):
        raise ModelError(f"The model folder {name} does not exist: correct the path, or name a Hugging Face model.")

    from huggingface_hub import snapshot_download  # Slow to import, and needed on the first run alone.

    print(f"Fetching the model {name} (first run only)...", file=sys.stderr)
    try:
        return Path(snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=FILES))
    except Exception as error:  # The hub, its HTTP client and its storage client share no base class.
        raise ModelError(
            f"Could not download the model {name} ({first_line(error)}): check its name and the connection to "
            "huggingface.co and try again, or copy its files here and name their folder as the model."
        ) from error
