"""A unit's opening hours. Its time zone, holidays and reply time are the office's."""

from dataclasses import replace
from functools import lru_cache

from bot.office.hours import Hours, Office, checked_changes
from knowledge_base.content.units import Unit


def office_of(office: Office, unit: Unit | None) -> Office:
    """Gives the office as a unit's students meet it, with the unit's hours if it has its own."""
    return replace(office, hours=_read(unit.hours)) if unit and unit.hours else office


def check_hours(office: Office, hours: str) -> None:
    """Raises for hours that cannot be read, or that name another time zone than the office's."""
    checked_changes({}, {"office_hours": hours, "time_zone": office.zone.key})


@lru_cache(maxsize=100)
def _read(hours: str) -> Hours:
    return Office.from_preferences({"office_hours": hours}).hours
