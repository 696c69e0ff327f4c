"""Measures and cuts text for a service that limits a message's length."""

from collections.abc import Sequence

from bot.answering.labels.cutting import told_apart
from knowledge_base.delivery.messages import Button, Verb

_NUMBER_WIDTH = len("1. ")


def utf16_length(text: str) -> int:
    """Counts UTF-16 units, which is safe whether a service counts those or characters."""
    return len(text.encode("utf-16-le", "replace")) // 2


def fitting(text: str, room: int) -> str:
    """Gives as much of the start of a text as fits in that many units."""
    return text[:room].encode("utf-16-le", "replace")[: 2 * room].decode("utf-16-le", "ignore")


def button_texts(buttons: Sequence[Button], room: int) -> dict[Button, str]:
    """Gives each button's number and label, such that no two entries or topics read alike when cut to `room`."""
    named = [one for one in buttons if one.tap and one.tap.verb in (Verb.CHOOSE, Verb.SHOW, Verb.MENU)]
    room -= _NUMBER_WIDTH * any(one.number for one in named)
    labels = dict(zip(named, told_apart([one.label for one in named], room), strict=True))
    return {one: (f"{one.number}. " if one.number else "") + labels.get(one, one.label) for one in buttons}


def after_last_break(text: str) -> int:
    """Counts the characters that follow the best place to cut: after a paragraph, a line, a sentence or a word."""
    for mark in ("\n\n", "\n", ". ", " "):
        if (place := text.rfind(mark, len(text) // 2)) >= 0:
            return len(text) - place - len(mark)
    return 0
