"""Text to token ids, on either major version of the `tokenizers` library."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import tokenizers

from nlu.models.sources import digest

# No token is longer than this in practice, so the rest of a huge text need not be read before it is cut off.
_CHARACTERS_A_TOKEN = 16


@dataclass(frozen=True)
class Tokens:
    """Each token's id, and which text of a pair it is from."""

    ids: list[int]
    types: list[int]


@dataclass(frozen=True)
class Tokenizer:
    """Splits a text, or a pair of texts, into a model's tokens."""

    _encode: Callable[[tuple[str, ...]], Any]

    @classmethod
    def from_file(cls, path: Path) -> "Tokenizer":
        loaded: Any = tokenizers.Tokenizer.from_file(str(path))
        if not hasattr(loaded, "compile"):  # Version 0, which sentence-transformers still requires.
            return cls(lambda texts: loaded.encode(*texts))
        compiled = loaded.compile()
        return cls(lambda texts: compiled.encode(texts if len(texts) > 1 else texts[0]))

    def tokens(self, *texts: str, limit: int) -> Tokens:
        """Tokenises a text or a pair. Past `limit`, the end is dropped and the closing mark kept."""
        # A lone surrogate, as JSON and undecodable arguments can hold, is no text to the library.
        encoding = self._encode(tuple(t[: limit * _CHARACTERS_A_TOKEN].encode(errors="ignore").decode() for t in texts))
        ids, types = encoding.ids, encoding.type_ids
        return Tokens(ids[:-1][: limit - 1] + ids[-1:], types[:-1][: limit - 1] + types[-1:])


def copy_tokenizer(source: Path, target: Path) -> str:
    """Copies a tokenizer without its preset padding and truncation. Equal return values mean equal token ids."""
    spec = _splitting_at_spaces(json.loads(source.read_bytes()) | {"padding": None, "truncation": None})
    target.write_text(json.dumps(spec, ensure_ascii=False), encoding="utf-8")
    steps = [spec[step] for step in ("normalizer", "pre_tokenizer", "model", "post_processor")]
    return digest(json.dumps([steps, [(token["id"], token["content"]) for token in spec["added_tokens"]]]))


def _splitting_at_spaces(spec: dict[str, Any]) -> dict[str, Any]:
    """Gives XLM-R's tokenizer, which is published in two forms, the same form always, so that models can share it.

    One form squeezes runs of spaces and the other splits at them. They differ only on a space that ends the text.
    """
    normalisers = (spec["normalizer"] or {}).get("normalizers", [])
    if normalisers[1:] != [{"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]:
        return spec
    steps = [{"type": "WhitespaceSplit"}, spec["pre_tokenizer"]]
    return spec | {"normalizer": normalisers[0], "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps}}


_loaded: WeakValueDictionary[str, Tokenizer] = WeakValueDictionary()
_loading = Lock()


def shared_tokenizer(path: Path, identity: str) -> Tokenizer:
    """Gives one tokenizer for all the models that have the same: a multilingual vocabulary takes about 300 MB."""
    with _loading:
        tokenizer = _loaded.get(identity) or Tokenizer.from_file(path)
        _loaded[identity] = tokenizer
        return tokenizer
