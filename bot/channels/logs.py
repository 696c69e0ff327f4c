"""Keeps the channels' secrets out of the log, whichever library writes the line."""

import logging
import re

from knowledge_base.cleaning import one_line

_TOKEN = re.compile(r"\d{5,}(?::|%3[Aa])[\w-]{30,}|\bEAA[A-Za-z0-9]{40,}")  # Telegram's, and Meta's
_secrets: set[str] = set()


def keep_secret(secret: str) -> None:
    """Adds a secret to those that `redact` hides, for the life of this process."""
    _secrets.add(secret)


def redact(text: str) -> str:
    """Hides the known secrets in a text, and anything shaped like a token of Telegram's or Meta's."""
    for secret in sorted(_secrets, key=len, reverse=True):  # a shorter one may be a part of a longer one
        text = text.replace(secret, "[secret]")
    return _TOKEN.sub("[secret]", text)


def describe(error: object) -> str:
    """Puts an error on one short line, with no secret in it."""
    return redact(one_line(str(error)))[:200]


class RedactingFormatter(logging.Formatter):
    """Hides every secret in a line, tracebacks included."""

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))
