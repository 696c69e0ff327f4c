"""A run of the office's days."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import Self
from zoneinfo import ZoneInfo

from bot.office.hours import Office
from bot.office.texts import MONTHS, written_date
from knowledge_base.chats.counts import Slots
from knowledge_base.errors import LoketError

DEFAULT_DAYS = 30
MOST_DAYS = 3660
_YEARS = range(2000, 2200)


@dataclass(frozen=True)
class Period:
    """The days from `first` to `last`, both included, in the office's time zone."""

    first: date
    last: date
    zone: ZoneInfo

    @classmethod
    def chosen(cls, office: Office, first: date | None = None, last: date | None = None) -> Self:
        if any(day and day.year not in _YEARS for day in (first, last)):
            raise LoketError(f"A period must lie between the years {_YEARS[0]} and {_YEARS[-1]}.")
        last = last or office.today()
        first = first or last - timedelta(DEFAULT_DAYS - 1)
        if not 0 <= (last - first).days < MOST_DAYS:
            raise LoketError(f"The period from {first} to {last} runs backwards, or lasts more than ten years.")
        return cls(first, last, office.zone)

    @property
    def slots(self) -> Slots:
        start, end = (datetime.combine(day, time(), self.zone) for day in (self.first, self.last + timedelta(1)))
        return Slots.between(start, end)

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(offset) for offset in range((self.last - self.first).days + 1)]

    @property
    def previous(self) -> "Period":
        """As many days, ending just before these."""
        return Period(self.first - timedelta(len(self.days)), self.first - timedelta(1), self.zone)

    @property
    def title(self) -> str:
        return " \N{EN DASH} ".join(map(written_date, dict.fromkeys([self.first, self.last])))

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
