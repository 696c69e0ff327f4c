"""`loket serve` runs the server, and `loket demo` runs it on the sample."""

import tempfile
from pathlib import Path

import click

from bot.cli import opening
from bot.cli.options import host_option, port_option


@click.command()
@host_option
@port_option(8000)
def serve(host: str, port: int) -> None:
    """Serve the web chat, the admin site and the API, and Telegram and WhatsApp once each has a token."""
    from bot.server.process import listen, run

    settings = opening.settings()
    with listen(host, port) as listener:
        run(settings, opening.database(settings), listener)


@click.command()
@host_option
@port_option(8000)
def demo(host: str, port: int) -> None:
    """Serve the sample university from a temporary folder. It never opens a real base or starts a chat service."""
    from bot.sample.demo import demo_login, demo_settings, load_sample
    from bot.sample.history import simulate_history
    from bot.server.process import address_of, listen, run

    with listen(host, port) as listener:
        folder = click.get_current_context().with_resource(tempfile.TemporaryDirectory(prefix="loket-demo-"))
        settings = demo_settings(opening.settings(), Path(folder))
        database = opening.database(settings)
        load_sample(database)
        click.echo(f"One-time log-in to the admin site: {address_of(listener)}{demo_login(database)}")
        run(settings, database, listener, simulate_history)
