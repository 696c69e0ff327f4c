"""A run of the office's days, and the period that it is compared with."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import Self
from zoneinfo import ZoneInfo

from bot.office.hours import Office
from bot.office.texts import MONTHS, written_date
from knowledge_base.chats.counts import SLOT, Slots, slot_of, start_of
from knowledge_base.errors import LoketError
from knowledge_base.formats.dates import as_date

DEFAULT_DAYS = 30
MOST_DAYS = 3660
_YEARS = range(2000, 2200)


@dataclass(frozen=True)
class Period:
    """The days from `first` to `last`, both included, in the office's time zone."""

    first: date
    last: date
    zone: ZoneInfo
    until: datetime | None = None  # set if it stops partway through its last day

    @classmethod
    def chosen(cls, office: Office, first: date | None = None, last: date | None = None) -> Self:
        if any(day and day.year not in _YEARS for day in (first, last)):
            raise LoketError(f"A period must lie between the years {_YEARS[0]} and {_YEARS[-1]}.")
        last = last or office.today()
        first = first or last - timedelta(DEFAULT_DAYS - 1)
        if not 0 <= (last - first).days < MOST_DAYS:
            raise LoketError(f"The period from {first} to {last} runs backwards, or lasts more than ten years.")
        return cls(first, last, office.zone)

    @classmethod
    def month_of(cls, office: Office, day: date) -> Self:
        """Makes the calendar month that holds a day. It must have begun."""
        if day.replace(day=1) > office.today():
            raise LoketError(f"The month {day:%Y-%m} has not begun.")
        return cls.chosen(office, day.replace(day=1), _month_end(day))

    @property
    def is_month(self) -> bool:
        return self.first.day == 1 and self.last == _month_end(self.first)

    @property
    def slots(self) -> Slots:
        start, end = (datetime.combine(day, time(), self.zone) for day in (self.first, self.last + timedelta(1)))
        return Slots.between(start, self.until or end)

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(offset) for offset in range((self.last - self.first).days + 1)]

    def day_of(self, slot: int) -> date:
        return start_of(slot).astimezone(self.zone).date()

    def before(self, now: datetime) -> "Period":
        """Gives the period to compare with: the month before a calendar month, and otherwise as many days.

        While a month is running, or any period has whole days to come, that one stops at the same day and quarter of
        an hour.
        """
        last = self.first - timedelta(1)
        first = last.replace(day=1) if self.is_month else self.first - timedelta(len(self.days))
        local = start_of(slot_of(now)).astimezone(self.zone)
        then = local - (self.first - first)
        is_running = local.date() <= self.last if self.is_month else local.date() < self.last
        if is_running and first <= then.date() <= last:
            return Period(first, then.date(), self.zone, then + SLOT)
        return Period(first, last, self.zone)

    @property
    def title(self) -> str:
        if self.is_month and not self.until:
            return month_title(self.first)
        days = " \N{EN DASH} ".join(map(written_date, dict.fromkeys([self.first, self.last])))
        return f"{days} pukul {self.until - timedelta(minutes=1):%H.%M}" if self.until else days

    @property
    def label(self) -> str:
        """A short name, for a chart's axis."""
        month = MONTHS[self.first.month - 1][:3]
        return f"{month} {self.first:%y}" if len(self.days) > 7 else f"{self.first.day} {month}"

    def parts(self, most: int) -> list["Period"]:
        """Splits it into days, weeks or calendar months: the shortest of which there are no more than `most`.

        Weeks are counted back from the last day, so that the latest is whole.
        """

        def part(day: date) -> object:
            if length <= most:
                return day
            return (self.last - day).days // 7 if length <= 7 * most else (day.year, day.month)

        length = len(self.days)
        runs = (list(days) for _, days in groupby(self.days, part))
        return [Period(days[0], days[-1], self.zone) for days in runs]


def read_month(text: str, today: date) -> date:
    """Finds the first day of "2027-01", "1/2027" or "Januari 2027", or of "this" or "last" month."""
    named = {"this": today, "last": today.replace(day=1) - timedelta(1)}
    if day := named.get(text.strip().lower()) or as_date(f"{text.strip()}-1") or as_date(f"1 {text}"):
        return day.replace(day=1)
    raise LoketError(f'{text} is not a month. Write it as 2027-01 or "Januari 2027", or give "this" or "last".')


def month_title(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.year}"


def _month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])
