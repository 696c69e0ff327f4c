"""The office that the bot speaks for: its name, time zone, hours and holidays, all kept as preferences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import count, groupby, takewhile
from typing import Self
from zoneinfo import ZoneInfo

from bot.office.holidays import Calendar, Holiday, days_from, joined
from bot.office.texts import DAYS, written_date
from bot.office.typed_hours import ZONES, Hours, read_hours, read_zone, zones_in
from knowledge_base.content.record_stores import read_preferences
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Transaction

DEFAULTS = {
    "campus": "kampus",
    "time_zone": "Asia/Jakarta",
    "office_hours": "Senin-Jumat 08.00-16.00",
    "holidays": "",
    "open_days": "",
    "reply_hours": "4",
    "retention_days": "90",
    "satgas": "",
    "records_place": "",
}


@dataclass(frozen=True)
class Office:
    """When the office is open, and how soon it promises a reply."""

    campus: str
    zone: ZoneInfo
    hours: Hours
    holidays: Calendar
    reply_time: timedelta  # in opening hours
    retention: timedelta  # of what students wrote
    satgas: str = ""  # how to reach the campus's task force on violence, the Satgas PPKPT
    records_place: str = ""  # where students see their own grades and bills

    @classmethod
    def from_preferences(cls, preferences: Mapping[str, str]) -> Self:
        """Reads what is stored. New values go through `checked_changes` first."""
        chosen = with_defaults(preferences)
        return cls(
            chosen["campus"],
            read_zone(chosen["time_zone"]),
            read_hours(chosen["office_hours"]),
            Calendar.typed(chosen["holidays"], chosen["open_days"]),
            timedelta(hours=_number(chosen["reply_hours"], "The reply time", most=200)),
            timedelta(days=_number(chosen["retention_days"], "The retention period", most=3650)),
            chosen["satgas"],
            chosen["records_place"],
        )

    def today(self) -> date:
        return datetime.now(self.zone).date()

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def is_open(self, moment: datetime) -> bool:
        return self.opens(moment) <= moment

    def opens(self, moment: datetime) -> datetime:
        """Gives the next moment at which the office is open, which may be this one."""
        return next(self._open_spans(moment))[0]

    def reply_due(self, asked: datetime) -> datetime:
        return self._after_open_time(asked, self.reply_time)

    def open_time(self, start: datetime, end: datetime) -> timedelta:
        """Gives how long the office was open between two moments."""
        spans = takewhile(lambda span: span[0] < end, self._open_spans(start))
        return sum((min(closing, end) - opening for opening, closing in spans), timedelta())

    def postponed(self, moment: datetime) -> datetime:
        """Moves a moment off a holiday, as many opening hours into the next working day as it was into that one."""
        day = self.day_of(moment)
        if not self.holidays.holiday_on(day):
            return moment
        midnight = datetime.combine(day, time(), self.zone)
        usual = (min(closing, moment - midnight) - opening for opening, closing in self.hours[day.weekday()])
        return self._after_open_time(moment, sum((max(span, timedelta()) for span in usual), timedelta()))

    def holidays_between(self, start: datetime, end: datetime) -> list[Holiday]:
        """Lists the working days that holidays take between two moments. Those with no open day between are one."""
        days = (day for day in days_from(self.day_of(start), self.day_of(end)) if self.hours[day.weekday()])
        found = [(day, self.holidays.holiday_on(day)) for day in days]
        runs = (run for is_off, run in groupby(found, key=lambda pair: pair[1] is not None) if is_off)
        return [joined([Holiday(day, day, one.name) for day, one in run if one]) for run in runs]

    def written(self, moment: datetime) -> str:
        local = moment.astimezone(self.zone)
        return f"{DAYS[local.weekday()]}, {written_date(local.date())} pukul {local:%H.%M %Z}"

    def _after_open_time(self, moment: datetime, left: timedelta) -> datetime:
        spans = self._open_spans(moment)
        while True:
            start, end = next(spans)
            if left <= end - start:
                return start + left
            left -= end - start

    def _open_spans(self, after: datetime) -> Iterator[tuple[datetime, datetime]]:
        after = after.astimezone(self.zone)
        for day in (after.date() + timedelta(days) for days in count()):
            if not self.holidays.holiday_on(day):
                midnight = datetime.combine(day, time(), self.zone)
                for opening, closing in self.hours[day.weekday()]:
                    if midnight + closing > after:
                        yield max(midnight + opening, after), midnight + closing


def read_office(transaction: Transaction) -> Office:
    """Reads the office as it is stored now. The live base's may be a moment behind."""
    return Office.from_preferences(read_preferences(transaction))


def office_day(preferences: Mapping[str, str]) -> date:
    """Gives today's date in the office's time zone, by which entries and articles start and lapse."""
    return Office.from_preferences(preferences).today()


def with_defaults(preferences: Mapping[str, str]) -> dict[str, str]:
    """Fills in every setting of the office. Until a time zone is chosen, it is the one that the hours name."""
    named = zones_in(preferences.get("office_hours", ""))
    defaults = DEFAULTS | ({"time_zone": ZONES[named[0]]} if named else {})
    return {name: preferences.get(name) or default for name, default in defaults.items()}


def checked_changes(stored: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """Returns the preferences to store for these changes, or raises for what is unreadable or contradicts itself.

    A zone typed in the hours, as in "08.00-16.00 WITA", becomes the office's.
    """
    values, result = with_defaults({**with_defaults(stored), **changes}), dict(changes)
    office = Office.from_preferences(values)
    if "office_hours" in changes:
        read_hours(values["office_hours"], strict=True)
    named = zones_in(values["office_hours"]) if changes.keys() & {"office_hours", "time_zone"} else []
    if set(named) - {f"{datetime.now(office.zone):%Z}".lower()}:
        if len(named) > 1 or "time_zone" in changes:
            raise LoketError(f'The hours "{values["office_hours"]}" name another time zone. Give the same one in both.')
        result["time_zone"] = ZONES[named[0]]
    elif "office_hours" in changes and values["time_zone"] != DEFAULTS["time_zone"]:
        result["time_zone"] = values["time_zone"]  # the old hours may be all that named it
    return result


def _number(text: str, name: str, *, most: int) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= most):
        raise LoketError(f"{name} must be a whole number from 1 to {most}.")
    return int(text)
