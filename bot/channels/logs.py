"""The server's log, which never shows a secret, whichever library writes the line."""

import logging
import re
from collections import OrderedDict

_TOKEN = re.compile(r"\d{5,}(?::|%3[Aa])[\w-]{30,}")
_secrets: set[str] = set()

REPEAT_SECONDS = 60
_LINES_REMEMBERED = 100


def keep_secret(secret: str) -> None:
    _secrets.add(secret)


def redact(text: str) -> str:
    for secret in tuple(_secrets):
        text = text.replace(secret, "[secret]")
    return _TOKEN.sub("[secret]", text)


def describe(error: object) -> str:
    """Puts an error on one short line, with no secret in it."""
    return redact(" ".join(str(error).split()))[:200]


class RedactingFormatter(logging.Formatter):
    """Hides every secret in a line, tracebacks included."""

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


class Repeats(logging.Filter):
    """Shows the same warning once a minute, since every loop and request meets an outage at once."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: OrderedDict[str, float] = OrderedDict()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or record.exc_info:
            return True
        line = record.getMessage()
        if 0 <= record.created - self._shown.get(line, 0) < REPEAT_SECONDS:
            return False
        self._shown[line] = record.created
        if len(self._shown) > _LINES_REMEMBERED:
            self._shown.popitem(last=False)
        return True


def start_logging() -> None:
    """Libraries speak from warnings up. The handler sees to that, since some set their own logger's level."""
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or record.name.startswith("bot."))
    handler.addFilter(Repeats())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.captureWarnings(True)
