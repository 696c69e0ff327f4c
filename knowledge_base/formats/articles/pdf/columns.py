"""Puts a page's lines and tables in reading order, column by column where it has several."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from knowledge_base.formats.articles.lines import Box, Line, gaps, lines_of
from knowledge_base.formats.articles.pdf.drawing import Drawing
from knowledge_base.formats.articles.pdf.ruled import Grid, ruled_tables
from knowledge_base.formats.articles.pdf.unruled import with_tables

_FEWEST_LINES = 4  # in a column
_NARROWEST_COLUMN = 0.15  # of the page

Column = list[Line | Grid]


def columns_of(page: Drawing) -> list[Column]:
    """Cuts a page into stretches of one column each. Text across the page, above or below columns, is one too."""
    grids, words = ruled_tables(page.words, page.rules)
    items: Column = [*lines_of(word for word in words if not word.is_turned), *grids]
    return [list(_with_unruled(one)) for one in _split(sorted(items, key=lambda item: item.top), page.width) if one]


def _with_unruled(column: Column) -> Iterator[Line | Grid]:
    """Replaces the lines of each table that has no rules with a grid."""
    for _, group in groupby(column, key=type):
        items = list(group)
        lines = [item for item in items if isinstance(item, Line)]
        yield from with_tables(lines) if lines else items


def _split(items: Column, width: float) -> list[Column]:
    """Cuts items at the longest gutter that has a true column on each side, and then cuts the parts likewise."""
    for start, end, x in _gutters(items):
        sides = _side(items[start:end], -width, x), _side(items[start:end], x, 2 * width)
        if _are_columns(*sides, width):
            return [items[:start], *(one for part in (*sides, items[end:]) for one in _split(part, width))]
    return [items]


def _gutters(items: Column) -> list[tuple[int, int, float]]:
    """Finds the upright strips of white, the longest first.

    Each is given as the first item beside it, the item after the last, and its distance from the left.
    """
    boxes: list[Sequence[Box]] = [item.words if isinstance(item, Line) else [item] for item in items]
    spaces = [gaps([*above, *row]) for above, row in pairwise(boxes)]
    places = {round(right) - 4 for row in spaces for left, right in row if right - left > 8}
    found = []
    for x in sorted(places) if len(spaces) >= _FEWEST_LINES - 1 else ():
        is_clear = [not any(box.left < x + 2 and box.right > x - 3 for box in row) for row in boxes]
        for clear, group in groupby(range(len(items)), key=is_clear.__getitem__):
            if clear and len(run := list(group)) >= _FEWEST_LINES:
                found.append((run[0], run[-1] + 1, float(x)))
    return sorted(found, key=lambda one: one[0] - one[1])[:20]


def _side(items: Column, left: float, right: float) -> Column:
    words = [word for item in items if isinstance(item, Line) for word in item.words if left < word.centre <= right]
    grids = [item for item in items if isinstance(item, Grid) and left < item.centre <= right]
    return sorted([*lines_of(words), *grids], key=lambda item: item.top)


def _are_columns(left: Column, right: Column, width: float) -> bool:
    """Whether two sides of a gutter are columns of text and not of a table.

    A file draws one column after the other, but a table row by row. A scan has no such order, so there both sides must
    be full lines of prose.
    """
    sides = [[item for item in side if isinstance(item, Line)] for side in (left, right)]
    if any(len(side) < _FEWEST_LINES - 1 or Box.around(side).width < _NARROWEST_COLUMN * width for side in sides):
        return False
    if any(2 * sum(_is_wordy(line) for line in side) <= len(side) for side in sides):
        return False
    if not sides[0][0].size:
        widths = [Box.around(side).width for side in sides]
        full = [
            sum(line.width > 0.85 * whole for line in side) / len(side)
            for side, whole in zip(sides, widths, strict=True)
        ]
        return min(full) > 0.5 and min(widths) > 0.4 * max(widths)
    drawn = sorted((line.words[0].order, number) for number, side in enumerate(sides) for line in side)
    turns = len(list(groupby(number for _, number in drawn)))
    return turns <= max(2, min(map(len, sides)) / 3)  # a running head or foot may be drawn apart


def _is_wordy(line: Line) -> bool:
    return len(re.findall(r"[^\W\d]", line.text)) > 3 * len(re.findall(r"\d", line.text))
