"""Writes spans as WhatsApp's text, which has *bold* but no labelled links and no way to escape a character."""

import re
from collections.abc import Iterable
from itertools import groupby

from bot.channels.delivery.cutting import after_last_break, fitting, utf16_length
from knowledge_base.cleaning import one_line
from knowledge_base.markup import Span, plain_text

_BOLD = re.compile(r"(?<![\w*])\*[^\s*][^*\n]*(?<!\s)\*(?![\w*])")
_LINE = re.compile(r"\S(?:.*\S)?")


def whatsapp_text(spans: Iterable[Span]) -> str:
    """Writes spans. Bold is left out where WhatsApp would show its asterisks, or take one as part of an address."""
    runs = [(bold, plain_text(run)) for bold, run in groupby(filter(lambda span: span.text, spans), _is_bold)]
    texts = ["", *(text for _, text in runs), ""]
    marked = (
        _LINE.sub(r"*\g<0>*", text) if bold and _stands_free(texts[place], text, texts[place + 2]) else text
        for place, (bold, text) in enumerate(runs)
    )
    return "".join(marked).replace("(mailto:", "(").strip()


def pages(text: str, room: int) -> list[str]:
    """Cuts a text into pieces of at most that many units, at the best breaks and outside bold words.

    Joined again, the pieces are the text.
    """
    found, start = [], 0
    while start < len(text):
        page = fitting(text[start : start + room], room)
        if start + len(page) < len(text):
            solid = _BOLD.sub(lambda bold: "*" * len(bold[0]), text[start : start + 2 * room])[: len(page)]
            page = page[: len(page) - after_last_break(solid)]
        found.append(page)
        start += len(page)
    return found


def clipped(label: str, room: int) -> str:
    """Fits a label on one line of a button."""
    line = one_line(label) or "…"
    return line if utf16_length(line) <= room else fitting(line, room - 1).rstrip() + "…"


def _is_bold(span: Span) -> bool:
    return span.bold and not span.url


def _stands_free(before: str, text: str, after: str) -> bool:
    is_joined = re.fullmatch(r"[\w*]\S", before[-1:] + text[0]) or re.fullmatch(r"\S[\w*]", text[-1] + after[:1])
    return not (is_joined or "*" in text or "://" in text)
