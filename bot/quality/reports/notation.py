"""Numbers and days the Indonesian way, and the template engine that the reports and the admin site both start from."""

from datetime import date
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.office.texts import MONTHS


def number(value: float, decimals: int = 0) -> str:
    """Writes a number the Indonesian way: 1.234,5."""
    return f"{value:,.{decimals}f}".translate(str.maketrans(",.", ".,"))


def percent(share: float) -> str:
    """Writes a share as a whole percentage."""
    return f"{number(100 * share)}%"


def share(part: int, whole: int) -> str:
    """Writes a whole percentage, and never rounds "nearly all" to 100% or "a few" to 0%."""
    if 0 < part < whole and not 0.01 <= part / whole <= 0.99:
        return "<1%" if part < whole / 2 else ">99%"
    return percent(part / whole)


def day(value: date) -> str:
    """Writes a day as "17 Agu 2027"."""
    return f"{value.day} {MONTHS[value.month - 1][:3]} {value.year}"


def templates_in(folder: Path) -> Environment:
    """Makes a template engine that escapes text, and has this module's filters."""
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=number, percent=percent, share=share, day=day)
    return environment
