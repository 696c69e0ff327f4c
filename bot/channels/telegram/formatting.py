"""Writes spans as Telegram's HTML, in as many messages as its limits call for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from itertools import groupby

from bot.channels.delivery.cutting import after_last_break, fitting, utf16_length
from knowledge_base.markup import Span, plain_text

MAX_LENGTH = 4096  # UTF-16 units of visible text
_MAX_MARKED = 45  # bold or linked spans. Each may be two entities, and Telegram ignores those past 100.
_MAX_ADDRESS_BYTES = 6000  # with the text escaped at its worst, this keeps a message below Telegram's 32,768 bytes


def as_messages(spans: Iterable[Span], *, heading: str = "") -> list[str]:
    """Writes spans as the texts of one or more messages.

    Each message is whole HTML and starts with `heading`. Spans are cut before they are marked up.
    """
    pages = _pages([_sendable(span) for span in spans], MAX_LENGTH - utf16_length(heading))
    shown = (page for page in pages if any(span.text.strip() for span in page))
    return [escape(heading, quote=False) + "".join(map(_html, _joined(page))).strip() for page in shown]


def _sendable(span: Span) -> Span:
    """Turns a link that Telegram would refuse into plain text. It finds an e-mail address there by itself."""
    if span.url and (not span.url.startswith("http") or _address_bytes(span) > _MAX_ADDRESS_BYTES):
        return Span(plain_text([span]).replace("(mailto:", "("), span.bold)
    return span


def _pages(spans: list[Span], room: int) -> Iterator[list[Span]]:
    spans.reverse()
    while spans:
        page = _take(spans, room)
        if spans:
            _give_back(page, spans, after_last_break("".join(span.text for span in page)))
        yield page


def _take(stack: list[Span], room: int) -> list[Span]:
    """Takes as much off the stack of spans as one message holds."""
    page: list[Span] = []
    marked = addresses = 0
    while stack:
        span = stack[-1]
        marked += bool(span.bold or span.url)
        addresses += _address_bytes(span)
        if marked > _MAX_MARKED or addresses > _MAX_ADDRESS_BYTES:
            break
        start = fitting(span.text, room)
        page.append(replace(span, text=start))
        if len(start) < len(span.text):
            stack[-1] = replace(span, text=span.text[len(start) :])
            break
        room -= utf16_length(stack.pop().text)
    return page


def _give_back(page: list[Span], stack: list[Span], characters: int) -> None:
    """Moves a page's last characters back onto the stack, so that it ends at a good break."""
    while characters:
        span = page.pop()
        kept = max(0, len(span.text) - characters)
        characters -= len(span.text) - kept
        stack.append(replace(span, text=span.text[kept:]))
        if kept:
            page.append(replace(span, text=span.text[:kept]))


def _joined(page: list[Span]) -> Iterator[Span]:
    for (bold, url), run in groupby(page, lambda span: (span.bold, span.url)):
        yield Span("".join(span.text for span in run), bold, url)


def _address_bytes(span: Span) -> int:
    return len(escape(span.url or "").encode())


def _html(span: Span) -> str:
    html = escape(span.text, quote=False)
    if span.url and html:
        html = f'<a href="{escape(span.url)}">{html}</a>'
    return f"<b>{html}</b>" if span.bold and html else html
