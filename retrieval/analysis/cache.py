"""Keeps articles' analyses on disk by content, and puts together those of any list of articles."""

import sys
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

import numpy as np

import nlu.text
import retrieval
from nlu.models.shards import MERGE_AFTER, Arrays, ShardFolder, key_of
from retrieval.analysis.articles import Analysis, Columns, analyse
from retrieval.analysis.string_lists import StringLists
from retrieval.structure.sections import Document

_END = b"\xff"  # of a stored string, since UTF-8 never has it
_ARRAYS = [name + part for name in Columns._fields for part in ("", " ids", " bounds")]

# An analysis, and the row in it of each article that it is used for.
Source = tuple[Analysis, dict[bytes, int]]


def analysis_of(documents: Sequence[Document], folder: Path) -> Analysis:
    """Gives what `analyse` would, having analysed only the articles that the folder does not hold."""
    code = _code_version()
    keys = [key_of(f"{code} {len(one.id)} {len(one.title)} {one.id}{one.title}{one.text}") for one in documents]
    shards = ShardFolder(folder, _ARRAYS)
    sources = [(_unpacked(shard.arrays), shard.rows) for shard in shards.find(set(keys))]
    if len(sources) > MERGE_AFTER:
        # Each edit leaves a shard. The largest stays as it is, since it is often most of the base.
        scattered = sorted(sources, key=lambda source: len(source[0].words.ids))[:-1]
        merged = [key for _, rows in scattered for key in rows]
        shards.add(merged, _packed(_gathered(merged, scattered)))
    found = {key for _, rows in sources for key in rows}
    if missing := {key: document for key, document in zip(keys, documents, strict=True) if key not in found}:
        sources.append((analyse(missing.values()), {key: row for row, key in enumerate(missing)}))
        shards.add(list(missing), _packed(sources[-1][0]))
    return _gathered(keys, sources)


@cache
def _code_version() -> str:
    """Changes with any code or word list that an analysis could depend on, so that no stale one is ever read."""
    folders = (Path(package.__file__ or "").parent for package in (retrieval, nlu.text))
    files = sorted(file for folder in folders for pattern in ("*.py", "*.txt") for file in folder.rglob(pattern))
    return key_of(repr([sys.version_info[:2], version("PySastrawi"), *map(Path.read_bytes, files)])).hex()


def _gathered(keys: Sequence[bytes], sources: Sequence[Source]) -> Analysis:
    analyses = [analysis for analysis, _ in sources] or [analyse([])]
    offsets = accumulate((len(analysis.sections) for analysis in analyses), initial=0)
    row_of = {
        key: offset + row for (_, rows), offset in zip(sources, offsets, strict=False) for key, row in rows.items()
    }
    wanted = np.array([row_of[key] for key in keys], np.int64)
    return Columns(*(StringLists.gathered(column, wanted) for column in zip(*analyses, strict=True)))


def _packed(analysis: Analysis) -> Arrays:
    arrays: Arrays = {}
    for name, column in zip(Columns._fields, analysis, strict=True):
        text = b"".join(string.encode(errors="surrogatepass") + _END for string in column.vocabulary)
        arrays |= {name: np.frombuffer(text, np.uint8), f"{name} ids": column.ids, f"{name} bounds": column.bounds}
    return arrays


def _unpacked(arrays: Arrays) -> Analysis:
    def column(name: str) -> StringLists:
        vocabulary = [one.decode(errors="surrogatepass") for one in arrays.pop(name).tobytes().split(_END)[:-1]]
        return StringLists(vocabulary, arrays[f"{name} ids"], arrays[f"{name} bounds"])

    return Columns(*map(column, Columns._fields))
