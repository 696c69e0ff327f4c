"""The markup of an answer: **bold**, [label](address) and line breaks. Everything else is literal text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from knowledge_base.cleaning import one_line

_ADDRESS = r"(?:https?://|mailto:)(?:[^\s()]|\([^\s()]*\))+"
_LINK = re.compile(rf"\[([^\[\]\n]+)\]\(({_ADDRESS})\)")
_BOLD = re.compile(r"(?<!\*)\*\*(?![\s*])([^*\n]*[^\s*])\*\*(?!\*)")


@dataclass(frozen=True)
class Span:
    """A run of text. Channels render spans, and never read markup in their text."""

    text: str
    bold: bool = False
    url: str | None = None


def parse(markup: str) -> tuple[Span, ...]:
    """Cuts an answer into spans of plain, bold and linked text."""
    pieces = _BOLD.split(markup)
    return tuple(span for index, piece in enumerate(pieces) for span in _links(piece, bold=index % 2 == 1) if span.text)


def plain_text(spans: Iterable[Span]) -> str:
    """Writes spans for a channel with no links, where each address follows its label."""
    return "".join(
        f"{span.text} ({span.url})" if span.url and span.url.removeprefix("mailto:") != span.text else span.text
        for span in spans
    )


def unmarked(markup: str) -> str:
    """Strips the markup from a text. A link keeps its label and loses its address."""
    return "".join(span.text for span in parse(markup))


def shorten(text: str, length: int = 60) -> str:
    """Cuts a text to one line of at most that many characters, for a label or a quotation."""
    line = one_line(text)
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def _links(text: str, *, bold: bool) -> Iterator[Span]:
    start = 0
    for link in _LINK.finditer(text):
        yield Span(text[start : link.start()], bold)
        yield Span(link[1], bold, link[2])
        start = link.end()
    yield Span(text[start:], bold)
