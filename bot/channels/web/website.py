"""Reads what an admin chose for the campus's website: which sites may show the chat, and its colour."""

import re
from dataclasses import dataclass
from typing import Self

from pydantic import AnyHttpUrl, ValidationError

from knowledge_base.content.record_stores import PREFERENCES
from knowledge_base.storage.database import Transaction

ORIGINS, COLOUR = "web_origins", "web_colour"  # the names of the preferences
DEFAULT_COLOUR = "#0f6a73"
_HOST = re.compile(r"localhost|[a-z0-9-]+(?:\.[a-z0-9-]+)+")
_LEAST_CONTRAST = 4.5  # WCAG's, for text


@dataclass(frozen=True)
class Website:
    """The choices as they stand. They go into a header and a script, so a stored value is checked again here."""

    origins: tuple[str, ...]
    colour: str

    @classmethod
    def stored(cls, transaction: Transaction) -> Self:
        chosen = {name: one.value for name, one in PREFERENCES.find(transaction, (ORIGINS, COLOUR)).items()}
        origins, colour = map(origin_of, chosen.get(ORIGINS, "").split()), chosen.get(COLOUR, "")
        return cls(tuple(filter(None, origins)), colour if is_readable(colour) else DEFAULT_COLOUR)


def origin_of(address: str) -> str | None:
    """Gives the origin of a typed or pasted address as a browser writes it, or None if it is no site's."""
    try:
        url = AnyHttpUrl(address if "://" in address else f"https://{address}")
    except ValidationError:
        return None
    if url.username or not _HOST.fullmatch(url.host or ""):
        return None
    is_usual_port = url.port == (443 if url.scheme == "https" else 80)
    return f"{url.scheme}://{url.host}" + ("" if is_usual_port else f":{url.port}")


def is_readable(colour: str) -> bool:
    """Whether a text is a colour such as #0f6a73, and dark enough to carry white text, by WCAG's formula."""
    if not re.fullmatch(r"#[0-9a-f]{6}", colour):
        return False
    shares = (byte / 255 for byte in bytes.fromhex(colour[1:]))
    red, green, blue = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in shares)
    return bool(1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) >= _LEAST_CONTRAST)
