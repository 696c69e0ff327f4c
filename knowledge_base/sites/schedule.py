"""Keeps the list of watched websites, and decides when each is crawled next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile

from sqlalchemy import select

from knowledge_base.formats.notices import Language, Notice
from knowledge_base.records import Article, Status
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.upsert import upsert

_RETRY = timedelta(days=1)  # after a crawl that failed, or whose process died
_MOST_REMARKS = 5
_FAILURES_TO_TELL = 2  # in a row, since a site that is down for one night needs nobody's attention

_sites = tables.sites.c


@dataclass(frozen=True)
class CrawlLimits:
    """How far and how fast to crawl from one address."""

    pages: int
    minutes: int
    delay: float  # seconds between requests


@dataclass(frozen=True, kw_only=True)
class WatchedSite:
    """An address that is crawled again and again, with its limits and how the last crawl went."""

    address: str
    limits: CrawlLimits
    every_days: int = 7
    category: str | None = None  # of its new pages
    due: datetime
    crawled: datetime | None = None  # when a crawl last succeeded
    failures: int = 0  # crawls that have failed since
    remarks: Sequence[Sequence[str]] = ()  # why the last crawl failed, or what it missed, each in both languages

    @property
    def is_failing(self) -> bool:
        return self.failures >= _FAILURES_TO_TELL

    @property
    def how_often(self) -> str:
        return "every day" if self.every_days == 1 else f"every {self.every_days} days"

    def worded_remarks(self, language: Language = Language.ENGLISH) -> list[str]:
        return [remark[language] for remark in self.remarks]

    def after_success(self, now: datetime, missed: Sequence[Notice] = ()) -> "WatchedSite":
        return replace(self, due=now + timedelta(self.every_days), crawled=now, failures=0, remarks=_worded(missed))

    def after_failure(self, now: datetime, causes: Sequence[Notice]) -> "WatchedSite":
        return replace(self, due=now + _RETRY, failures=self.failures + 1, remarks=_worded(causes))


def watched_sites(transaction: Transaction) -> list[WatchedSite]:
    rows = map(dict, transaction.execute(select(tables.sites).order_by(_sites.address)).mappings())
    return [
        WatchedSite(limits=CrawlLimits(row.pop("pages"), row.pop("minutes"), row.pop("delay")), **row) for row in rows
    ]


def find_site(transaction: Transaction, address: str) -> WatchedSite | None:
    return next((site for site in watched_sites(transaction) if site.address == address), None)


def save_site(transaction: Transaction, site: WatchedSite) -> None:
    row = vars(site) | vars(site.limits)
    upsert(transaction, tables.sites, {column.name: row[column.name] for column in _sites})


def drop_site(transaction: Transaction, address: str) -> None:
    transaction.execute(tables.sites.delete().where(_sites.address == address))


def claim(transaction: Transaction, site: WatchedSite, now: datetime) -> bool:
    """Takes a site's next crawl by putting it off. False if another process has done so since the site was read."""
    as_read = (_sites.address == site.address) & (_sites.due == site.due)
    later = now + timedelta(minutes=site.limits.minutes) + _RETRY
    return bool(transaction.execute(tables.sites.update().where(as_read).values(due=later)).rowcount)


def unwatched_folders(articles: Iterable[Article], sites: Iterable[WatchedSite]) -> dict[str, int]:
    """Guesses the addresses that live articles were crawled from, on hosts that nobody watches, and counts them."""
    watched, by_host = {_host(site.address) for site in sites}, defaultdict(list)
    for article in articles:
        if article.id.startswith(("http://", "https://")) and article.status is Status.LIVE:
            by_host[_host(article.id)].append(article.id)
    return {_shared_folder(ids): len(ids) for host, ids in by_host.items() if host not in watched}


def _host(address: str) -> str:
    return address.split("/")[2].removeprefix("www.")


def _shared_folder(ids: list[str]) -> str:
    """Finds the folder that holds all these addresses. Files are often kept elsewhere, so the pages decide."""
    pages = [id for id in ids if not id.lower().endswith((".pdf", ".docx"))] or ids
    if len(pages) == 1:
        return pages[0]
    columns = zip(*(page.split("/")[3:] for page in pages), strict=False)
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, columns)]
    folder = "/".join([*pages[0].split("/")[:3], *shared])
    return folder if folder in pages else f"{folder}/"


def _worded(notices: Sequence[Notice]) -> list[list[str]]:
    return [[notice.worded(language) for language in Language] for notice in notices[:_MOST_REMARKS]]
