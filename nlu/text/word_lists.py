"""Reads the lists in `words/`. Each file opens by saying what it holds, and in what form."""

from pathlib import Path


def lines(name: str) -> list[str]:
    """Reads a list's lines, without comments and blank ones."""
    text = (Path(__file__).with_name("words") / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]


def pairs(name: str) -> list[tuple[list[str], list[str]]]:
    """Returns the words before and after each line's colon."""
    return [(left.split(), right.split()) for left, _, right in (line.partition(":") for line in lines(name))]
