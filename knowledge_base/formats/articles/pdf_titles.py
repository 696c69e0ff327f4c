"""The title of a PDF whose first line is only the start of it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pypdf import PageObject, mult

from knowledge_base.formats.files import tidy

_MOST_LINES = 5
_WIDEST_SPACING = 1.8  # font sizes between two lines; Word's "1.5 lines" comes to about 1.75
_NO_TITLE = re.compile(r"(?i)^(?:bab|pasal) |^salinan$|^\w{1,3}[.)] |[.;:]$")


@dataclass
class _Line:
    text: str
    height: float  # above the foot of the page
    font: tuple[str, int]  # the name and size of its first words


def wrapped_title(pages: Sequence[PageObject]) -> str:
    """The opening lines, if several stand close together in one font that is not the body's. Otherwise empty."""
    opening = _lines(pages[0])
    letters: Counter[tuple[str, int]] = Counter()
    for line in [*opening, *(line for page in pages[1:2] for line in _lines(page))]:
        letters[line.font] += len(line.text)
    title: list[_Line] = []
    for line in opening:
        gap = abs(title[-1].height - line.height) if title else 0
        if line.font != opening[0].font or gap > _WIDEST_SPACING * line.font[1] or _NO_TITLE.search(line.text.strip()):
            break
        title.append(line)
    if not 1 < len(title) <= _MOST_LINES or title[0].font == letters.most_common(1)[0][0]:
        return ""
    return " ".join(tidy(" ".join(line.text for line in title)).split())


def _lines(page: PageObject) -> list[_Line]:
    lines: list[_Line] = []

    def see(text: str, page_matrix: list[float], text_matrix: list[float], font: Any, size: float) -> None:
        _, _, slant, scale, _, height = mult(text_matrix, page_matrix)
        if lines and abs(lines[-1].height - height) < 1:
            lines[-1].text += text
        elif text.strip():
            name = str(font.get("/BaseFont")) if font else ""
            lines.append(_Line(text, height, (name, round(size * math.hypot(slant, scale)))))

    page.extract_text(visitor_text=see)
    return lines
