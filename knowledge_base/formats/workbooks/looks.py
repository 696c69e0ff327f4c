"""What a sheet shows beyond its cells' values. calamine reads the values alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

Cell = tuple[int, int]  # row and column, from 0


@dataclass
class Looks:
    formats: dict[Cell, str] = field(default_factory=dict)  # Excel's number format codes
    texts: dict[Cell, str] = field(default_factory=dict)  # shown in place of the value
    links: dict[Cell, str] = field(default_factory=dict)
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)  # the first and last cell of each
    struck_rows: set[int] = field(default_factory=set)  # something in them is struck out
    hidden_rows: set[int] = field(default_factory=set)  # by hand: a filter or a folded group is only a view

    def strike_out(self, cell: Cell, runs: Iterable[tuple[str, bool]]) -> None:
        """`runs` are the pieces of the cell's text, each struck out or not."""
        self.texts[cell] = "".join(text for text, struck in runs if not struck)
        self.struck_rows.add(cell[0])
