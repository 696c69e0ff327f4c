"""`loket articles` adds, lists and removes articles."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import opening
from bot.cli.crawling import limit_options, progress_bar
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.crawling.crawl import Crawl
    from knowledge_base.importing.articles import ArticlePlan
    from knowledge_base.records import Article
    from knowledge_base.sites.schedule import CrawlLimits
    from knowledge_base.storage.database import Database


@click.group()
def articles() -> None:
    """Keep the articles that are searched when no entry answers."""


@articles.command()
@click.argument("sources", metavar="PATH_OR_URL...", nargs=-1)
@click.option("--sample", is_flag=True, help="Add the sample COVID-19 articles.")
@click.option("--category", help="The category of all these articles.")
@click.option("--title", help="The title to cite, for a single document.")
@click.option("--share-file", is_flag=True, help="Let students open these PDF and Word files.")
@click.option("--stands-alone", is_flag=True, help="Quote these even beside what looks like another edition.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@limit_options
@click.option("--every-days", type=click.IntRange(0, 366), help="Between later crawls: 7 for a new site, 0 for none.")
def add(
    sources: tuple[str, ...],
    sample: bool,
    category: str | None,
    title: str | None,
    share_file: bool,
    stands_alone: bool,
    dry_run: bool,
    max_pages: int,
    max_minutes: int,
    delay: float,
    every_days: int | None,
) -> None:
    """Add or update articles, all or nothing.

    Takes HTML, PDF, DOCX, Markdown, text, CSV and JSONL files, folders of them, and a page's or a sitemap's URL.
    """
    from bot.office.hours import read_office
    from bot.sample import ARTICLES_FILE
    from knowledge_base.cleaning import tidy
    from knowledge_base.formats.articles.reading import joined, read_articles
    from knowledge_base.formats.notices import Refused
    from knowledge_base.importing.articles import plan_articles
    from knowledge_base.sites.changes import with_edits
    from knowledge_base.sites.schedule import CrawlLimits

    if not sources and not sample:
        raise click.UsageError("Name a file, a folder or a URL, or give --sample.")
    urls = [source for source in sources if source.lower().startswith(("http://", "https://"))]
    paths = [Path(source) for source in sources if source not in urls]
    reading = read_articles([*paths, ARTICLES_FILE] if sample else paths)
    if reading.refused and not dry_run:
        raise Refused(reading.refused)
    database, limits = opening.database(), CrawlLimits(max_pages, max_minutes, delay)
    crawls = _crawl(urls, database, limits) if urls else {}
    with database.read() as transaction:
        reading = joined([reading, *(with_edits(transaction, crawl.reading) for crawl in crawls.values())])
        if title and len(reading.articles) > 1:
            raise click.UsageError(f"--title is for one document, and these are {len(reading.articles)}.")
        given = tuple(_as_given(one, category, share_file, stands_alone) for one in reading.articles)
        plan = plan_articles(
            transaction,
            replace(reading, articles=given),
            gone={url for crawl in crawls.values() for url in crawl.gone},
            titles={one.id: " ".join(tidy(title or "").split()) for one in given},
            today=read_office(transaction).today(),
        )
    _carry_out(database, plan, dry_run=dry_run)
    if not dry_run:
        for address, crawl in crawls.items():
            _watch(database, address, crawl, limits, every_days, category)


@articles.command("list")
def list_articles() -> None:
    """Print each article's id, status, date, category and title, separated by tabs."""
    from bot.office.hours import read_office
    from knowledge_base.cleaning import printable_line
    from knowledge_base.content.editions import edition_pairs
    from knowledge_base.content.record_stores import ARTICLES
    from knowledge_base.importing.articles import edition_note

    with opening.database().read() as transaction:
        stored, today = ARTICLES.all(transaction), read_office(transaction).today()
    for one in stored:
        cells = (one.id, one.status, one.published, one.category, one.title or one.text[:60])
        click.echo("\t".join(printable_line(str(cell or "-")) for cell in cells))
    for pair in edition_pairs(stored, today):
        click.echo(edition_note(pair).worded(), err=True)


