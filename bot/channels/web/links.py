"""Makes links of the web and e-mail addresses that a text has in plain words, as chat apps do by themselves."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from knowledge_base.markup import Span

_IN_PATH = r"""[^\s<>()\[\]"“”]"""
_PATH = rf"(?:{_IN_PATH}|\({_IN_PATH}*+\))*"
_HOST = r"(?:[a-z0-9-]++\.)+"
# A bare host needs a well-known ending, or "S.Si" and "panduan.pdf" would be links.
_BARE = rf"www\.{_HOST}[a-z]+|{_HOST}(?:id|com|org|net|edu|gov)|(?:bit\.ly|wa\.me|t\.me|forms\.gle|youtu\.be)(?=/)"
_ADDRESS = re.compile(
    rf"(?P<whole>\bhttps?://\w{_PATH})"
    rf"|(?<![\w.+@/-])(?:(?P<mail>[\w.+-]++@{_HOST}[a-z]+)|(?:{_BARE})(?![\w@-]|\.\w)(?:[/?#]{_PATH})?)",
    re.IGNORECASE,
)
_DOT_IN_WORD = re.compile(r"\.[A-Za-z]")
_ENDS_SENTENCE = ".,;:!?'*…"


def with_links(spans: Iterable[Span]) -> list[Span]:
    """Cuts each address out of its span, as a link of its own."""
    return [piece for span in spans for piece in (_split(span) if _may_link(span) else [span]) if piece.text]


def _may_link(span: Span) -> bool:
    """Whether a span could hold an address. Most cannot, and this says so far sooner than the full pattern."""
    return not span.url and bool("://" in span.text or _DOT_IN_WORD.search(span.text))


def _split(span: Span) -> Iterator[Span]:
    start = 0
    for found in _ADDRESS.finditer(span.text):
        text = found[0].rstrip(_ENDS_SENTENCE)
        scheme = "" if found["whole"] else "mailto:" if found["mail"] else "https://"
        yield replace(span, text=span.text[start : found.start()])
        yield replace(span, text=text, url=scheme + text)
        start = found.start() + len(text)
    yield replace(span, text=span.text[start:]) if start else span
