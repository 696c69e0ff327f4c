"""Which models a set of fitted weights belongs to. Under other models its probabilities are not calibrated."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER, REVISIONS, WEIGHT_DIGESTS
from nlu.models.sources import WEIGHTS

# From a model's role, "encoder" or "reranker", to its identity. Fitted weights are saved with one.
FittedWith = Mapping[str, str]

_DEFAULTS = {"encoder": DEFAULT_ENCODER, "reranker": DEFAULT_RERANKER}
_DIGESTED_BYTES = 1 << 20


def identity(name: str) -> str:
    """Gives a model's name and revision. A folder that holds a copy of a pinned model counts as that model."""
    if (weights := Path(name).expanduser() / WEIGHTS).is_file():
        name = WEIGHT_DIGESTS.get(weights_digest(weights), name)
    return f"{name}@{REVISIONS[name]}" if name in REVISIONS else name


def default_models(*roles: str) -> FittedWith:
    """Identifies the default models of these roles, for a fitting command to save beside its weights."""
    return {role: identity(_DEFAULTS[role]) for role in roles}


def weights_digest(path: Path) -> str:
    """Hashes the end of a weights file, which any training changes. Reading it all would slow every start."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _DIGESTED_BYTES, 0))
        return hashlib.sha256(file.read()).hexdigest()[:16]
