"""Turns a model's published files into the files that ONNX Runtime serves from."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Importing it teaches NumPy bfloat16, in which some models are published.
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from nlu.errors import ModelError, first_line
from nlu.models.build_format import GRAPH, TOKENIZER, WORDS, Manifest, ModelRole
from nlu.models.graph import Head, build_graph, first_position
from nlu.models.sources import WEIGHTS, fingerprint
from nlu.models.tokenizer import copy_tokenizer

_ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
_POOLINGS: dict[str, Head] = {"mean": "mean", "mean_tokens": "mean", "cls": "first", "cls_token": "first"}
_ROWS_A_STEP = 16_384


class _Unsupported(Exception):
    """Holds what it is about the model that the graph cannot express."""


def convert(name: str, role: ModelRole, source: Path, target: Path) -> Manifest:
    """Builds the model in `source` into `target`, and describes it. One that cannot be built raises `ModelError`."""
    try:
        return _convert(role, source, target)
    except _Unsupported as reason:
        raise ModelError(
            f"The {role} {name} cannot run on ONNX Runtime, because {reason}: "
            "install the torch extra (pip install '.[torch]' in Loket's folder) and choose the torch backend."
        ) from None
    except (KeyError, ValueError, SafetensorError) as error:
        raise ModelError(
            f"The files of the {role} {name} are damaged or of another kind of model ({first_line(error)}): "
            f"check the name, or replace {source} with a fresh copy."
        ) from error


def _convert(role: ModelRole, source: Path, target: Path) -> Manifest:
    if not (source / "config.json").is_file():
        raise ValueError("there is no config.json")
    config = _read(source / "config.json")
    _check(config, source)
    head = _pooling(source) if role == "encoder" else _classifier(config)
    limit = config["max_position_embeddings"] - first_position(config)
    if role == "encoder" and (settings := source / "sentence_bert_config.json").is_file():
        limit = min(limit, _read(settings).get("max_seq_length") or limit)

    with safe_open(source / WEIGHTS, framework="numpy") as file:
        stored = file.keys()
        names = {name.removeprefix("bert.").removeprefix("roberta."): name for name in stored}

        def weights(name: str) -> NDArray[np.float32]:
            return np.asarray(file.get_tensor(names[name]), dtype=np.float32)

        (target / GRAPH).write_bytes(build_graph(weights, config, head).SerializeToString())
        _write_words(file.get_slice(names["embeddings.word_embeddings.weight"]), target / WORDS)
    tokenizer = copy_tokenizer(source / "tokenizer.json", target / TOKENIZER)
    return Manifest(fingerprint(str(source)), tokenizer, dimension=config["hidden_size"], token_limit=limit)


def _check(config: dict[str, Any], source: Path) -> None:
    if config["model_type"] not in _ARCHITECTURES:
        raise _Unsupported(f"its architecture is {config['model_type']}")
    if config["hidden_act"] != "gelu" or config.get("position_embedding_type", "absolute") != "absolute":
        raise _Unsupported("its layers differ from BERT's")
    for file in (WEIGHTS, "tokenizer.json"):
        if not (source / file).is_file():
            raise _Unsupported(f"it has no {file}")


def _pooling(source: Path) -> Head:
    if not (source / "modules.json").is_file():
        raise _Unsupported("it has no modules.json to say how its tokens are pooled")
    modules = {module["type"].rpartition(".")[2]: module["path"] for module in _read(source / "modules.json")}
    if modules.keys() - {"Normalize"} != {"Transformer", "Pooling"}:
        raise _Unsupported(f"its modules are {', '.join(modules)}")
    if not (path := source / modules["Pooling"] / "config.json").is_file():
        raise ValueError(f"there is no {modules['Pooling']}/config.json")
    pooling = _read(path)
    flagged = [key.removeprefix("pooling_mode_") for key in pooling if key.startswith("pooling_mode_") and pooling[key]]
    mode = str(pooling.get("pooling_mode") or " and ".join(flagged))
    if mode not in _POOLINGS or not pooling.get("include_prompt", True):
        raise _Unsupported(f"of the way it pools its tokens ({mode})")
    return _POOLINGS[mode]


def _classifier(config: dict[str, Any]) -> Head:
    if len(config.get("id2label", ())) != 1:
        raise ValueError("a reranker gives one score for a pair of texts")
    return "classifier"


def _write_words(table: Any, path: Path) -> None:
    """Writes the word table in half precision, a slice at a time, since the whole is most of the model."""
    rows, width = table.get_shape()
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f2", "fortran_order": False, "shape": (rows, width)})
        for start in range(0, rows, _ROWS_A_STEP):
            file.write(table[start : min(start + _ROWS_A_STEP, rows)].astype("<f2").tobytes())


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
