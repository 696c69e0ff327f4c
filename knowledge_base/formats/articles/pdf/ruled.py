"""Finds the tables that are drawn with a grid."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from knowledge_base.formats.articles.lines import Box, Line, Word, lines_of
from knowledge_base.formats.articles.tables import AMOUNT, Row

_MOST_RULES = 6000  # a page with more is a map or a drawing
_LONGEST_CELL = 400  # characters; a longer one that takes the table's width is a frame round prose
_NEAR = 3  # points


@dataclass(frozen=True)
class Grid(Box):
    """The part of a table that stands on one page."""

    columns: Sequence[Box]
    rows: Sequence[Row]  # a cell keeps its line breaks
    bold_rows: int  # at its top

    @classmethod
    def of(cls, box: Box, columns: Sequence[Box], rows: Sequence[Sequence[Sequence[Line]]]) -> "Grid":
        """Makes a grid from the lines in each cell of each row."""
        rows = [row for row in rows if any(row)]
        bold = list(takewhile(lambda row: all(line.is_bold for cell in row for line in cell), rows))
        texts = [part for row in rows for part in _unstacked([[line.text for line in cell] for cell in row])]
        return cls(box.left, box.top, box.right, box.bottom, columns, texts, len(bold))

    @property
    def text(self) -> str:
        return " ".join(cell for row in self.rows for cell in row)

    def lines_up_with(self, other: "Grid") -> bool:
        """Whether both have as many columns, at about the same places."""
        pairs = zip(self.columns, other.columns, strict=False)
        return len(self.columns) == len(other.columns) and all(one.overlap(above) > 0 for one, above in pairs)


def ruled_tables(words: Sequence[Word], rules: Sequence[Box]) -> tuple[list[Grid], list[Word]]:
    """Finds the tables that the rules draw, and returns them with the words that stand in none."""
    grids, outside = [], list(words)
    if not 0 < sum(rule.height > rule.width for rule in rules) <= len(rules) < _MOST_RULES:
        return [], outside
    tables = _cells(rules)
    if missing := [side for cells in tables for side in _missing_sides(Box.around(cells), rules)]:
        tables = _cells([*rules, *missing])
    for cells in sorted(tables, key=lambda cells: Box.around(cells).width):  # one inside a frame comes first
        if grid := _grid(cells, outside):
            grids.append(grid)
            outside = [word for word in outside if not grid.holds(word)]
    return grids, outside


def _cells(rules: Sequence[Box]) -> list[list[Box]]:
    """Finds the closed cells that the rules form, table by table."""
    from pdfplumber import table  # slow to import

    lines = [
        Box(one.left, one.middle, one.right, one.middle)
        if one.width > one.height
        else Box(one.centre, one.top, one.centre, one.bottom)
        for one in rules
    ]
    edges = [
        {"x0": one.left, "x1": one.right, "top": one.top, "bottom": one.bottom, "width": one.width}
        | {"height": one.height, "orientation": "h" if one.width else "v"}
        for one in lines
    ]
    merged = table.merge_edges(edges, _NEAR, _NEAR, _NEAR, _NEAR)
    cells = table.intersections_to_cells(table.edges_to_intersections(merged, _NEAR, _NEAR))
    return [[Box(*cell) for cell in found] for found in table.cells_to_tables(cells)]


def _missing_sides(box: Box, rules: Sequence[Box]) -> list[Box]:
    """Makes the outer border of a table whose rules run on past its closed cells, as at a page break."""
    touching = [
        rule
        for rule in rules
        if rule.overlap(box) > -_NEAR and rule.top < box.bottom + _NEAR and rule.bottom > box.top - _NEAR
    ]
    whole = Box.around([box, *touching])
    if whole.width + whole.height < box.width + box.height + 4 * _NEAR:
        return []
    upright = [Box(x, whole.top, x, whole.bottom) for x in (whole.left, whole.right)]
    return upright + [Box(whole.left, y, whole.right, y) for y in (whole.top, whole.bottom)]


def _grid(cells: Sequence[Box], words: Sequence[Word]) -> Grid | None:
    """Puts the words in their cells. Gives None for a frame round prose, which is no table."""
    box, lefts, tops = Box.around(cells), sorted({one.left for one in cells}), sorted({one.top for one in cells})
    places = {
        (row, column): cell
        for cell in cells
        for row in range(tops.index(cell.top), bisect_right(tops, cell.bottom - 0.1))
        for column in range(lefts.index(cell.left), bisect_right(lefts, cell.right - 0.1))
    }
    held: dict[Box | None, list[Word]] = defaultdict(list)
    for word in filter(box.holds, words):
        place = (bisect_right(tops, word.middle) - 1, bisect_right(lefts, word.centre) - 1)
        held[places.setdefault(place, word)].append(word)
    lines = {cell: _cell_lines(inside) for cell, inside in held.items()}
    long = [cell for cell, inside in held.items() if cell and sum(len(one.text) for one in inside) > _LONGEST_CELL]
    if len(lefts) < 2 or not held or any(cell.width > 0.85 * box.width for cell in long) or len(long) == len(cells):
        return None
    rows = [[lines.get(places.get((row, column)), []) for column in range(len(lefts))] for row in range(len(tops))]
    columns = [
        Box(left, box.top, right, box.bottom) for left, right in zip(lefts, [*lefts[1:], box.right], strict=True)
    ]
    return Grid.of(box, columns, rows)


def _cell_lines(words: Sequence[Word]) -> list[Line]:
    if all(word.is_turned for word in words):
        return [Line.of([word]) for word in words]
    return lines_of(words)


def _unstacked(cells: Sequence[Sequence[str]]) -> list[Row]:
    """Splits a row whose cells each hold a line for every amount. That is several rows with no rules between them."""
    count = max((len(lines) for lines in cells if all(map(AMOUNT.search, lines))), default=1)
    stacks = [lines for lines in cells if len(lines) > 1]
    is_wrapped = any(line[:1].islower() for lines in stacks for line in lines[1:])
    if len(stacks) > 1 and all(len(lines) == count for lines in stacks) and not is_wrapped:
        return [[lines[index % len(lines)] if lines else "" for lines in cells] for index in range(count)]
    return [["\n".join(lines) for lines in cells]]
