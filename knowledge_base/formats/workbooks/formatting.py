"""Holds what a sheet shows beyond its cells' values, which are all that calamine reads."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from knowledge_base.formats.sheets import UnreadFormula

Cell = tuple[int, int]  # row and column, from 0

_QUOTED = r'\s*"((?:[^"]|"")*)"\s*'
_HYPERLINK = re.compile(rf"(?is)HYPERLINK\({_QUOTED}(?:[,;]{_QUOTED}|(?P<computed>[,;].*))?\)")


@dataclass
class SheetFormatting:
    """The formats, links, merges and hidden or struck-out parts of one sheet."""

    formats: dict[Cell, str] = field(default_factory=dict)  # Excel's number format codes
    texts: dict[Cell, str] = field(default_factory=dict)  # shown in place of the value
    links: dict[Cell, str] = field(default_factory=dict)
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)  # the first and last cell of each
    struck_rows: set[int] = field(default_factory=set)  # something in them is struck out
    hidden_rows: set[int] = field(default_factory=set)  # by hand: a filter or a folded group is only a view

    def strike_out(self, cell: Cell, runs: Iterable[tuple[str, bool]]) -> None:
        """Keeps only what is not struck out in a cell. `runs` are the pieces of its text, each struck out or not."""
        self.texts[cell] = "".join(text for text, struck in runs if not struck)
        self.struck_rows.add(cell[0])

    def note_formula(self, cell: Cell, formula: str, *, has_value: bool) -> None:
        """Takes a link out of its formula, and marks a formula that would otherwise be read as blank."""
        link = _HYPERLINK.fullmatch(formula)
        if link and (has_value or not link["computed"]):
            self.links[cell] = link[1]
            if not has_value:
                self.texts.setdefault(cell, (link[2] or link[1]).replace('""', '"'))
        elif not has_value or "HYPERLINK(" in formula.upper():
            self.texts.setdefault(cell, UnreadFormula(f"={formula}"))
