"""Leaves out page numbers, and the heads and feet that a document repeats on its pages."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from knowledge_base.formats.articles.lines import Line
from knowledge_base.formats.articles.markers import MARKER
from knowledge_base.formats.articles.pdf.columns import Column
from knowledge_base.formats.articles.pdf.ruled import Grid
from knowledge_base.formats.articles.regulations import division_level

_PAGE_NUMBER = re.compile(
    r"(?i)[-\u2013| ]*(?:hal(?:aman|\.)? |page )?(?:\d{1,3}|(?-i:[ivx]{1,5}))(?: ?(?:dari|of|/) ?\d+| ?\| ?p ?a ?g ?e)?"
    r"[-\u2013| ]*"
)
_MARGIN = 0.2  # of the page's height, at its top and at its foot
_EDGE = 0.035  # of it; only a browser or a download site prints out there
_DRIFT = 0.02  # of it, as between the pages of a scan

_Item = Line | Grid


def without_margins(pages: Sequence[list[Column]], heights: Sequence[float]) -> list[list[Column]]:
    """From each edge of a page inwards, drops items for as long as they are repeats."""
    items = [sorted((item for column in page for item in column), key=lambda item: item.top) for page in pages]
    places: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for number, (page, height) in enumerate(zip(items, heights, strict=True)):
        for item in (item for edge in _edges(page, height) for item in edge):
            for key in _keys(item, number):
                places[key].append((number, item.top / height))

    def is_repeat(item: _Item, number: int) -> bool:
        y = item.top / heights[number]
        found = {page for key in _keys(item, number) for page, other in places[key] if abs(other - y) < _DRIFT}
        is_outermost = not 0.09 < y < 0.9
        return len(found) >= (2 if is_outermost or len(pages) == 2 else max(3, len(pages) / 3))

    dropped = set()
    for number, page in enumerate(items):
        for edge in _edges(page, heights[number]):
            for position, item in enumerate(edge):
                is_number = position < 3 and _PAGE_NUMBER.fullmatch(item.text)
                is_title = number == position == 0 and item is page[0] and _is_display(item, page)
                is_stamp = not _EDGE < item.middle / heights[number] < 1 - _EDGE and len(page) > 4
                if is_title or not (is_stamp or is_number or is_repeat(item, number)):
                    break
                dropped.add(id(item))
    return [[[item for item in column if id(item) not in dropped] for column in page] for page in pages]


def _edges(page: Sequence[_Item], height: float) -> tuple[list[_Item], list[_Item]]:
    head = [item for item in page if item.bottom < (_MARGIN + 0.05) * height]
    foot = [item for item in reversed(page) if item.top > (1 - _MARGIN) * height]
    return head, foot or [item for item in page[-1:] if _PAGE_NUMBER.fullmatch(item.text)]


def _keys(item: _Item, page: int) -> Iterator[str]:
    """Its text, also with each number in turn counted from this page's, since a page's number runs on with it."""
    text = item.text.replace(" ", "")
    if isinstance(item, Line) and (division_level(item.text) or (text.endswith(":") and item.top < 300)):
        return
    yield text
    if isinstance(item, Line) and MARKER.match(item.text):
        return
    for found in list(re.finditer(r"(?<![\d.,])\d{1,3}(?![\d.,])", item.text))[-6:]:
        counted = f"{item.text[: found.start()]}{{{int(found[0]) - page}}}{item.text[found.end() :]}"
        yield counted.replace(" ", "")


def _is_display(item: _Item, page: Sequence[_Item]) -> bool:
    """Whether the first line names the document in large type, though each page repeats it."""
    is_title = re.match(r"(?i)pedoman|panduan|kalender|jadwal|daftar|tarif|biaya|pengumuman", item.text)
    return (
        isinstance(item, Line)
        and bool(is_title)
        and item.size >= max(one.size for one in page if isinstance(one, Line))
        and item.is_bold
    )
