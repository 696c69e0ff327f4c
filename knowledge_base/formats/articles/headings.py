"""Writes a document's paragraphs as an article's text, and tells its headings by their type."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from knowledge_base.formats.articles.markers import marker_kind
from knowledge_base.formats.articles.regulations import division_level

LOWEST_LEVEL = 6
_LONGEST_HEADING = 140  # characters
LONGEST_QUESTION = 300
_LARGER = 1.12  # times the size of the body's type

_Look = tuple[int, bool, bool, str]  # size, bold, centred, and the kind of its number


@dataclass(frozen=True)
class Paragraph:
    """A paragraph, a list item, a heading or a whole table, with the type that it is set in."""

    text: str
    page: int = 0
    size: float = 0
    is_bold: bool = False  # all of it
    is_centred: bool = False
    is_table: bool = False
    level: int = 0  # of a heading that the file itself calls one
    depth: int = 0  # in a nested list


def written(paragraphs: Sequence[Paragraph], pages: int = 1) -> str:
    """The text, a paragraph to a line, with a form feed between pages."""
    lines: list[list[str]] = [[] for _ in range(pages)]
    for one, level in zip(paragraphs, _levels(paragraphs), strict=True):
        if level:
            lines[one.page].append(f"{'#' * level} {' '.join(one.text.split())}")
        else:
            lines[one.page].append(f"{one.text}\n" if one.is_table else "  " * one.depth + one.text)
    return "\f".join("\n".join(page).strip("\n") for page in lines)


def _levels(paragraphs: Sequence[Paragraph]) -> list[int]:
    """Each paragraph's level as a heading, or 0.

    A heading that looks like one which is still open is its sibling. Any other goes under the last that is no smaller.
    """
    sizes: Counter[float] = Counter()
    for one in paragraphs:
        sizes[one.size] += 0 if one.is_table else len(one.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    bold_is_rare = sum(len(one.text) * (1 if one.is_bold else -2) for one in paragraphs) < 0 or len(paragraphs) < 9
    opened: list[tuple[_Look | None, int]] = []  # with no look where the level is given
    levels = []
    for one in paragraphs:
        level, look = 0 if one.is_table else one.level or division_level(one.text) or 0, None
        if not level and _stands_out(one, body, bold_is_rare):
            look = (round(one.size), one.is_bold, one.is_centred, marker_kind(one.text) or str(one.text.isupper()))
            level = _level_among(opened, look)
        if level:
            opened = [*(other for other in opened if other[1] < level), (look, level)]
        levels.append(level)
    return levels


def _level_among(opened: Sequence[tuple[_Look | None, int]], look: _Look) -> int:
    if siblings := [level for other, level in opened if other == look]:
        return siblings[0]
    above = [level for other, level in opened if other is None or other[0] >= look[0]]
    return min(max(above, default=1) + 1, LOWEST_LEVEL)


def _stands_out(one: Paragraph, body_size: float, bold_is_rare: bool) -> bool:
    text = one.text
    if one.is_table or text.startswith(("•", "(")) or not re.search(r"[^\W\d]{3}", text):
        return False
    is_display = one.size >= _LARGER * body_size > 0 or (one.is_bold and bold_is_rare and one.size > body_size - 1.5)
    if text.endswith("?"):
        return is_display and len(text) <= LONGEST_QUESTION
    # A sentence, or a label with its value, is stressed and heads nothing.
    is_statement = re.search(r"[,;!]$|[^\W\d]{3}\.$|: .*\d|\bRp\.? ?\d|https?:", text) or text[0].islower() > bool(
        marker_kind(text)
    )
    is_capitals = text.isupper() and (one.is_centred or marker_kind(text) in ("A.", "I."))
    return (is_display or is_capitals) and len(text) <= _LONGEST_HEADING and not is_statement
