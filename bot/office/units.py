"""A unit's opening hours. Its time zone, holidays and reply time are the office's."""

from dataclasses import replace
from functools import lru_cache

from bot.office.hours import Office, checked_changes
from bot.office.typed_hours import read_hours
from knowledge_base.content.units import Unit

_read_hours = lru_cache(maxsize=100)(read_hours)


def office_of(office: Office, unit: Unit | None) -> Office:
    """Gives the office as a unit's students meet it, with the unit's hours if it has its own."""
    return replace(office, hours=_read_hours(unit.hours)) if unit and unit.hours else office


def check_hours(office: Office, hours: str) -> None:
    """Raises for hours that cannot be read, or that name another time zone than the office's."""
    checked_changes({}, {"office_hours": hours, "time_zone": office.zone.key})
