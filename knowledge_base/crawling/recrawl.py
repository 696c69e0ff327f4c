"""Crawls a watched site again, and leaves what it finds for an editor."""

from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import UTC, datetime

from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.crawling.crawl import Crawl, crawl
from knowledge_base.formats.notices import Kind, Notice, Place, Refused
from knowledge_base.records import Status
from knowledge_base.sites.changes import note_findings
from knowledge_base.sites.pages import differing_pages, lock_pages
from knowledge_base.sites.schedule import WatchedSite, find_site, save_site
from knowledge_base.storage.database import Database


def recrawl(database: Database, site: WatchedSite, progress: Callable[[int, int], None] | None = None) -> WatchedSite:
    """Returns the site with how the crawl went. One that fails proposes nothing."""
    with database.read() as transaction:
        live = {article.id for article in ARTICLES.all(transaction) if article.status is not Status.RETIRED}
        known = live | {page.id for page in differing_pages(transaction)}
    found, causes = None, tuple[Notice, ...]()
    try:
        found = _believed(crawl(site.address, site.limits, known=known, progress=progress), site, live)
    except Refused as refusal:
        causes = refusal.notices
    with database.write() as transaction:
        lock_pages(transaction)
        if (watched := find_site(transaction, site.address)) is None:  # it was stopped meanwhile
            return site
        if found is None:
            watched = watched.after_failure(datetime.now(UTC), causes)
        else:
            read = [replace(one, category=watched.category or one.category) for one in found.reading.articles]
            note_findings(transaction, site.address, read, found.gone)
            watched = watched.after_success(datetime.now(UTC), missed_by(found, live))
        save_site(transaction, watched)
    return watched


def missed_by(found: Crawl, live: Collection[str]) -> list[Notice]:
    """Says whether a crawl stopped short, and which stored pages it could not check."""
    cut_short = [note for note in found.reading.notes if note.kind is Kind.CRAWL_CUT_SHORT]
    unchecked = set(live) - set(found.gone)
    return cut_short + [notice for notice in found.reading.skipped if notice.place.file in unchecked]


def _believed(found: Crawl, site: WatchedSite, live: set[str]) -> Crawl:
    """Refuses a crawl that finds half the site gone. A broken site gives "not found", or one notice, for every page."""
    read = {article.id for article in found.reading.articles} & live
    gone = (set(found.gone) & live) - read
    if len(gone) >= max(2, len(read)):
        raise Place(site.address).refusal(Kind.MOSTLY_GONE, gone=len(gone), count=len(gone) + len(read))
    return found
