"""Describes words and lines by where they stand on a page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from knowledge_base.formats.articles.markers import MARKER
from knowledge_base.formats.articles.regulations import mended_heading

CELL_GAP = 0.8  # heights of a line; words stand closer than this, and a table's cells mostly further apart
_AMOUNT = re.compile(r"(?:Rp\.?)?\d{1,3}(?:[.,]\d{3})+(?:,00|,-)?")
_CURRENCY = re.compile(r"Rp\.?|IDR")


@dataclass(frozen=True)
class Box:
    """A rectangle, in points from the page's top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        """Makes the smallest box that covers them all."""
        lefts, tops, rights, bottoms = zip(*((one.left, one.top, one.right, one.bottom) for one in boxes), strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def overlap(self, other: "Box") -> float:
        """Gives the width that two boxes share, which is negative for a gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def holds(self, other: "Box") -> bool:
        """Whether the centre of another box lies inside this one."""
        return self.left <= other.centre < self.right and self.top <= other.middle < self.bottom


@dataclass(frozen=True)
class Word(Box):
    """Letters with no space between them."""

    text: str
    size: float = 0  # 0 where the type is unknown
    is_bold: bool = False
    order: int = 0  # in which the file draws it
    is_turned: bool = False  # it runs up or down the page
    widest_space: float = CELL_GAP  # before it, in heights of a line; a wider gap parts two cells


@dataclass(frozen=True)
class Line(Box):
    """Words side by side."""

    words: Sequence[Word]

    @classmethod
    def of(cls, words: Iterable[Word]) -> "Line":
        """Makes a line of words, in order from left to right."""
        row = sorted(words, key=lambda word: word.left)
        top, bottom = median_low(word.top for word in row), median_low(word.bottom for word in row)
        return cls(row[0].left, top, max(word.right for word in row), bottom, row)

    @cached_property
    def text(self) -> str:
        text = " ".join(word.text for word in self.words)
        return text if self.words[0].size else mended_heading(text)

    @cached_property
    def size(self) -> float:
        return median_low(word.size for word in self._lettered)

    @cached_property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self._lettered)

    @cached_property
    def pieces(self) -> list["Line"]:
        """The line's parts between wide gaps.

        A tab after an item's number or "Rp", or beside a colon, is no such gap.
        """
        parts = [[self.words[0]]]
        for before, word in pairwise(self.words):
            is_number = len(parts[-1]) == 1 and len(parts) == 1 and re.fullmatch(r"\d\d?", before.text)
            is_marker = len(parts[-1]) <= 2 and len(parts) == 1 and MARKER.fullmatch(before.text)
            is_tied = is_marker or _CURRENCY.fullmatch(before.text) or ":" in (before.text[-1], word.text[0])
            if are_two_amounts(before, word) or (
                word.left - before.right > word.widest_space * self.height and not (is_tied or is_number)
            ):
                parts.append([])
            parts[-1].append(word)
        return [self] if len(parts) == 1 else [Line.of(part) for part in parts]

    @property
    def _lettered(self) -> Sequence[Word]:
        """The words without an item's number or stray marks, which are often in another type."""
        named = [word for word in self.words if re.search(r"\w", word.text) and not MARKER.fullmatch(word.text)]
        return named or self.words


def lines_of(words: Iterable[Word]) -> list[Line]:
    """Groups words into lines, from the top down."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.middle):
        last = rows[-1][len(rows[-1]) // 2] if rows else None
        if last is None or word.middle - last.middle > 0.45 * max(word.height, last.height):
            rows.append([])
        rows[-1].append(word)
    return [Line.of(row) for row in rows]


def are_two_amounts(one: Word, other: Word) -> bool:
    """Whether two neighbouring words are both amounts, which shows that they stand in different cells."""
    return bool(_AMOUNT.fullmatch(one.text) and (_AMOUNT.fullmatch(other.text) or _CURRENCY.fullmatch(other.text)))


def gaps(boxes: Iterable[Box]) -> list[tuple[float, float]]:
    """Finds the left and right side of each upright strip between the boxes that none of them enters."""
    found, reach = [], None
    for box in sorted(boxes, key=lambda box: box.left):
        if reach is not None and box.left > reach:
            found.append((reach, box.left))
        reach = box.right if reach is None else max(reach, box.right)
    return found
