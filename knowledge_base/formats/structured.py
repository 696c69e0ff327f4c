"""Reads JSON, and takes values out of it whose shape cannot be trusted."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from knowledge_base.cleaning import tidy
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place, PositionUnit
from knowledge_base.formats.sheets import check_size
from knowledge_base.markup import shorten


def load_json(text: str, place: Place) -> Any:
    """Parses JSON, and turns every fault into a refusal that names its place."""
    check_size(place, rows=sum(map(text.count, "[{")) // 10)  # before parsing, which takes 20 times their memory
    try:
        return json.loads(text, strict=False, object_pairs_hook=partial(_without_repeats, place))
    except json.JSONDecodeError as error:
        line = place if place.position else Place(place.file, position=error.lineno, unit=PositionUnit.LINE)
        raise line.refusal(Kind.BAD_SYNTAX, language="JSON", cause=error.msg) from error
    except ValueError as error:
        raise place.refusal(Kind.DAMAGED) from error
    except RecursionError as error:
        raise place.refusal(Kind.TOO_DEEP) from error


def _without_repeats(place: Place, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Makes an object, and refuses a key that stands twice with two values, of which one would be lost."""
    values = dict(pairs)
    for key, value in pairs if len(values) < len(pairs) else ():
        if values[key] != value:
            raise place.refusal(Kind.BAD_SYNTAX, language="JSON", cause=f'"{shorten(key)}" stands twice')
    return values


def numbered_lines(file: File) -> list[tuple[Place, str]]:
    """Lists the lines of a JSON Lines file that hold something."""
    lines, text = [], file.text()
    check_size(file.place, rows=max(map(text.count, "\r\n")) // 10)  # empty lines take time too
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if line := line.strip().removeprefix("\ufeff"):  # where files were joined, each brings its mark
            lines.append((Place(file.name, position=number, unit=PositionUnit.LINE), line))
            check_size(file.place, rows=len(lines))
    return lines


@contextmanager
def laid_out_as(format: str, place: Place) -> Iterator[None]:
    """Refuses data in which a key is missing, or a value is of another type than the format's."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise place.refusal(Kind.BAD_SHAPE, format=format) from error


def as_text(value: object) -> str:
    """Reads one value as tidy text. A list or an object raises TypeError, which `laid_out_as` turns into a refusal."""
    if isinstance(value, dict | list):
        raise TypeError("expected text")
    if isinstance(value, float) and value.is_integer():  # a table library writes the id 12 as 12.0
        value = int(value)
    return "" if value is None else tidy(str(value))


def as_texts(value: object) -> list[str]:
    """Reads a list of texts, or one text alone, as a list."""
    return list(filter(None, map(as_text, value if isinstance(value, list) else [value])))
