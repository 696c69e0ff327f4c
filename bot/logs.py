"""The server's log, which never shows a secret, whichever library writes the line."""

import logging
import re

_TOKEN = re.compile(r"\d{5,}(?::|%3[Aa])[\w-]{30,}")
_secrets: set[str] = set()


def keep_secret(secret: str) -> None:
    _secrets.add(secret)


def redact(text: str) -> str:
    for secret in tuple(_secrets):
        text = text.replace(secret, "[secret]")
    return _TOKEN.sub("[secret]", text)


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def start_logging() -> None:
    """Libraries speak from warnings up. The handler sees to that, since some set their own logger's level."""
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or record.name.startswith("bot."))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.captureWarnings(True)
