"""The page of answers whose dates have passed, and the home page's part on what may be out of date."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self

from fastapi import APIRouter, Response

from bot.admin.paging import ListPage
from bot.admin.request import Editor, Refusal, Viewer, own_path
from knowledge_base.content.history import fingerprint
from knowledge_base.content.passed_dates import PassedDate, confirm_dates, passed_dates
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.markup import shorten
from knowledge_base.records import Entry
from knowledge_base.sites.changes import waiting_changes
from knowledge_base.sites.schedule import WatchedSite, watched_sites
from knowledge_base.storage.database import Transaction

router = APIRouter()


@dataclass(frozen=True)
class Freshness:
    """What the home page says of passed dates and watched websites."""

    passed: list[PassedDate]
    site_changes: int
    failing_sites: list[WatchedSite]

    @classmethod
    def read(cls, transaction: Transaction, entries: Iterable[Entry], today: date) -> Self:
        failing = [site for site in watched_sites(transaction) if site.is_failing]
        return cls(passed_dates(transaction, entries, today), len(waiting_changes(transaction)), failing)


@router.get("/entri/tanggal-lewat")
def passed(request: Viewer, hal: int = 1) -> Response:
    """Lists the entries whose dates have all passed."""
    with request.database.read() as transaction:
        found = passed_dates(transaction, ENTRIES.all(transaction), request.office.today())
    return request.page("knowledge/passed_dates.html", page=ListPage.of(found, hal))


@router.post("/entri/tanggal-lewat")
def still_right(request: Editor) -> Response:
    """Records that an editor has found an answer still right, although its dates have passed."""
    today = request.office.today()
    with request.database.write() as transaction:
        entry = ENTRIES.get(transaction, request.text("id"))
        if entry is None or fingerprint(entry.answer_on(today)) != request.text("dilihat"):
            raise Refusal("Entri ini baru saja berubah. Kembali, lalu muat ulang halamannya.", 409)
        confirm_dates(transaction, entry, today)
    return request.redirect(own_path(request.origin), f"“{shorten(entry.title)}” ditandai masih benar.")
