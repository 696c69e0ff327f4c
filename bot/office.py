"""The office that the bot speaks for."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Self
from zoneinfo import ZoneInfo


@dataclass(frozen=True)
class Office:
    campus: str
    zone: ZoneInfo

    @classmethod
    def from_preferences(cls, preferences: Mapping[str, str]) -> Self:
        return cls(preferences.get("campus") or "kampus", ZoneInfo(preferences.get("time_zone") or "Asia/Jakarta"))

    def today(self) -> date:
        return datetime.now(self.zone).date()
