"""`loket rasa-actions` serves Loket as a Rasa action."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import click

from bot.channels import rasa
from bot.cli import opening
from bot.cli.options import host_option, port_option
from knowledge_base.errors import LoketError


@click.command("rasa-actions")
@host_option
@port_option(5055)
@click.option("--assistant", type=Path, metavar="FOLDER", help="Write a minimal Rasa project that uses it, and stop.")
def rasa_actions(host: str, port: int, assistant: Path | None) -> None:
    """Serve a Rasa custom action that answers from Loket."""
    if assistant:
        try:
            shutil.copytree(Path(rasa.__file__).with_name("assistant"), assistant)
        except OSError as error:
            raise LoketError(f"Cannot create {assistant}: {error.strerror}.") from error
        click.echo(f"Wrote a Rasa project to {assistant}. Run `rasa train` there.")
        return
    if find_spec("rasa_sdk") is None:
        raise LoketError("This needs the rasa extra. In Loket's folder, run: pip install '.[rasa]'")

    from bot.server.process import listen
    from bot.server.rasa import run

    settings = opening.settings()
    with listen(host, port) as listener:
        run(settings, opening.database(settings), listener)
