"""Prints what students and staff wrote, safely."""

import click


def echo(text: str) -> None:
    """Prints text without its control characters, which the terminal would take as commands."""
    click.echo("".join(character if character.isprintable() or character in "\n\t" else " " for character in text))
