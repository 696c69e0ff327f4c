"""Joins the lines that a page's width has broken, so that each paragraph and each list item is whole."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_low

from knowledge_base.formats.articles.headings import Paragraph
from knowledge_base.formats.articles.lines import Box, Line, Word
from knowledge_base.formats.articles.markers import MARKER, with_plain_marker
from knowledge_base.formats.articles.questions import opens_pair
from knowledge_base.formats.articles.regulations import division_level

# Words that no sentence or heading ends with.
_UNFINISHED = re.compile(
    r"\b(?:dan|atau|serta|yang|di|ke|dari|pada|dalam|dengan|untuk|oleh|bagi|tentang|sebesar|Rp\.?)$"
)
# What stands before the "(2)" or "a." of a reference, which starts no item.
_REFERENCE = re.compile(r"(?i)\b(?:ayat|huruf|angka|butir|pasal|nomor|no\.)$|\bayat \(\d+\)(?:,? (?:dan|atau)|,)$")
_LABEL = re.compile(r"[A-Z][\w/.]*(?: [\w/.]+){0,3} ?:(?: |$)")  # as in "Tempat : Aula"
_OWN_LINE = re.compile(
    r"(?i)#|(?:tabel|gambar) \d+[.:]|menimbang ?:|memutuskan\b\W*$|ditetapkan di\b|nip\b|(?-i:LAMPIRAN\b)"
)
_LEADER = re.compile(r" ?(?<!\.)\.{5,} ?(?=Rp)")  # the dots that lead from a name to its price
_TITLE_SIZE = 16  # points
_SENTENCE_END = (".", ":", ";", "?", "!")


@dataclass(frozen=True)
class PlacedLine:
    """A line, with what is usual in its column."""

    line: Line
    page: int
    column: Box  # its right side is where lines wrap
    leading: float  # from one line of a paragraph to the next
    is_centred: bool


def placed(lines: Sequence[Line], page: int, page_width: float) -> list[PlacedLine]:
    """Describes the lines of one column. Those that a lower-case word follows show where it wraps, and how closely."""
    if not lines:
        return []
    box = Box.around(lines)
    wrapped = [(line, below) for line, below in pairwise(lines) if _is_surely_wrapped(line, below)]
    right = median_low(line.right for line, _ in wrapped) if wrapped else max(box.right, page_width - box.left)
    leading = median((below.top - line.top) / line.height for line, below in wrapped) if wrapped else 1.5
    column = Box(box.left, box.top, right, box.bottom)
    starts = [line.left for line, _ in wrapped] or [line.left for line in lines if line.text.endswith(_SENTENCE_END)]

    margin = min(starts, default=0.15 * page_width)

    def is_centred(line: Line) -> bool:
        is_set_in = line.left > margin + 2 * line.height
        return is_set_in and min(abs(line.centre - x) for x in (box.centre, page_width / 2)) < 1.5 * line.height

    return [PlacedLine(line, page, column, leading, is_centred(line) and not MARKER.match(line.text)) for line in lines]


def typed_lines(text: str) -> list[PlacedLine]:
    """Places the lines of a text file, as a typewriter would set them."""
    found = []
    for page, part in enumerate(text.expandtabs().split("\f")):
        rows = [
            [Word(one.start(), 2 * number, one.end(), 2 * number + 2, one[0]) for one in re.finditer(r"\S+", line)]
            for number, line in enumerate(part.split("\n"))
        ]
        lines = [Line.of(row) for row in rows if row]
        found += placed(lines, page, 2 * max((line.right for line in lines), default=0) + 80)
    return found


def joined_lines(items: Sequence[PlacedLine | Paragraph]) -> Iterator[Paragraph]:
    """Joins lines into paragraphs, each on the page where it starts. A whole one, such as a table, is passed on."""
    words = {word.text.lower().strip(".,;:") for one in items if isinstance(one, PlacedLine) for word in one.line.words}
    groups: list[list[PlacedLine] | Paragraph] = []
    for item in items:
        last = groups[-1] if groups else None
        if isinstance(item, PlacedLine) and isinstance(last, list) and _goes_on(last, item):
            last.append(item)
        else:
            groups.append([item] if isinstance(item, PlacedLine) else item)
    indents: list[float] = []  # of the list items that are still open
    for group in groups:
        if isinstance(group, Paragraph):
            yield group
            continue
        first, text = group[0], with_plain_marker(_text(group, words))
        indent = first.line.left - (first.column.left if first.column.left > first.column.width else 0)
        indents = [one for one in indents if one < indent - 0.7 * first.line.height and not division_level(text)]
        is_bold = all(one.line.is_bold for one in group)
        depth = len(indents) if MARKER.match(text) else 0
        yield Paragraph(text, first.page, first.line.size, is_bold, group[-1].is_centred, depth=depth)
        indents += [indent] if MARKER.match(text) and not is_bold else []


def _is_surely_wrapped(line: Line, below: Line) -> bool:
    is_open = len(line.words) > 3 and not line.text.endswith(_SENTENCE_END)
    return (
        is_open
        and below.words[0].text.rstrip(".,;").isalpha()
        and below.text[0].islower()
        and not MARKER.match(below.text)
    )


def _goes_on(paragraph: Sequence[PlacedLine], new: PlacedLine) -> bool:
    """Whether a line is more of the paragraph above it. Its words decide where they can, and else its place does."""
    last = paragraph[-1]
    above, line = last.line, new.line
    is_unfinished = bool(_UNFINISHED.search(above.text))
    if MARKER.fullmatch(above.text) and len(paragraph) == 1:
        return not MARKER.match(line.text)
    if MARKER.match(with_plain_marker(line.text)):
        return bool(_REFERENCE.search(above.text) and not above.is_bold)
    if abs(line.size - above.size) > 0.13 * above.size or _spacing(last, new) > 2 or _LEADER.search(above.text):
        return False
    if division_level(line.text):
        return is_unfinished and not new.is_centred and line.is_bold == above.is_bold
    is_division = len(paragraph) == 1 and division_level(above.text) and (len(above.words) < 3 or not above.is_bold)
    if is_division or above.text[0] == "#" or _OWN_LINE.match(line.text) or opens_pair(line.text, after=above.text):
        return False
    if line.text.lstrip("(")[:1].islower() and not re.match(r"https?:|www\.", line.text):
        is_long = _filled(last) > 0.5 or above.is_bold or last.is_centred
        return is_unfinished or _is_full(last, line) or (is_long and not above.text.endswith(_SENTENCE_END))
    return is_unfinished or (_spacing(last, new) < 1.2 and _is_set_as_one(paragraph, new))


def _is_set_as_one(paragraph: Sequence[PlacedLine], new: PlacedLine) -> bool:
    """Whether the layout joins a line to the paragraph above, where it starts with a capital or a figure."""
    last = paragraph[-1]
    above, line = last.line, new.line
    is_full, is_finished, is_below = _is_full(last, line), above.text.endswith("."), _is_below(last, new)
    if re.search(r"[a-z]-$", above.text) or (above.text.endswith(",") and is_full):
        return True
    if _LABEL.match(line.text) or (above.text.endswith(_SENTENCE_END) and not is_finished):
        return False
    if all(one.line.is_bold for one in paragraph) != line.is_bold:  # a sentence may end in stressed words
        return line.is_bold and is_full and not is_finished and line.text.endswith(_SENTENCE_END)
    if new.is_centred or above.size > _TITLE_SIZE:  # a title is broken where it looks best
        return is_below and not is_finished and (last.is_centred or above.size > _TITLE_SIZE or is_full)
    if not is_finished:  # lines that were broken by hand stop a little short
        is_prose = sum(word.text.islower() for word in above.words) > 3 and line.text.endswith(_SENTENCE_END)
        return is_full or (is_prose and _filled(last) > 0.8)
    if len(paragraph) == 1 and MARKER.match(above.text):  # an item's lines hang from its first word
        return is_full and abs(line.left - above.words[1].left) < line.height
    return is_full and is_below and (len(paragraph) == 1 or abs(line.left - above.left) < line.height)


def _is_below(last: PlacedLine, new: PlacedLine) -> bool:
    return new.page == last.page and new.line.top > last.line.top


def _spacing(last: PlacedLine, new: PlacedLine) -> float:
    """Gives the distance between two lines, where 1 is usual within a paragraph. Across pages it is taken as 1."""
    distance = (new.line.top - last.line.top) / max(last.line.height, new.line.height)
    return distance / last.leading if _is_below(last, new) else 1


def _filled(one: PlacedLine) -> float:
    """Gives the share of its column's width that a line takes."""
    return one.line.width / max(1, one.column.right - one.line.left)


def _is_full(last: PlacedLine, line: Line) -> bool:
    """Whether the next line's first word would not have fitted."""
    return last.line.right + line.words[0].width + line.height > last.column.right


def _text(paragraph: Sequence[PlacedLine], words: Set[str]) -> str:
    """Joins a paragraph's lines.

    A hyphen at a line's end stays, as in "undang-undang", unless the document spells the word without it.
    """
    pieces = [paragraph[0].line.text]
    for above, below in pairwise(one.line for one in paragraph):
        end = above.words[-1].text
        if not re.search(r"\w[-/]$", end):
            pieces.append(" ")
        elif (end[:-1] + below.words[0].text).lower().strip(".,;:") in words:
            pieces[-1] = pieces[-1][:-1]
        pieces.append(below.text)
    return _LEADER.sub(": ", "".join(pieces))