@articles.command()
@click.argument("ids", nargs=-1, required=True)
def remove(ids: tuple[str, ...]) -> None:
    """Remove the articles with these IDS. An id that ends in * stands for all that begin like it."""
    from knowledge_base.content.record_stores import ARTICLES
    from knowledge_base.sites.changes import stop_watching
    from knowledge_base.sites.pages import page_ids
    from knowledge_base.sites.schedule import watched_sites

    with opening.edit("Hapus artikel") as edit:
        stored = [article.id for article in ARTICLES.all(edit.transaction)]
        chosen = set()
        for id in ids:
            found = [one for one in stored if one == id or (id.endswith("*") and one.startswith(id[:-1]))]
            if not found:
                raise LoketError(f"There is no article {id}. `loket articles list` shows their ids.")
            chosen.update(found)
        edit.remove(ARTICLES, chosen)
        pages = {
            site.address: set(page_ids(edit.transaction, site.address)) for site in watched_sites(edit.transaction)
        }
        emptied = [address for address, own in pages.items() if own & chosen and own.intersection(stored) <= chosen]
        stop_watching(edit.transaction, emptied)
    click.echo(f"Articles: {len(chosen)} removed.")
    for address in emptied:
        click.echo(f"{address} has no article left, so it is no longer crawled.")


def _as_given(article: "Article", category: str | None, share_file: bool, stands_alone: bool) -> "Article":
    """Applies the options that hold for every article that is added."""
    shares_file = share_file and bool(article.file)
    return replace(article, category=category or article.category, shares_file=shares_file, stands_alone=stands_alone)


def _carry_out(database: "Database", plan: "ArticlePlan", *, dry_run: bool) -> None:
    """Stores a plan's articles and prints what changed. A dry run only prints, and a refusal raises either way."""
    from bot.cli.previews import article_preview
    from knowledge_base.formats.notices import Refused
    from knowledge_base.importing.articles import apply_articles

    if not dry_run and not plan.refused:
        _embed(plan.written)
        apply_articles(database, plan, author=opening.AUTHOR)
    if dry_run or not plan.refused:
        click.echo("\n".join(article_preview(plan, dry_run=dry_run)))
    if plan.refused:
        raise Refused(plan.refused)


def _crawl(urls: Sequence[str], database: "Database", limits: "CrawlLimits") -> dict[str, "Crawl"]:
    """Crawls each site, and gives the crawls by their addresses."""
    from knowledge_base.content.record_stores import ARTICLES
    from knowledge_base.crawling.crawl import crawl, start_of

    with database.read() as transaction:
        known = [article.id for article in ARTICLES.all(transaction)]
    crawls = {}
    for url in urls:
        with progress_bar() as progress:
            crawls[str(start_of(url))] = crawl(url, limits, known=known, progress=progress)
    return crawls


def _watch(
    database: "Database",
    address: str,
    found: "Crawl",
    limits: "CrawlLimits",
    every_days: int | None,
    category: str | None,
) -> None:
    """Puts a site that has just been added on the server's schedule, or with 0 days takes it off."""
    from bot.office.clock import now
    from knowledge_base.crawling.recrawl import missed_by
    from knowledge_base.sites.changes import note_added, stop_watching
    from knowledge_base.sites.schedule import WatchedSite, find_site, save_site

    with database.write() as transaction:
        note_added(transaction, address, found.reading.articles, found.gone)
        if every_days == 0:
            stop_watching(transaction, [address])
            return
        site = find_site(transaction, address) or WatchedSite(address=address, limits=limits, due=now())
        site = replace(
            site, limits=limits, every_days=every_days or site.every_days, category=category or site.category
        )
        save_site(transaction, site.after_success(now(), missed_by(found, ())))
    click.echo(f"The server crawls {address} {site.how_often}. `loket sites stop URL` ends that.")


def _embed(written: Sequence["Article"]) -> None:
    """Embeds articles before they are stored.

    That way a model that cannot load leaves the base alone, and a server can use the articles at once.
    """
    if written:
        from bot.answering.building import Builder
        from bot.answering.resources import open_runtime
        from knowledge_base.content.snapshot import Snapshot

        Builder(open_runtime(opening.settings())).article_index(Snapshot(articles=tuple(written)))
