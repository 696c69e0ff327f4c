"""Reads the period that a page's address names, for grading and for reports."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData

from bot.admin.request import AdminRequest, Refusal
from bot.quality.reports.period import Period, month_title, read_month
from knowledge_base.chats.activity import first_slot
from knowledge_base.errors import LoketError
from knowledge_base.formats.dates import read_date
from knowledge_base.formats.notices import Place

_BAD_DAYS = "Periksa tanggalnya: awal periode tidak boleh setelah akhirnya, dan lamanya paling banyak 10 tahun."
_BAD_MONTH = "Periksa bulannya: pilih bulan ini atau bulan yang sudah lewat."


@dataclass(frozen=True)
class PeriodChoice:
    """The chosen period, and the address parameters of the shortcuts beside it."""

    period: Period
    presets: dict[str, dict[str, date]]
    months: dict[str, str]  # the picker's values and labels, back to the first logged month

    @property
    def month(self) -> str:
        """The picker's value, which is empty unless the period is a calendar month."""
        return f"{self.period.first:%Y-%m}" if self.period.is_month else ""

    @property
    def query(self) -> dict[str, date]:
        return {"dari": self.period.first, "sampai": self.period.last}


def _choice(request: Request, bulan: str = "", dari: str = "", sampai: str = "") -> PeriodChoice:
    admin = AdminRequest(request, FormData())
    office, today = admin.office, admin.office.today()
    try:
        if bulan:
            period = Period.month_of(office, read_month(bulan, today))
        else:
            period = Period.chosen(office, *(read_date(day, Place("")) for day in (dari, sampai)))
    except LoketError:
        raise Refusal(_BAD_MONTH if bulan else _BAD_DAYS) from None
    with admin.database.read() as transaction:
        slot = first_slot(transaction)
    last_month = Period.month_of(office, read_month("last", today))
    presets = {f"{days} hari": {"dari": today - timedelta(days - 1), "sampai": today} for days in (7, 30, 90)}
    presets["Bulan lalu"] = {"dari": last_month.first, "sampai": last_month.last}
    oldest = min(last_month.first, period.first, today if slot is None else period.day_of(slot))
    return PeriodChoice(period, presets, _months(oldest, today))


def _months(oldest: date, newest: date) -> dict[str, str]:
    months = {}
    while newest >= oldest:
        months[f"{newest:%Y-%m}"] = month_title(newest)
        newest = newest.replace(day=1) - timedelta(1)
    return months


ChosenPeriod = Annotated[PeriodChoice, Depends(_choice)]
