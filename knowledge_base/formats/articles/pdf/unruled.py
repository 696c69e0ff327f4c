"""Finds the tables that have no grid, by their cells and the upright strips of white between them."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from knowledge_base.formats.articles.lines import CELL_GAP, Box, Line, gaps, lines_of
from knowledge_base.formats.articles.pdf.cells import WRAP_GAP, Cell, drawn_rows, words_of
from knowledge_base.formats.articles.pdf.ruled import Grid
from knowledge_base.formats.articles.tables import AMOUNT

# In heights of a line.
_ROW_GAP = 3
_CLEAR_GAP = 1.8  # wider than a tab after a number or a label mostly is
_LONGEST_FIGURE = 60  # characters, as in a range of dates
_COUNT = re.compile(r"(?i)no\.?|\d{1,3}\.?")

_Row = list[Cell]


def with_tables(lines: Sequence[Line]) -> Sequence[Line | Grid]:
    """Replaces each table among the lines of one column of a page with a grid."""
    if all(len(line.pieces) == 1 for line in lines):
        return lines
    tables = [run for run in _runs(drawn_rows(lines)) if _is_table(run)]
    taken = {id(word) for run in tables for row in run for word in words_of(row)}
    rest = lines_of(word for line in lines for word in line.words if id(word) not in taken)
    return sorted([*rest, *map(_grid, tables)], key=lambda item: item.top)


def _runs(rows: Sequence[_Row]) -> Iterator[list[_Row]]:
    """Yields runs of rows that may be one table.

    A run goes on past a band, and ends at prose, a caption or another header.
    """
    run: list[_Row] = []
    for row, below in pairwise([*rows, []]):
        box, above = Box.around(words_of(row)), Box.around(words_of(run[-1] if run else row))
        is_near = above.top <= box.top < above.bottom + _ROW_GAP * row[0][0].height
        if len(row) > 1:
            is_header = _is_bold(row) and not any(AMOUNT.search(word.text) for word in words_of(row))
            goes_on = is_near and not (is_header and not all(map(_is_bold, run)))
        else:
            text = " ".join(word.text for word in words_of(row))
            is_label = len(text.split()) <= 8 and not text.endswith((".", ":")) and not text.startswith("Tabel ")
            is_rest = bool(run) and box.top - above.bottom < WRAP_GAP * row[0][0].height and box.left > above.left + 9
            goes_on = bool(run) and is_near and (is_rest or (is_label and len(below) > 1 and not _is_bold(below)))
        if run and not goes_on:
            yield run
            run = []
        if goes_on or len(row) > 1:
            run.append(row)
    if run:
        yield run


def _is_bold(row: _Row) -> bool:
    return all(line.is_bold for cell in row for line in cell)


def _is_table(rows: Sequence[_Row]) -> bool:
    """Whether rows are a table.

    Prose has gaps too, so it takes figures, wrapped cells, or a clear gap in several rows.
    """
    cells = [[" ".join(line.text for line in cell) for cell in row[1:]] for row in rows]
    figures = [" ".join(one for one in row if len(one) <= _LONGEST_FIGURE and re.search(r"\d", one)) for row in cells]
    clear = sum(any(b[0].left - a[-1].right > _CLEAR_GAP * b[0].height for a, b in pairwise(row)) for row in rows)
    has_figures = sum(map(bool, figures)) > 1 or any(map(AMOUNT.search, figures))
    is_wide = sum(len(row) > 2 for row in rows) > 1
    is_wrapped = any(len(row) > 2 and len(row[-2]) > 1 for row in rows)
    return (
        (has_figures and (clear > 0 or is_wide))
        or clear > 2
        or is_wrapped
        or (clear > 0 and len(rows) == 1 and _is_bold(rows[0]))
    )


def _grid(rows: Sequence[_Row]) -> Grid:
    """Makes a grid of rows. The fullest rows give the columns, and the cells of the others go where they stand."""
    if _COUNT.fullmatch(rows[0][0][0].words[0].text):
        rows = [_with_count_apart(row) for row in rows]
    strips = _strips([row for row in rows if len(row) > 1])
    most = max(map(len, rows))
    rows = [_cut(row, strips) if 1 < len(row) < most else row for row in rows]
    count = max(map(len, rows))
    fullest = [row for row in rows if len(row) == count]
    columns = [Box.around(line for row in fullest for line in row[index]) for index in range(count)]
    placed: list[_Row] = []
    for row, below in pairwise([*rows, []]):
        has_tier_below = not placed and 1 < len(below) < count
        cells = row if len(row) == count else _placed(row, columns, below if has_tier_below else [])
        if placed and _is_rest_of(cells, placed[-1], columns):
            placed[-1] = [start + end for start, end in zip(placed[-1], cells, strict=True)]
        else:
            placed.append([row[0]] * count if len(row) == 1 else cells)
    return Grid.of(Box.around(word for row in rows for word in words_of(row)), columns, placed)


def _with_count_apart(row: _Row) -> _Row:
    """Puts a row's number in a cell of its own, though it may stand close to the next."""
    first, *rest = words_of(row[:1])
    is_joined = len(row) > 1 and rest and _COUNT.fullmatch(first.text) and first.right < min(one.left for one in rest)
    return [[Line.of([first])], lines_of(rest), *row[1:]] if is_joined else row


