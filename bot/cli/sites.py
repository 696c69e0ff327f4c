"""`loket sites` keeps the list of websites that the server crawls again."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from bot.cli import opening
from bot.cli.crawling import limit_options, progress_bar
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.sites.schedule import WatchedSite
    from knowledge_base.storage.database import Transaction


@click.group()
def sites() -> None:
    """Keep the websites that the server crawls again. Their changes wait for an editor."""


@sites.command("list")
def list_sites() -> None:
    """Show each watched site's last and next crawl, and how many of its changes wait."""
    from knowledge_base.cleaning import printable_line
    from knowledge_base.content.record_stores import ARTICLES
    from knowledge_base.sites.schedule import unwatched_folders, watched_sites

    with opening.database().read() as transaction:
        watched = watched_sites(transaction)
        _describe(transaction, watched)
        unwatched = unwatched_folders(ARTICLES.all(transaction), watched)
    for address, count in unwatched.items():
        click.echo(printable_line(f"Not watched: {address} ({count:,} articles). `loket sites watch URL` starts."))
    if not watched and not unwatched:
        click.echo("No site is watched. `loket articles add URL` adds one.")


@sites.command()
@click.argument("urls", metavar="[URL]...", nargs=-1)
def crawl(urls: tuple[str, ...]) -> None:
    """Crawl these watched sites now, or all of them. No article changes until an editor accepts."""
    from bot.office.clock import now
    from knowledge_base.crawling.recrawl import recrawl
    from knowledge_base.sites.schedule import claim, watched_sites

    database, has_failed = opening.database(), False
    with database.read() as transaction:
        chosen = _named(transaction, urls) if urls else watched_sites(transaction)
    if not chosen:
        raise LoketError("No site is watched. `loket sites list` shows which could be.")
    for site in chosen:
        with database.write() as transaction:
            claim(transaction, site, now())  # so that no server starts on it meanwhile
        with progress_bar() as progress:
            crawled = recrawl(database, site, progress)
        with database.read() as transaction:
            _describe(transaction, [crawled])
        has_failed |= bool(crawled.failures)
    click.get_current_context().exit(int(has_failed))


@sites.command()
@click.argument("url")
@click.option("--every-days", type=click.IntRange(1, 366), help="Between crawls: 7 for a new site.")
@click.option("--category", help="The category of its new pages.")
@limit_options
def watch(
    url: str, every_days: int | None, category: str | None, max_pages: int, max_minutes: int, delay: float
) -> None:
    """Watch a site without adding its pages now, or change how a site is watched."""
    from bot.office.clock import now
    from knowledge_base.crawling.crawl import start_of
    from knowledge_base.sites.schedule import CrawlLimits, WatchedSite, find_site, save_site

    address, limits = str(start_of(url)), CrawlLimits(max_pages, max_minutes, delay)
    source = click.get_current_context().get_parameter_source
    options = {"pages": "max_pages", "minutes": "max_minutes", "delay": "delay"}
    typed = {name: vars(limits)[name] for name in options if source(options[name]) is ParameterSource.COMMANDLINE}
    with opening.database().write() as transaction:
        site = find_site(transaction, address) or WatchedSite(address=address, limits=limits, due=now())
        site = replace(site, every_days=every_days or site.every_days, category=category or site.category)
        site = replace(site, limits=replace(site.limits, **typed), due=now())
        save_site(transaction, site)
        _describe(transaction, [site])


@sites.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
def stop(urls: tuple[str, ...]) -> None:
    """Stop crawling these sites, and drop their waiting changes. Their articles stay."""
    from knowledge_base.sites.changes import stop_watching

    with opening.database().write() as transaction:
        addresses = {site.address for site in _named(transaction, urls)}
        stop_watching(transaction, addresses)
    click.echo(f"Sites: {len(addresses)} stopped.")


def _named(transaction: "Transaction", urls: tuple[str, ...]) -> list["WatchedSite"]:
    from knowledge_base.crawling.crawl import start_of
    from knowledge_base.sites.schedule import find_site

    found = {url: find_site(transaction, str(start_of(url))) for url in urls}
    if unknown := [url for url, site in found.items() if site is None]:
        raise LoketError(f"{unknown[0]} is not watched. `loket sites list` shows the sites that are.")
    return list(filter(None, found.values()))


def _describe(transaction: "Transaction", watched: list["WatchedSite"]) -> None:
    from bot.office.hours import Office
    from knowledge_base.content.record_stores import read_preferences
    from knowledge_base.sites.changes import waiting_changes

    zone, changes = Office.from_preferences(read_preferences(transaction)).zone, waiting_changes(transaction)
    for site in watched:
        kinds = Counter(change.kind for change in changes if change.page.site == site.address)
        last, due = (f"{at.astimezone(zone):%Y-%m-%d %H:%M %Z}" if at else "never" for at in (site.crawled, site.due))
        lines = [
            f"Crawled {site.how_often}, up to {site.limits.pages:,} pages. Last read: {last}. Next: {due}.",
            f"Waiting for an editor: {', '.join(f'{count:,} {kind}' for kind, count in kinds.items()) or 'nothing'}.",
            *(f"{'Failed' if site.failures else 'Missed'}: {remark}" for remark in site.worded_remarks()),
        ]
        click.echo("\n  ".join([site.address, *lines]))
