"""The days on which every unit is closed: national holidays and cuti bersama, with the office's own changes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import cache
from typing import Self

from bot.office.texts import in_a_row
from knowledge_base.cleaning import one_line
from knowledge_base.errors import LoketError
from knowledge_base.formats.dates import as_span
from knowledge_base.markup import unmarked

_ESTIMATED = " (perkiraan)"  # how the library marks a lunar date that the government has yet to fix
_FORMAL_OPENING = re.compile(r"^(?:Cuti Bersama |Hari kedua dari )?(?:Hari Raya |Hari Suci )?")
_AFTER_WEEKDAY = re.compile(r"(?i)\b(senin|selasa|rabu|kamis|jum['\u2019]?at|sabtu|minggu|ahad),(?= *\d\d?\b)")
# A name that looks like this is the rest of a mistyped range, which must not be read as its first day alone.
_NO_NAME = re.compile(r"(?i)^(?:[\W\d]|(?:s\.?/? ?d|sampai|hingga|to|dan)\b)|\b\d\d?[-/.]\d\d?\b|\b\d\d? \w+ \d{4}")
_LONGEST_ITEM = 160  # characters in one holiday's dates and name


class HolidayKind(StrEnum):
    """Who declared a holiday. Staff type the first two values to stay open on all such days."""

    NATIONAL = "libur nasional"
    JOINT_LEAVE = "cuti bersama"
    OWN = "libur kantor"


@dataclass(frozen=True)
class Holiday:
    """One or more days off in a row."""

    first: date
    last: date
    name: str = ""  # as it follows the word "libur"
    kind: HolidayKind = HolidayKind.OWN
    is_estimated: bool = False

    def holds(self, day: date) -> bool:
        return self.first <= day <= self.last


@dataclass(frozen=True)
class Calendar:
    """Tells which days are holidays. The office's own days off hold even where it has dropped a built-in one."""

    own: tuple[Holiday, ...] = ()
    open_days: tuple[Holiday, ...] = ()  # built-in holidays on these days are worked
    open_kinds: frozenset[HolidayKind] = frozenset()  # and so are all of these kinds

    @classmethod
    def typed(cls, closed: str, open_days: str) -> Self:
        """Reads two lists, such as "3 Mei 2027 Dies Natalis, 27/12/2027 - 31/12/2027" and "cuti bersama"."""
        opened = _items(open_days)
        kinds = {
            item: HolidayKind(item.lower())
            for item in opened
            if item.lower() in (HolidayKind.NATIONAL, HolidayKind.JOINT_LEAVE)
        }
        dated = tuple(_holiday(item) for item in opened if item not in kinds)
        return cls(tuple(map(_holiday, _items(closed))), dated, frozenset(kinds.values()))

    def holiday_on(self, day: date) -> Holiday | None:
        """Gives the holiday that closes the office on a day, if one does."""
        own = next((holiday for holiday in self.own if holiday.holds(day)), None)
        built_in = _built_in(day.year).get(day)
        if built_in is None or self.is_worked(built_in):
            return own
        return own if own and own.name else built_in

    def is_worked(self, holiday: Holiday) -> bool:
        """Whether this is a built-in holiday on which the office has chosen to open."""
        is_listed = holiday.kind in self.open_kinds or any(one.holds(holiday.first) for one in self.open_days)
        return (
            holiday.kind is not HolidayKind.OWN and is_listed and not any(one.holds(holiday.first) for one in self.own)
        )

    def listed(self, first: date, last: date) -> list[Holiday]:
        """Lists a period's holidays in order, with those that the office works."""
        built_in = (one for year in range(first.year, last.year + 1) for one in _built_in(year).values())
        within = (one for one in (*built_in, *self.own) if one.first <= last and first <= one.last)
        return sorted(within, key=lambda one: one.first)

    def years_lacking_joint_leave(self, first: date, last: date) -> list[int]:
        """Lists a period's years whose cuti bersama the office would take, but neither it nor the library has."""
        if HolidayKind.JOINT_LEAVE in self.open_kinds:
            return []
        typed = {one.first.year for one in self.own if HolidayKind.JOINT_LEAVE in one.name.lower()}
        return [
            year
            for year in range(first.year, last.year + 1)
            if year not in typed and all(one.kind is not HolidayKind.JOINT_LEAVE for one in _built_in(year).values())
        ]

    def idle_open_days(self, today: date) -> list[Holiday]:
        """Lists the coming open days that change nothing: no built-in holiday is there, or the office closes anyway."""
        coming = (one for one in self.open_days if one.last >= today)
        return [one for one in coming if not any(map(self.is_worked, self.listed(one.first, one.last)))]


def days_from(first: date, last: date) -> Iterator[date]:
    """Yields each day from the first to the last, both included."""
    return (first + timedelta(days) for days in range((last - first).days + 1))


def joined(holidays: list[Holiday]) -> Holiday:
    """Makes one of several holidays in a row, under all their names: "Nyepi dan Idulfitri"."""
    names = dict.fromkeys(one.name for one in holidays if one.name)
    return Holiday(holidays[0].first, holidays[-1].last, in_a_row(list(names)))


@cache
def _built_in(year: int) -> dict[date, Holiday]:
    """Gives a year's holidays by their day. The library is imported here, since answering a question needs none."""
    from holidays import country_holidays

    found = {}
    for kind, category in ((HolidayKind.JOINT_LEAVE, "government"), (HolidayKind.NATIONAL, "public")):
        days = country_holidays("ID", years=year, categories=(category,), language="id")
        for day in days:
            names = days.get_list(day)
            found[day] = Holiday(day, day, in_a_row(list(map(_everyday, names))), kind, _ESTIMATED in days[day])
    return found


def _everyday(name: str) -> str:
    """Shortens "Hari kedua dari Hari Raya Idul Fitri" to "Idulfitri", as the dictionary spells it."""
    short = _FORMAL_OPENING.sub("", name.removesuffix(_ESTIMATED))
    return short.replace("Idul Fitri", "Idulfitri").replace("Idul Adha", "Iduladha")


def _items(text: str) -> list[str]:
    return list(filter(None, map(one_line, re.split(r"[,;\n]", _AFTER_WEEKDAY.sub(r"\1", text)))))


def _holiday(item: str) -> Holiday:
    """Reads a day or a range, with a name after it or before a colon."""
    for dates, name in _readings(item) if len(item) <= _LONGEST_ITEM else ():
        if (span := as_span(dates)) and not _NO_NAME.search(name):
            if not timedelta() <= span[1] - span[0] <= timedelta(days=366):
                raise LoketError(f'The holiday "{item}" ends before it starts, or lasts more than a year.')
            return Holiday(*span, re.sub(r"(?i)^libur\b ?", "", unmarked(name)))
    raise LoketError(f'Cannot read the holiday "{item}". Write 2027-08-17, or 2027-03-08..2027-03-12 and a name.')


def _readings(item: str) -> Iterator[tuple[str, str]]:
    """Yields each way to part an item into dates and a name, with the longest dates first."""
    yield item, ""
    for gap in reversed(list(re.finditer(r" ?[:=] | [-\u2013\u2014] | ", item))):
        name = item[gap.end() :]
        yield item[: gap.start()], name[1:-1] if name.startswith("(") and name.endswith(")") else name
    name, _, dates = item.partition(":")
    yield dates, name.strip()
