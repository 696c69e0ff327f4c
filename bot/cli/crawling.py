"""What the commands that crawl share: their options, and a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from bot.cli.options import refuse_nan, together

limit_options = together(
    click.option("--max-pages", default=200, show_default=True, type=click.IntRange(1, 10**6), help="For each URL."),
    click.option("--max-minutes", default=15, show_default=True, type=click.IntRange(1, 10**6), help="For each URL."),
    click.option(
        "--delay",
        default=1.0,
        show_default=True,
        type=click.FloatRange(0, 600),
        callback=refuse_nan,
        help="Seconds between requests.",
    ),
)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes the pages done and the pages known so far."""
    from tqdm import tqdm

    with tqdm(desc="Crawling", unit="page", delay=0.5, leave=False) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress
