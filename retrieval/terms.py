"""The terms that keyword search compares: the stems of the words that carry a topic."""

import inspect
import json
import uuid
from collections.abc import Iterable, Set
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from nlu.models.sources import digest
from nlu.text import stemming
from nlu.text.stop_words import STOP_WORDS

# These say what kind of answer is wanted, which is the reranker's business. Statements seldom hold them, so BM25
# would take them for rare and telling words.
_ASKING = """
    apa bagaimana bagaimanakah berapa berapakah darimana darimanakah dimaksud dimanakah kapan kapankah kemanakah kenapa
    maksud mana manakah mengapa seberapa siapa siapakah are does how is of the what when where which why
"""

NO_TOPIC = STOP_WORDS | frozenset(_ASKING.split())


def topic_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in NO_TOPIC]


def stem_vocabulary(words: Set[str], folder: Path) -> dict[str, str]:
    """Each word's stem. Stemming would be most of a start's work, so the last vocabulary's stems are kept on disk."""
    path = folder / "stems.json"
    stemmer = digest(inspect.getsource(stemming) + version("PySastrawi"))
    known: dict[str, str] = {}
    with suppress(OSError, ValueError, KeyError, TypeError):
        known = dict(json.loads(path.read_bytes())[stemmer])
    stems = {word: known.get(word) or stemming.stem(word) for word in words}
    if stems != known:
        partial = folder / f"{uuid.uuid4().hex}.part"
        with suppress(OSError):
            partial.write_text(json.dumps({stemmer: stems}))
            partial.replace(path)
    return stems