def _strips(rows: Sequence[_Row]) -> list[float]:
    """Finds where columns part: the strips that no word enters, and that stand between two cells in some row."""
    found = gaps(word for row in rows for word in words_of(row))
    between = [(Box.around(a).right, Box.around(b).left) for row in rows for a, b in pairwise(row)]
    lefts = [[word.left for word in words_of(row)] for row in rows]
    strips: list[float] = []
    for (left, right), (end, _) in pairwise([*found, (math.inf, 0)]):
        start = strips[-1] if strips else -math.inf
        is_shared = sum(any(right <= x < end for x in row) for row in lefts) > 1
        is_between = is_shared and any(start < a <= left and right <= b < end for a, b in between)
        if is_between or right - left > CELL_GAP * rows[0][0][0].height:
            strips.append((left + right) / 2)
    return strips


def _cut(row: _Row, strips: Sequence[float]) -> _Row:
    """Parts, at the strips, the cells that nearly touch and so were read as one."""
    cells: _Row = []
    for cell in row:
        for left, right in pairwise([-math.inf, *strips, math.inf]):
            if words := [word for word in words_of([cell]) if left < word.centre <= right]:
                is_amount = cells and words_of(cells[-1:])[-1].text in ("Rp", "Rp.", ":")
                cells.append(lines_of([*words_of([cells.pop()]), *words] if is_amount else words))
    return cells


def _placed(row: _Row, columns: Sequence[Box], tier_below: _Row) -> _Row:
    """Puts each cell in the column that it is nearest to. A name in a header may stand over several."""
    edges = [-math.inf, *((a.right + b.left) / 2 for a, b in pairwise(columns)), math.inf]
    placed: _Row = [[] for _ in columns]
    for cell in row:
        box = Box.around(cell)
        overlaps = [box.overlap(column) for column in columns]
        spanned = [index for index, (a, b) in enumerate(pairwise(edges)) if min(b, box.right) - max(a, box.left) > 2]
        is_over_tier = tier_below and box.right > tier_below[0][0].left
        for index in spanned if is_over_tier and spanned else [overlaps.index(max(overlaps))]:
            placed[index] = placed[index] + cell
    return placed


def _is_rest_of(row: _Row, above: _Row, columns: Sequence[Box]) -> bool:
    """Whether a row only holds the wrapped ends of the cells above, as in a scan, which is read line by line."""
    filled = [(cell[0], start, column) for cell, start, column in zip(row, above, columns, strict=True) if cell]
    return len(filled) < sum(map(bool, above)) and all(
        start
        and 0 < line.middle - start[-1].middle < (1 + WRAP_GAP) * line.height
        and line.is_bold == start[-1].is_bold
        and line.right < column.right + line.height
        and not (re.match(r"\d|Rp", line.text) and re.search(r"\d$", start[-1].text))
        and (line.text[0].islower() or start[-1].right + line.words[0].width + line.height > column.right)
        for line, start, column in filled
    )
