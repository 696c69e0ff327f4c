"""Works out whether an entry or article can be sent today, and filters staff's lists by that."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from typing import TypeVar

from knowledge_base.content.search import SearchTerms
from knowledge_base.records import Article, Entry, Published, Status

Listed = TypeVar("Listed", Entry, Article)

SOON = timedelta(days=30)
NO_CATEGORY = "-"


class Availability(StrEnum):
    """Whether a record can be sent today, going by its status and its dates together."""

    LIVE = "aktif"
    ENDING = "segera"
    LAPSED = "kedaluwarsa"
    WAITING = "menunggu"
    DRAFT = "draf"
    RETIRED = "nonaktif"


AVAILABILITIES = {  # the label, and the badge's colour
    Availability.LIVE: ("Aktif", "good"),
    Availability.ENDING: ("Segera berakhir", "warn"),
    Availability.LAPSED: ("Kedaluwarsa", "bad"),
    Availability.WAITING: ("Belum berlaku", "info"),
    Availability.DRAFT: ("Draf", ""),
    Availability.RETIRED: ("Nonaktif", ""),
}
STATUSES = {Status.LIVE: "Aktif", Status.DRAFT: "Draf", Status.RETIRED: "Nonaktif"}


def availability(record: Published, today: date) -> Availability:
    """Works out whether a record can be sent on a day, and if not, why."""
    if record.status is not Status.LIVE:
        return Availability.DRAFT if record.status is Status.DRAFT else Availability.RETIRED
    if record.valid_until and record.valid_until < today:
        return Availability.LAPSED
    if not record.is_current(today) or (isinstance(record, Entry) and not record.answer_on(today)):
        return Availability.WAITING
    return Availability.ENDING if record.valid_until and record.valid_until <= today + SOON else Availability.LIVE


@dataclass(frozen=True)
class Filter:
    """The filters in a list's query string. Retired records show only when asked for."""

    q: str = ""
    kategori: str = ""
    status: str = ""

    def apply(self, records: Iterable[Listed], today: date) -> list[Listed]:
        query = SearchTerms.parse(self.q)
        wanted = {
            "": set(Availability) - {Availability.RETIRED},
            "semua": set(Availability),
            Availability.LIVE: {Availability.LIVE, Availability.ENDING},
        }.get(self.status, {self.status})
        return [
            record
            for record in records
            if self.kategori in ("", record.category or NO_CATEGORY)
            and availability(record, today) in wanted
            and query.matches(record)
        ]
