"""Writes and reads the stamp on each row of an export, which tells a later import what its editor started from."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

CONTINUED = "+"  # follows the stamp on a row that leaves its entry's values to the first row

_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_WRITTEN = re.compile(r"(?i)r(\d{1,18})-(\d{8})-([\da-f]{1,14})")


@dataclass(frozen=True)
class Stamp:
    """The day of an export, and the last change before it.

    Another base may have a change with the same number, but not at the same microsecond.
    """

    day: date
    revision: int
    changed_at: datetime

    def __str__(self) -> str:
        return f"r{self.revision}-{self.day:%Y%m%d}-{(self.changed_at - _EPOCH) // _TICK:x}"


def read_stamp(text: str) -> Stamp | None:
    """Reads a stamp from its cell. Anything else gives None."""
    if found := _WRITTEN.fullmatch(text.removesuffix(CONTINUED)):
        with suppress(ValueError):
            return Stamp(date.fromisoformat(found[2]), int(found[1]), _EPOCH + int(found[3], 16) * _TICK)
    return None
