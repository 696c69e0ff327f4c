"""Prints what students and staff wrote, safely."""

import click

from knowledge_base.cleaning import printable


def echo(text: str) -> None:
    """Prints text without its control characters, which the terminal would take as commands."""
    click.echo(printable(text))
