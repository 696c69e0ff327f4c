"""Reads dates as Indonesian offices write them: the day first, or ISO."""

import re
from contextlib import suppress
from datetime import date

from knowledge_base.cleaning import one_line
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
MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_WEEKDAY = r"(?:(?:senin|selasa|rabu|kamis|jum['\u2019]?at|sabtu|minggu|ahad|[a-z]+day),? )?"
_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?"
_TO = r" ?(?:\.\.|[-\u2013\u2014]|s\.?/? ?d\.?|sampai(?: dengan)?|hingga|to) ?"
_ZONE = r"(?: ?(?:z|wib|wita|wit|utc|gmt))?(?: ?[-+]\d\d?(?::?\d\d)?)?"
_TIME = rf"(?:(?:t|,? (?:pukul |jam )?){_CLOCK}(?:{_TO}{_CLOCK})?{_ZONE})?"
_LONGEST = 120  # characters in a span of dates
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
    """Gives a month's Indonesian name. January is 1."""
    return _MONTH_NAMES[number - 1].split()[0].capitalize()


def as_date(text: str) -> date | None:
    """Reads the one day that a text names, with or without a weekday and a time. Anything else gives None."""
    plain = one_line(text.lower())
    for form in _FORMS:
        if found := form.fullmatch(plain):
            with suppress(ValueError):
                year = int(found["year"]) + (2000 if len(found["year"]) == 2 else 0)
                return date(year, MONTHS.get(found["month"]) or int(found["month"]), int(found["day"]))
    return None


def as_span(text: str) -> tuple[date, date] | None:
    """Reads the first and last day of "17/8/2027", "9-12 Maret 2027" or "24 Des 2027 s.d. 2 Jan 2028", as written."""
    plain = one_line(text.lower())
    for dash in re.finditer(_TO, plain) if len(plain) <= _LONGEST else ():
        if last := as_date(plain[dash.end() :]):
            start = plain[: dash.start()]
            if first := as_date(start) or as_date(f"{start} {last.year}") or as_date(f"{start} {last:%m %Y}"):
                return first, last
    return (day, day) if (day := as_date(plain)) else None


def read_date(text: str, place: Place) -> date | None:
    """Reads a cell's date. An empty cell or a dash gives None, and anything else is refused."""
    if not text.strip("-\u2013\u2014 "):
        return None
    if day := as_date(text):
        return day
    raise place.refusal(Kind.BAD_DATE, text=shorten(text))
