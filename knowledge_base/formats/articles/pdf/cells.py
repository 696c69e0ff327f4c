"""Groups words into cells and rows by the order in which the file draws them, which is cell by cell."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median_low

from knowledge_base.formats.articles.lines import Box, Line, Word
from knowledge_base.formats.articles.markers import MARKER
from knowledge_base.formats.articles.tables import AMOUNT

WRAP_GAP = 0.6  # heights of a line, between two lines of one cell
_LOOSE_GAP = 1.2  # the same, where the order of drawing bears it out

Cell = list[Line]


def drawn_rows(lines: Sequence[Line]) -> list[list[Cell]]:
    """Groups lines into rows of cells.

    Each piece of text continues the last cell, starts one beside it, or starts a row.
    """
    rows: list[list[Cell]] = []
    for piece in _pieces(lines):
        row = rows[-1] if rows else []
        if row and _is_beside(piece, row):
            if len(row) == 1 and (prose := _lines_before(row[0], piece)):
                rows.insert(-1, [prose])
                row[0] = row[0][len(prose) :]
            row.append([piece])
        elif row and _is_under(piece, row[-1][-1]) and (len(row) == 1 or piece.left > row[-2][-1].right):
            row[-1].append(piece)
        else:
            rows.append([[piece]])
    return rows


def words_of(row: Iterable[Cell]) -> list[Word]:
    """Lists a row's words, cell by cell."""
    return [word for cell in row for line in cell for word in line.words]


def _pieces(lines: Sequence[Line]) -> list[Line]:
    """Cuts lines into parts that have no wide gap and are drawn in one go.

    A scan's parts are taken from the top down.
    """
    pieces = [piece for line in lines for piece in ([line] if _is_justified(line) else line.pieces)]
    if not pieces or not pieces[0].words[0].size:
        return pieces
    drawn = sorted(
        ((word, number) for number, one in enumerate(pieces) for word in one.words), key=lambda x: x[0].order
    )
    return [Line.of(word for word, _ in run) for _, run in groupby(drawn, key=lambda one: one[1])]


def _is_justified(line: Line) -> bool:
    """Whether a line's wide gaps come from justifying it, which makes them all much alike."""
    words = line.words[1:] if MARKER.match(line.text) else line.words
    if len(line.pieces) < 2 or len(words) < 4:
        return False
    spaces = sorted(word.left - before.right for before, word in pairwise(words))
    is_prose = 3 * sum(word.text.islower() for word in words) >= len(words) and spaces[-1] < 2.2 * median_low(spaces)
    return is_prose or (spaces[-1] < 1.05 * spaces[0] and not AMOUNT.search(line.text))


def _is_beside(piece: Line, row: Sequence[Cell]) -> bool:
    last = row[-1][-1]
    if piece.left < last.right:
        return False
    top, bottom = min(cell[0].top for cell in row), max(cell[-1].bottom for cell in row)
    is_wrapped = len(row) == 1 and piece.top >= last.bottom - 0.2 * last.height
    return top - 8 * piece.height < piece.top < bottom + 3 * piece.height * (len(row) > 1) and not is_wrapped


def _is_under(line: Line, above: Line) -> bool:
    is_close = -WRAP_GAP < (line.top - above.bottom) / above.height < (_LOOSE_GAP if line.size else WRAP_GAP)
    return is_close and line.overlap(above) > -above.height and line.is_bold == above.is_bold


def _lines_before(cell: Cell, beside: Line) -> Cell:
    """Finds the lines of a row's first cell that are really prose above the row.

    A first cell is at most centred on the cell beside it, so any line that is higher than that belongs to the prose.
    """
    highest = beside.top - max(0, cell[-1].bottom - beside.bottom) - WRAP_GAP * beside.height
    outside = [index for index, line in enumerate(cell[:-1]) if line.top < highest or line.right > beside.left]
    if outside and Box.around(cell).right < beside.left and cell[outside[-1] + 1].text[0].islower():
        return []  # the row is aligned at its foot
    return cell[: outside[-1] + 1] if outside else []
