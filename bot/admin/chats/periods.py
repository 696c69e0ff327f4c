"""Reads the period that a page's address names, for grading and for reports."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData

from bot.admin.request import AdminRequest, Refusal
from bot.quality.reports.period import Period
from knowledge_base.errors import LoketError
from knowledge_base.formats.dates import read_date
from knowledge_base.formats.notices import Place


@dataclass(frozen=True)
class PeriodChoice:
    """The chosen period, and the address parameters of the shortcuts beside it."""

    period: Period
    presets: dict[str, dict[str, date]]

    @property
    def query(self) -> dict[str, date]:
        return {"dari": self.period.first, "sampai": self.period.last}


def _choice(request: Request, dari: str = "", sampai: str = "") -> PeriodChoice:
    office = AdminRequest(request, FormData()).office
    try:
        period = Period.chosen(office, *(read_date(day, Place("")) for day in (dari, sampai)))
    except LoketError:
        message = "Periksa tanggalnya: awal periode tidak boleh setelah akhirnya, dan lamanya paling banyak 10 tahun."
        raise Refusal(message) from None
    today = office.today()
    month_end = today.replace(day=1) - timedelta(1)
    presets = {f"{days} hari": {"dari": today - timedelta(days - 1), "sampai": today} for days in (7, 30, 90)}
    return PeriodChoice(period, presets | {"Bulan lalu": {"dari": month_end.replace(day=1), "sampai": month_end}})


Chosen = Annotated[PeriodChoice, Depends(_choice)]
