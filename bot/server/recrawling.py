"""Crawls the watched websites on their schedule. Servers that share a database make each crawl once."""

import asyncio
import logging
import threading
from contextlib import suppress

from bot.channels.background import repeat
from bot.office.clock import now
from knowledge_base.backups.files import Stopped, check_stop
from knowledge_base.sites.schedule import claim, watched_sites
from knowledge_base.storage.database import Database

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 60


async def keep_crawling(database: Database) -> None:
    """Crawls each site when it is due, until it is cancelled."""
    stop = threading.Event()

    async def step() -> float:
        with suppress(Stopped):
            await asyncio.to_thread(crawl_due_sites, database, stop)
        return _LOOK_SECONDS

    try:
        await repeat(step)
    finally:
        stop.set()


def crawl_due_sites(database: Database, stop: threading.Event | None = None) -> None:
    """Crawls the sites that are due, one after another. After a stop or a crash, a crawl is tried the next day."""
    with database.read() as transaction:
        due = [site for site in watched_sites(transaction) if site.due <= now()]
    for site in due:
        from knowledge_base.crawling.recrawl import recrawl  # a server with no site never loads the crawler

        check_stop(stop)
        with database.write() as transaction:
            if not claim(transaction, site, now()):
                continue
        crawled = recrawl(database, site, lambda *_: check_stop(stop))
        if crawled.failures:
            logger.warning("Could not crawl %s. %s", site.address, " ".join(crawled.worded_remarks()))
        else:
            logger.info("Crawled %s", site.address)
