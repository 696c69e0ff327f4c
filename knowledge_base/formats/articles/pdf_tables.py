"""Finds the tables on a PDF's page. The file holds only words and strokes, each at a position.

A table with a grid is read from the grid. One with none is read from the order in which its words are drawn, which
is cell by cell and row by row, and from the gaps between them.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

from knowledge_base.formats.articles.tables import AMOUNT, Row
from knowledge_base.formats.files import tidy

if TYPE_CHECKING:
    from pdfplumber.page import Page
    from pdfplumber.table import Table

# In heights of a line.
_WORD_GAP = 0.15
_CELL_GAP = 0.8
_LINE_GAP = 0.6

_THICKEST_RULE = 3  # points; a thicker rectangle is shading
_LONGEST_CELL = 1000  # characters; a longer one is a frame round prose
_LONGEST_FIGURE = 60  # characters, as in a range of dates
_BEFORE_A_TAB = re.compile(r"(?:: ?)?Rp\.?|\(?\w{1,2}[.)]|\W")  # stands apart from what follows, but belongs to it

Span = tuple[float, float]  # left and right
_Box = tuple[float, float, float, float]  # left, top, right and bottom


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Span]
    rows: Sequence[Row]

    def lines_up_with(self, other: "Grid") -> bool:
        pairs = zip(self.columns, other.columns, strict=False)
        return len(self.columns) == len(other.columns) and all(_overlap(*pair) > 0 for pair in pairs)


@dataclass(frozen=True)
class _Line:
    """Words side by side, with no wide gap between them."""

    text: str
    left: float
    right: float
    top: float
    bottom: float


_Cell = list[_Line]


def pages_with_tables(content: bytes, indexes: Iterable[int]) -> Iterator[tuple[int, list[str | Grid]]]:
    """Of the pages at `indexes`, those that hold a table, each with its lines and tables in reading order."""
    import pdfplumber  # slow to import

    with pdfplumber.open(io.BytesIO(content)) as pdf:
        for index in indexes:
            contents = _contents(pdf.pages[index])
            pdf.pages[index].close()  # frees its characters
            if any(isinstance(item, Grid) for item in contents):
                yield index, contents


def _contents(page: "Page") -> list[str | Grid]:
    ruled = {table.bbox: grid for table in page.filter(_is_not_shading).find_tables() if (grid := _ruled(table))}

    def table_round(word: dict[str, Any]) -> _Box | None:
        x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
        return next((box for box in ruled if box[0] <= x <= box[2] and box[1] <= y <= box[3]), None)

    contents: list[str | Grid] = []
    for box, words in groupby(page.extract_words(use_text_flow=True, x_tolerance_ratio=_WORD_GAP), key=table_round):
        if box is None:
            contents += _unruled(_rows(_lines(words)))
        elif ruled[box] not in contents:
            contents.append(ruled[box])
    return contents


def _is_not_shading(shape: dict[str, Any]) -> bool:
    if shape["object_type"] not in ("rect", "curve"):
        return True
    return bool(shape["stroke"] or min(shape["width"], shape["height"]) <= _THICKEST_RULE)


def _ruled(table: "Table") -> Grid | None:
    texts = {
        box: tidy(text or "")
        for row, found in zip(table.rows, table.extract(use_text_flow=True, x_tolerance_ratio=_WORD_GAP), strict=True)
        for box, text in zip(row.cells, found, strict=True)
        if box
    }
    lefts, tops = sorted({box[0] for box in texts}), sorted({box[1] for box in texts})
    if len(lefts) < 2 or any(len(text) > _LONGEST_CELL for text in texts.values()):
        return None
    rows = {top: [""] * len(lefts) for top in tops}
    for (left, top, right, bottom), text in texts.items():
        for row in (rows[y] for y in tops if top <= y < bottom):
            row[:] = [text if left <= x < right else cell for x, cell in zip(lefts, row, strict=True)]
    columns = list(zip(lefts, [*lefts[1:], table.bbox[2]], strict=True))
    return Grid(columns, [part for row in rows.values() for part in _unstacked(row)])


def _unstacked(row: Row) -> list[Row]:
    """With no rules between them, several rows look like one whose cells each hold a line for every amount."""
    cells = [cell.split("\n") for cell in row]
    count = max((len(lines) for lines in cells if all(map(AMOUNT.search, lines))), default=1)
    stacks = [lines for lines in cells if len(lines) > 1]
    is_wrapped = any(line[:1].islower() for lines in stacks for line in lines[1:])
    if len(stacks) > 1 and all(len(lines) == count for lines in stacks) and not is_wrapped:
        return [[lines[index % len(lines)] for lines in cells] for index in range(count)]
    return [[" ".join(lines) for lines in cells]]


def _lines(words: Iterator[dict[str, Any]]) -> list[_Line]:
    lines: list[_Line] = []
    for word in words:
        new = _Line(tidy(word["text"]), word["x0"], word["x1"], word["top"], word["bottom"])
        if lines and _runs_on(lines[-1], new):
            last = lines[-1]
            lines[-1] = _Line(f"{last.text} {new.text}", last.left, new.right, last.top, last.bottom)
        elif new.text:
            lines.append(new)
    return lines


def _runs_on(line: _Line, word: _Line) -> bool:
    height = line.bottom - line.top
    is_beside = abs(word.bottom - line.bottom) < height / 2 and word.left > line.left
    is_mark = _BEFORE_A_TAB.fullmatch(line.text) and line.text not in "-\u2013"  # a dash is an empty cell
    is_next_amount = line.text[-1].isdigit() and word.text.startswith("Rp") and AMOUNT.search(line.text)
    return is_beside and bool(is_mark or (word.left - line.right < _CELL_GAP * height and not is_next_amount))


def _rows(lines: list[_Line]) -> list[list[_Cell]]:
    """A line starts a cell to the right of the last one, or goes on under it, or else starts a row."""
    rows: list[list[_Cell]] = []
    for line in lines:
        row = rows[-1] if rows else []
        if row and line.left > row[-1][-1].right:
            if len(row) == 1 and (prose := _lines_before(row[0], line)):
                rows.insert(-1, [prose])
                row[0] = row[0][len(prose) :]
            row.append([line])
        elif row and _is_under(line, row[-1][-1]) and (len(row) == 1 or line.left > _span(row[-2])[1]):
            row[-1].append(line)
        else:
            rows.append([[line]])
    return rows


def _is_under(line: _Line, above: _Line) -> bool:
    return line.right > above.left and abs(line.top - above.bottom) < _LINE_GAP * (above.bottom - above.top)


def _lines_before(cell: _Cell, beside: _Line) -> _Cell:
    """What stands just above a row looks like part of its first cell. That cell is at most centred on the next."""
    highest = beside.top - max(0, cell[-1].bottom - beside.bottom) - _LINE_GAP * (beside.bottom - beside.top)
    outside = [index for index, line in enumerate(cell[:-1]) if line.top < highest or line.right > beside.left]
    return cell[: outside[-1] + 1] if outside else []


def _unruled(rows: list[list[_Cell]]) -> Iterator[str | Grid]:
    """Prose has gaps too, so only cells with figures in them make a table."""
    for _, group in groupby(rows, key=lambda row: len(row) > 1):
        run = list(group)
        figures = [found for row in run if (found := " ".join(filter(_is_figure, map(_text, row[1:]))))]
        if len(figures) > 1 or any(map(AMOUNT.search, figures)):
            yield _aligned(run)
        else:
            for row in run:
                yield from " ".join(map(_text, row)).split("\n")


def _is_figure(text: str) -> bool:
    is_short = len(text) <= _LONGEST_FIGURE or all(map(AMOUNT.match, text.split("\n")))
    return is_short and any(map(str.isdigit, text))


def _aligned(rows: list[list[_Cell]]) -> Grid:
    """The fullest rows give the columns. A row that does not fit them runs across them all, and so gets no names."""
    count = max(map(len, rows))
    fullest = [row for row in rows if len(row) == count]
    columns = [_span([line for row in fullest for line in row[index]]) for index in range(count)]
    placed = []
    for row in rows:
        places = range(count) if len(row) == count else [_column_of(cell, columns) for cell in row]
        texts = dict(zip(places, map(_text, row), strict=True))
        if len(texts) == len(row):
            placed += _unstacked([texts.get(index, "") for index in range(count)])
        else:
            placed.append([" | ".join(_text(cell).replace("\n", " ") for cell in row)] * count)
    return Grid(columns, placed)


def _column_of(cell: _Cell, columns: Sequence[Span]) -> int:
    overlaps = [_overlap(_span(cell), column) for column in columns]
    return overlaps.index(max(overlaps))


def _overlap(one: Span, other: Span) -> float:
    """Negative for the gap between them."""
    return min(one[1], other[1]) - max(one[0], other[0])


def _span(cell: _Cell) -> Span:
    return min(line.left for line in cell), max(line.right for line in cell)


def _text(cell: _Cell) -> str:
    return "\n".join(line.text for line in cell)
