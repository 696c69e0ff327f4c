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
_NUMBERED_FOOT = re.compile(r"(?i)[-\u2013|] (?:hal(?:aman|\.)|page) \d+(?: (?:dari|of) \d+)?$")
_COUNTED = re.compile(r"(?i)\b(?:semester|gelombang|kelompok|tahap|periode|lampiran|tabel|langkah|bagian) \d\d?\b")
_MARGIN = 0.2  # of the page's height, at its top and at its foot
_EDGE = 0.04  # of it, where a browser or a download site prints its stamp
_STAMP = re.compile(r"(?i)://|about:|\d/\d+/\d+,? \d+[:.]\d|dicetak|diunduh")
_DRIFT = 0.02  # of it, as between the pages of a scan

_Item = Line | Grid


def without_margins(pages: Sequence[list[Column]], heights: Sequence[float]) -> list[list[Column]]:
    """Drops page numbers and repeated lines, from each edge of a page inwards. A title stays on its first page."""
    items = [sorted((item for column in page for item in column), key=lambda item: item.top) for page in pages]
    edges = [_edges(page, height) for page, height in zip(items, heights, strict=True)]
    places: dict[tuple[str, int], set[int]] = defaultdict(set)  # the pages that have a text at about one height

    def places_of(item: _Item, page: int) -> list[tuple[str, int]]:
        step = int(item.top / heights[page] / _DRIFT)
        return [(key, near) for key in _keys(item, page) for near in (step, step + 1)]

    for number, (head, foot) in enumerate(edges):
        for place in (place for item in (*head, *foot) for place in places_of(item, number)):
            places[place].add(number)
    dropped = set()
    for number, (head, foot) in enumerate(edges):
        for edge in (head, foot):
            for position, item in enumerate(edge):
                y = item.middle / heights[number]
                found = max((places[place] for place in places_of(item, number)), key=len, default={number})
                is_repeat = len(found) >= (2 if len(pages) == 2 or not 0.09 < y < 0.9 else max(3, len(pages) / 3))
                is_title = edge is head and _is_title(item) and number == min(found)
                is_stamp = not _EDGE < y < 1 - _EDGE and _STAMP.search(item.text)
                is_number = position < 3 and (_PAGE_NUMBER.fullmatch(item.text) or _NUMBERED_FOOT.search(item.text))
                if not (is_stamp or (is_repeat and not is_title) or is_number):
                    break
                dropped.add(id(item))
    return [[[item for item in column if id(item) not in dropped] for column in page] for page in pages]


def _edges(page: Sequence[_Item], height: float) -> tuple[list[_Item], list[_Item]]:
    """Lists the items at a page's head and at its foot, each from the edge inwards."""
    head = [item for item in page if item.bottom < (_MARGIN + 0.05) * height]
    foot = [item for item in reversed(page) if item.top > (1 - _MARGIN) * height]
    return head, foot or [item for item in page[-1:] if _PAGE_NUMBER.fullmatch(item.text)]


def _keys(item: _Item, page: int) -> Iterator[str]:
    """Yields the texts by which an item is recognised on other pages.

    Each number in it may be the page's, so there is also a text with that number counted from this page.
    """
    text = item.text.replace(" ", "")
    if isinstance(item, Line) and (division_level(item.text) or (text.endswith(":") and item.top < 300)):
        return
    yield text
    if MARKER.match(item.text) or _COUNTED.search(item.text[:60]):
        return
    for found in list(re.finditer(r"(?<![\d.,])\d{1,3}(?![\d.,])", item.text))[-6:]:
        counted = f"{item.text[: found.start()]}{{{int(found[0]) - page}}}{item.text[found.end() :]}"
        yield counted.replace(" ", "")


def _is_title(item: _Item) -> bool:
    return isinstance(item, Line) and (item.is_bold or item.text.isupper())
