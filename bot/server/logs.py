"""Sets up a server's log."""

import logging
from collections import OrderedDict

from bot.channels.logs import RedactingFormatter

REPEAT_SECONDS = 60
_LINES_REMEMBERED = 100


class RepeatFilter(logging.Filter):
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
    """Logs to standard error. The handler drops libraries' lines below a warning, since some set their own level."""
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or record.name.startswith("bot."))
    handler.addFilter(RepeatFilter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    # The pool logs a traceback when it tidies up after a lost connection. Loket reports the outage itself, in one line.
    logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)
    logging.captureWarnings(True)
