"""Cleans text that comes from outside, for each place that it may go: a database, one line, or a terminal."""

import re
import unicodedata

_LINE_BREAK = re.compile(r"\r\n?|[\v\x85\u2028\u2029]")
_UNSTORABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def storable(text: str) -> str:
    """Replaces each NUL and each half of a surrogate pair, which the databases refuse. No character moves."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def tidy(text: str) -> str:
    """Unifies line breaks, spaces and accents, and drops what a database or a spreadsheet cannot hold."""
    text = _UNSTORABLE.sub("", _LINE_BREAK.sub("\n", text))
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def without_invisible(text: str) -> str:
    """Removes the invisible marks and odd spaces that come with copied text, such as a number from a phone."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def one_line(text: str) -> str:
    """Turns each run of white space into one space, and trims the ends."""
    return " ".join(text.split())


def printable(text: str) -> str:
    """Puts a space for each character that a terminal could take as a command. Line breaks and tabs stay."""
    return "".join(character if character.isprintable() or character in "\n\t" else " " for character in text)


def printable_line(text: str) -> str:
    """Makes text safe for a terminal, on one line."""
    return one_line(printable(text))
