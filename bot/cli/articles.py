"""`loket articles`."""

from pathlib import Path

import click

from bot.cli import opening


@click.group()
def articles() -> None:
    """Keep the articles that are searched when no entry answers."""


@articles.command()
@click.argument("files", nargs=-1, type=Path)
@click.option("--sample", is_flag=True, help="Add the sample COVID-19 articles.")
def add(files: tuple[Path, ...], sample: bool) -> None:
    """Add or update articles from FILES."""
    from bot.building import Builder
    from bot.resources import open_runtime
    from bot.sample import ARTICLES_FILE
    from knowledge_base.formats.articles_jsonl import read_articles
    from knowledge_base.shelves import ARTICLES
    from knowledge_base.snapshot import Snapshot

    if not files and not sample:
        raise click.UsageError("Name a file, or give --sample.")
    found = [article for file in (*files, *[ARTICLES_FILE] * sample) for article in read_articles(file)]
    # Embedded first, so that a model that cannot load leaves the base alone, and a server picks them up at once.
    Builder(open_runtime(opening.settings())).article_index(Snapshot(articles=tuple(found)))
    with opening.edit("Tambah artikel") as edit:
        tally = edit.put(ARTICLES, found)
    click.echo(f"Articles: {tally.added} added, {tally.changed} changed, {tally.unchanged} unchanged.")
