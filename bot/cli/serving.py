"""`loket serve` and `loket demo`."""

import tempfile
from pathlib import Path

import click

from bot.cli import opening

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one."
)


@click.command()
@host_option
@port_option
def serve(host: str, port: int) -> None:
    """Serve the web chat and the API, and Telegram when LOKET_TELEGRAM_TOKEN is set."""
    from bot.server import listen, run

    settings = opening.settings()
    with listen(host, port) as listener:
        run(settings, opening.database(settings), listener)


@click.command()
@host_option
@port_option
def demo(host: str, port: int) -> None:
    """Serve the sample university from a temporary folder."""
    from bot.demo import demo_login, demo_settings, load_sample
    from bot.sample.history import simulate_history
    from bot.server import address_of, listen, run

    with listen(host, port) as listener:
        folder = click.get_current_context().with_resource(tempfile.TemporaryDirectory(prefix="loket-demo-"))
        settings = demo_settings(opening.settings(), Path(folder))
        database = opening.database(settings)
        load_sample(database)
        click.echo(f"One-time log-in to the admin site: {address_of(listener)}{demo_login(database)}")
        run(settings, database, listener, simulate_history)
