"""The options and inputs that several commands share."""

import math
import sys
from collections.abc import Callable, Iterator

import click

Option = Callable[[Callable[..., None]], Callable[..., None]]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each question.")
host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")


def together(*options: Option) -> Option:
    """Makes one decorator of several options, for commands that share them."""

    def add_all(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add_all


def port_option(default: int) -> Option:
    """Makes the `--port` option with a command's own default."""
    ports = click.IntRange(0, 65535)
    return click.option("--port", default=default, show_default=True, type=ports, help="0 picks a free one.")


def refuse_nan(_context: click.Context, _option: click.Parameter, value: float) -> float:
    """Refuses "nan", which `click.FloatRange` lets through because it is neither below nor above a bound."""
    if math.isnan(value):
        raise click.BadParameter("it must be a number.")
    return value


def questions(text: str | None = None) -> Iterator[str]:
    """Yields the text, or else each line of standard input."""
    lines = sys.stdin.buffer if text is None else [text.encode(errors="replace")]
    return (line.decode(errors="replace").strip() for line in lines)
