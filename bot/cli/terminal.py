"""Printing what students and staff wrote."""

import click


def echo(text: str) -> None:
    """Their control characters would be commands to the terminal."""
    click.echo("".join(character if character.isprintable() or character in "\n\t" else " " for character in text))
