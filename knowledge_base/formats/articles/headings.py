"""Writes a document's paragraphs as an article's text, and tells its headings by their type."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowledge_base.cleaning import one_line
from knowledge_base.formats.articles.markers import marker_kind
from knowledge_base.formats.articles.questions import LONGEST_QUESTION
from knowledge_base.formats.articles.regulations import division_level

LOWEST_LEVEL = 6
_LONGEST_HEADING = 140  # characters
_LARGER = 1.12  # times the size of the body's type
_FRONT_OR_BACK = re.compile(
    r"(?i)(?:kata pengantar|prakata|(?:kata )?sambutan(?: .*)?|daftar (?:isi|tabel|gambar|pustaka|lampiran))$"
)


@dataclass(frozen=True)
class _Appearance:
    """How a heading is set. Headings that are set alike have the same level."""

    size: int
    is_bold: bool
    is_centred: bool
    marker: str
    is_capitals: bool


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


def article_text(paragraphs: Sequence[Paragraph], pages: int = 1) -> str:
    """Writes paragraphs as an article's text: one to a line, with a form feed between pages."""
    lines: list[list[str]] = [[] for _ in range(pages)]
    paragraphs = _with_names(paragraphs)
    for one, level in zip(paragraphs, _levels(paragraphs), strict=True):
        if level:
            lines[one.page].append(f"{'#' * level} {one_line(one.text)}")
        else:
            lines[one.page].append(f"{one.text}\n" if one.is_table else "  " * one.depth + one.text)
    return "\f".join("\n".join(page).strip("\n") for page in lines)


def _with_names(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Joins "BAB II" or "Pasal 5" to the name that stands out under it, and the lines of a centred heading."""
    named: list[Paragraph] = []
    for one in paragraphs:
        level = division_level(named[-1].text) if named and len(named[-1].text.split()) <= 2 else None
        is_name = (
            (one.is_bold or one.is_centred or one.level or one.text.isupper())
            and not one.is_table
            and may_head(one.text)
        )
        if level and is_name and not (division_level(one.text) or marker_kind(one.text)):
            named[-1] = replace(named[-1], text=f"{named[-1].text} {one.text}", level=level)
        elif named and _is_second_line(one, named[-1]):
            named[-1] = replace(named[-1], text=f"{named[-1].text} {one.text}")
        else:
            named.append(one)
    return named


def _is_second_line(one: Paragraph, above: Paragraph) -> bool:
    is_alike = one.is_bold and one.is_centred and replace(one, text="") == replace(above, text="")
    starts_anew = division_level(one.text) or marker_kind(one.text) or _FRONT_OR_BACK.match(one.text)
    return (
        is_alike and not starts_anew and may_head(f"{above.text} {one.text}") and not _FRONT_OR_BACK.match(above.text)
    )


def _levels(paragraphs: Sequence[Paragraph]) -> list[int]:
    """Works out each paragraph's level as a heading, or 0.

    A heading that looks like one which is still open is its sibling. Any other goes under the last that is no smaller.
    """
    sizes: Counter[float] = Counter()
    for one in paragraphs:
        sizes[one.size] += 0 if one.is_table else len(one.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    bold_is_rare = sum(len(one.text) * (1 if one.is_bold else -2) for one in paragraphs) < 0 or len(paragraphs) < 9
    opened: list[tuple[_Appearance | None, int]] = []  # no appearance if the file gives the level
    levels, letter = [], ""  # the last letter tells whether "I." is one, or a Roman number
    for index, one in enumerate(paragraphs):
        level, appearance = 0 if one.is_table else division_level(one.text) or one.level, None
        if index and one.page > paragraphs[index - 1].page and index < 20 and all(map(_is_display, paragraphs[:index])):
            opened = []  # a cover's lines head nothing
        if not level and (_stands_out(one, body, bold_is_rare) or _stands_alone(paragraphs, index)):
            kind = "A." if (letter, one.text[:2]) == ("H.", "I.") else marker_kind(one.text)
            letter = one.text[:2] if kind == "A." else letter
            appearance = _Appearance(
                round(one.size), one.is_bold, one.is_centred, kind, not kind and one.text.isupper()
            )
            level = 2 if _FRONT_OR_BACK.match(one.text) else _level_among(opened, appearance)
        if level:
            opened = [other for other in opened if other[1] < level]
            opened += (
                [] if _FRONT_OR_BACK.match(one.text) else [(appearance, level)]
            )  # no chapter is part of a foreword
        levels.append(level)
    return levels


def _is_display(one: Paragraph) -> bool:
    """Whether a paragraph could be a line of a cover: it is neither a table nor a sentence."""
    return not one.is_table and not one.text.endswith((".", ":"))


def _level_among(opened: Sequence[tuple[_Appearance | None, int]], appearance: _Appearance) -> int:
    """Finds a heading's level from the headings that are still open above it."""
    if siblings := [level for other, level in opened if other == appearance]:
        return siblings[0]
    above = [level for other, level in opened if other is None or _LARGER * other.size >= appearance.size]
    # However many lines a title has, the first numbered heading leaves room for those under it.
    is_first_numbered = appearance.marker and all(other and not other.marker for other, _ in opened)
    return min(max(above, default=1) + 1, 4 if is_first_numbered else LOWEST_LEVEL)


def _stands_out(one: Paragraph, body_size: float, bold_is_rare: bool) -> bool:
    """Whether a paragraph's size, weight or capitals make it a heading."""
    is_display = one.size >= _LARGER * body_size > 0 or (one.is_bold and bold_is_rare and one.size > body_size - 1.5)
    if one.text.endswith("?"):
        return is_display and not one.is_table and len(one.text) <= LONGEST_QUESTION
    is_capitals = one.text.isupper() and (one.is_centred or marker_kind(one.text) in ("A.", "I."))
    return (is_display or is_capitals) and not one.is_table and may_head(one.text)


def _stands_alone(paragraphs: Sequence[Paragraph], index: int) -> bool:
    """Whether a paragraph is a heading in plain type: a few capitalised words between two passages."""
    one = paragraphs[index]
    if (
        not (_is_capitalised(one.text) and not one.is_table and may_head(one.text))
        or marker_kind(one.text)
        or index + 1 == len(paragraphs)
    ):
        return False
    above, below = paragraphs[index - 1], paragraphs[index + 1]
    is_after_passage = above.page < one.page or above.text.endswith(".") or bool(marker_kind(above.text))
    is_after_passage |= one.text.isupper() and not above.text.isupper()
    is_answer = above.text.endswith(("?", ":")) or division_level(above.text)
    is_before_passage = below.is_table or below.text.endswith((".", ":", "?")) or marker_kind(below.text)
    return bool(is_before_passage and (not index or (is_after_passage and not is_answer)))


def _is_capitalised(text: str) -> bool:
    words = re.findall(r"[^\W\d]{4,}", text)
    small = sum(word.islower() and word not in ("untuk", "dalam", "yang", "pada", "bagi", "dari") for word in words)
    return 0 < len(words) <= 8 and not small and not re.search(r"[.,:]", text)


def may_head(text: str) -> bool:
    """Whether a text reads like a heading. A sentence, or a label with its value, does not, even in bold."""
    if len(text) > _LONGEST_HEADING or text.startswith(("•", "(", "#")):
        return False
    is_statement = re.search(r"[,;!]$|[^\W\d]{3}\.$|: .*\d|\bRp\.? ?\d|https?:", text)
    return bool(re.search(r"[^\W\d]{3}", text) and not is_statement and (marker_kind(text) or not text[0].islower()))
