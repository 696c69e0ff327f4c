"""Dates as Indonesian offices write them: the day first, or ISO."""

import re
from contextlib import suppress
from datetime import date

from knowledge_base.formats.notices import Kind, Place
from knowledge_base.markup import shorten

_MONTH_NAMES = (
    "januari january",
    "februari pebruari february",
    "maret mrt march",
    "april",
    "mei may",
    "juni june",
    "juli july",
    "agustus agt ags agst august",
    "september",
    "oktober october",
    "november nopember",
    "desember december",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_WEEKDAY = r"(?:(?:senin|selasa|rabu|kamis|jum['\u2019]?at|sabtu|minggu|ahad|[a-z]+day),? )?"
_TIME = r"(?:(?:t|,? (?:pukul )?)\d\d?[:.]\d\d.*)?"
_FORMS = [
    re.compile(_WEEKDAY + form + _TIME)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<day>\d\d?)[-/. ]+(?P<month>\d\d?|[a-z]+)[-/., ]+(?P<year>\d{4}|\d\d)",
        r"(?P<month>[a-z]+)\.? (?P<day>\d\d?),? (?P<year>\d{4})",
    )
]


def month_name(number: int) -> str:
    return _MONTH_NAMES[number - 1].split()[0].capitalize()


def as_date(text: str) -> date | None:
    plain = " ".join(text.lower().split())
    for form in _FORMS:
        if found := form.fullmatch(plain):
            with suppress(ValueError):
                year = int(found["year"]) + (2000 if len(found["year"]) == 2 else 0)
                return date(year, _MONTHS.get(found["month"]) or int(found["month"]), int(found["day"]))
    return None


def read_date(text: str, place: Place) -> date | None:
    """None for an empty cell or a dash. Anything else must be a date."""
    if not text.strip("-\u2013\u2014 "):
        return None
    if day := as_date(text):
        return day
    raise place.refusal(Kind.BAD_DATE, text=shorten(text))
