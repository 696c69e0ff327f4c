"""Measures and cuts text for a service that limits a message's length."""


def units(text: str) -> int:
    """Counts UTF-16 units, which is safe whether a service counts those or characters."""
    return len(text.encode("utf-16-le", "replace")) // 2


def fitting(text: str, room: int) -> str:
    """Gives as much of the start of a text as fits in that many units."""
    return text[:room].encode("utf-16-le", "replace")[: 2 * room].decode("utf-16-le", "ignore")


def after_last_break(text: str) -> int:
    """Counts the characters that follow the best place to cut: after a paragraph, a line, a sentence or a word."""
    for mark in ("\n\n", "\n", ". ", " "):
        if (place := text.rfind(mark, len(text) // 2)) >= 0:
            return len(text) - place - len(mark)
    return 0
