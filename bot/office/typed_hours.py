"""Reads opening hours and time zones as staff type them."""

import re
from collections.abc import Iterator
from datetime import timedelta
from zoneinfo import ZoneInfo, available_timezones

from bot.office.texts import DAYS
from knowledge_base.errors import LoketError

Spans = tuple[tuple[timedelta, timedelta], ...]  # when it opens and closes in one day
Hours = tuple[Spans, ...]  # for each day from Monday

ZONES = {"wib": "Asia/Jakarta", "wita": "Asia/Makassar", "wit": "Asia/Jayapura"}
_ZONE = r"(?<![a-z])(?:wib|wita|wit)\b"
_ENGLISH_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAYS = {
    name: number
    for number, names in enumerate(zip(DAYS, _ENGLISH_DAYS, strict=True))
    for full in names
    for name in (full.lower(), full[:3].lower())
} | {"ahad": 6}
_TO = r"\s*(?:[-\u2013\u2014]|\.\.|s\.?/?d\.?|sampai|to)\s*"
_CLOCK = r"(\d{1,2})(?:[.:]([0-5]\d))?"
_SPAN = re.compile(rf"{_CLOCK}{_TO}{_CLOCK}")
_DAY_RANGE = re.compile(rf"([a-z]+)(?:(?![a-z]){_TO}([a-z]+))?")


def zones_in(hours: str) -> list[str]:
    """Lists the Indonesian time zones that some hours name, such as "wita"."""
    return list(dict.fromkeys(re.findall(_ZONE, hours.lower())))


def read_zone(name: str) -> ZoneInfo:
    """Reads WIB, WITA, WIT or a name such as Asia/Jakarta, in any letter case."""
    name = name.strip()
    try:
        return ZoneInfo(ZONES.get(name.lower(), name))
    except (KeyError, OSError, ValueError):
        known = next((zone for zone in available_timezones() if zone.lower() == name.lower()), None)
    if known is None:
        raise LoketError(f"{name} is not a time zone. Give WIB, WITA, WIT or a name such as Asia/Jakarta.")
    return ZoneInfo(known)


def read_hours(text: str, *, strict: bool = False) -> Hours:
    """Reads "Senin-Kamis 08.00-16.00; Jumat 08.00-11.30, 13.30-16.00".

    A day that is named again gains the later hours. If they overlap its earlier ones they replace them, as in
    "Senin-Jumat 8-16; Jumat 8-11". With `strict`, only such an exception, for fewer days, may do that.
    """
    week: list[Spans] = [()] * 7
    named_with = [0] * 7  # how many days the last rule for each day named
    for days, spans in _rules(text):
        for day in days:
            both = tuple(sorted(week[day] + spans))
            if strict and not _is_orderly(both) and len(days) >= named_with[day]:
                raise LoketError(f'The hours "{text}" overlap on {DAYS[day]}. Name that day once.')
            week[day], named_with[day] = both if _is_orderly(both) else spans, len(days)
    return tuple(week)


def _rules(text: str) -> Iterator[tuple[set[int], Spans]]:
    """Yields each run of days with the hours that follow it."""
    rest = re.sub(rf"['\u2019]|\b(?:pukul|jam|dan|and)\b|\({_ZONE}\)|{_ZONE}", "", text.lower())
    rules = list(re.finditer(rf"[\s,;]*([a-z][^\d;\n]*)((?:{_SPAN.pattern}[\s,&]*)+)[\s;.]*", rest))
    if not rules or "".join(rule[0] for rule in rules) != rest:
        raise LoketError(f'Cannot read the hours "{text}". Name the open days, as in "Senin-Jumat 08.00-16.00".')
    for rule in rules:
        spans = tuple(sorted(_span(found) for found in _SPAN.finditer(rule[2])))
        if not _is_orderly(spans):
            raise LoketError(f'The hours "{rule[0].strip(" ;")}" overlap or run backwards. Use the 24-hour clock.')
        ranges = [(_weekday(first), _weekday(last or first)) for first, last in _DAY_RANGE.findall(rule[1])]
        yield {(start + offset) % 7 for start, end in ranges for offset in range((end - start) % 7 + 1)}, spans


def _is_orderly(spans: Spans) -> bool:
    edges = [timedelta(), *(edge for span in spans for edge in span), timedelta(days=1)]
    return edges == sorted(edges) and all(opening < closing for opening, closing in spans)


def _span(found: re.Match[str]) -> tuple[timedelta, timedelta]:
    numbers = [int(number or 0) for number in found.groups()]
    return timedelta(hours=numbers[0], minutes=numbers[1]), timedelta(hours=numbers[2], minutes=numbers[3])


def _weekday(name: str) -> int:
    if name not in _WEEKDAYS:
        raise LoketError(f'"{name}" is not a day of the week. Name only the days on which the office is open.')
    return _WEEKDAYS[name]
