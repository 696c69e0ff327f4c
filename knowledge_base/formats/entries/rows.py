"""What every Q&A reader produces: rows as the file has them, before they are gathered into entries."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from knowledge_base.cleaning import one_line
from knowledge_base.formats.answers import clean_answer
from knowledge_base.formats.entries.columns import KEYWORDS, VERBATIM, Column
from knowledge_base.formats.entries.glimpses import Glimpse
from knowledge_base.formats.notices import Kind, Notice, Place, Refused
from knowledge_base.formats.sheets import header_key
from knowledge_base.markup import unmarked

_BULLET = re.compile(r"^(?:[-•*]|\d{1,3}[.)])\s+")


@dataclass(frozen=True)
class Row:
    """One row, item or intent of a file."""

    place: Place
    questions: Sequence[str]
    cells: dict[Column, str]  # an empty cell clears its field; a column that the file lacks leaves it alone
    broad_tag: str = ""

    def __getitem__(self, column: Column) -> str:
        return self.cells.get(column, "")

    @property
    def is_verbatim(self) -> bool:
        return self[Column.FORMAT].casefold() == VERBATIM


@dataclass
class Findings:
    """The rows and notices that gather while one file is read."""

    rows: list[Row] = field(default_factory=list)
    skipped: list[Notice] = field(default_factory=list)
    refused: list[Notice] = field(default_factory=list)
    notes: list[Notice] = field(default_factory=list)
    glimpses: list[Glimpse] = field(default_factory=list)  # of a file that is a table itself, and no bundle

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Records a refusal and goes on, so that one run names every faulty row."""
        try:
            yield
        except Refused as refusal:
            self.refused += refusal.notices

    def extend(self, other: "Findings") -> None:
        self.rows += other.rows
        self.skipped += other.skipped
        self.refused += other.refused
        self.notes += other.notes

    def first_response(self, responses: Sequence[str], place: Place) -> str:
        """Picks the first of an item's responses, and notes how many others are dropped."""
        distinct = list(dict.fromkeys(filter(None, responses)))
        if len(distinct) > 1:
            self.notes.append(place.notice(Kind.ALTERNATIVES, count=len(distinct) - 1))
        return distinct[0] if distinct else ""


def name_key(name: str) -> str:
    """Makes a key that is the same for names which differ only in case, spacing or a final full stop."""
    return one_line(unicodedata.normalize("NFKC", name).casefold()).rstrip(".")


def with_keywords_apart(cell: str, name: str) -> str:
    """Puts each keyword in a cell on a line of its own, if the column's name says that it lists keywords."""
    return cell.replace(",", "\n") if "," in cell and header_key(name) in KEYWORDS else cell


def split_phrasings(cell: str, *, has_id: bool) -> list[str]:
    """Splits a cell into phrasings, which stand on lines of their own or between bars or semicolons.

    A semicolon can also be punctuation. It parts phrasings after a question mark, or else where the cell has no
    question mark and the table has no ids, as a table with ids gives each phrasing a row.
    """
    separators = r"\n|\||(?<=\?) ?[;/](?= )|(?<=\?);" + ("" if has_id or "?" in cell else "|;")
    pieces = [piece for piece in map(str.strip, re.split(separators, cell)) if piece]
    return pieces if len(pieces) < 2 else [_BULLET.sub("", piece) for piece in pieces]


def without_markup(question: str) -> str:
    """Drops the HTML or Markdown that a website's export leaves in a question, which buttons would show as typed."""
    return one_line(unmarked(clean_answer(question))) or question
