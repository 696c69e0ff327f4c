"""Reads what a PDF's page shows: its words, and the lines and bullets that are drawn among them."""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfPage

from knowledge_base.formats.articles.lines import Box, Word
from knowledge_base.formats.articles.pdf.words import page_words

_THICKEST_RULE = 3  # points; a thicker rectangle is shading

_Point = tuple[float, float]


@dataclass(frozen=True)
class Drawing:
    """A page turned upright, with heights measured from its top."""

    width: float
    height: float
    words: Sequence[Word]
    rules: Sequence[Box] = ()
    is_picture: bool = False  # images or outlines fill much of it, as on a scan


def read_drawing(page: PdfPage) -> Drawing:
    """Reads a page's visible words and its rules, with the page turned so that its text is upright."""
    page.set_rotation(0)  # the text itself says which way is up
    shapes = list(_shapes(page))
    images = sum(_area(one.get_bounds(), matrix) for one, matrix in shapes if one.type == pdfium.FPDF_PAGEOBJ_IMAGE)
    words, turn = page_words(page, has_images=images > 0)
    box = Box(*turn.on_rect(*page.get_bbox()))
    paths = [(one, matrix.multiply(turn)) for one, matrix in shapes if one.type == pdfium.FPDF_PAGEOBJ_PATH]
    rules = [rule for path, matrix in paths for rule in _rules(path, matrix)]
    outlines = [Box(*matrix.on_rect(*path.get_bounds())) for path, matrix in paths]
    is_picture = images > 0.3 * box.width * box.height or len(paths) > 300
    return Drawing(box.width, box.height, _with_bullets(_unstruck(words, rules), outlines), rules, is_picture)


def _shapes(page: PdfPage) -> Iterator[tuple[Any, PdfMatrix]]:
    """Yields each path and image, with the matrix of the forms that it is nested in."""
    forms = [PdfMatrix()]
    for one in page.get_objects((pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM)):
        del forms[one.level + 1 :]
        if one.type == pdfium.FPDF_PAGEOBJ_FORM:
            forms.append(one.get_matrix().multiply(forms[-1]))
        else:
            yield one, forms[-1]


def _area(bounds: tuple[float, float, float, float], matrix: PdfMatrix) -> float:
    box = Box(*matrix.on_rect(*bounds))
    return box.width * box.height


def _rules(path: Any, outer: PdfMatrix) -> Iterator[Box]:
    """Yields the level and upright lines of a path: its strokes, or the thin rectangles that it fills."""
    fill, is_stroked, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPath_GetDrawMode(path, fill, is_stroked)
    matrix = path.get_matrix().multiply(outer)
    figures: list[list[_Point]] = []
    for index in range(pdfium.FPDFPath_CountSegments(path)):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO or not figures:
            figures.append([])
        figures[-1].append(matrix.on_point(x.value, y.value))
    for points in [pair for figure in figures for pair in pairwise(figure)] if is_stroked.value else figures:
        xs, ys = zip(*points, strict=True)
        box = Box(min(xs), min(ys), max(xs), max(ys))
        if min(box.width, box.height) <= _THICKEST_RULE < max(box.width, box.height):
            yield box


def _unstruck(words: list[Word], rules: Sequence[Box]) -> list[Word]:
    """Leaves out the words that a line runs through. A line that runs on past the words is a border."""
    struck: set[Word] = set()
    heights: dict[int, list[Word]] = {}
    for word in words:
        for height in range(round(word.top + 0.35 * word.height), round(word.top + 0.7 * word.height) + 1):
            heights.setdefault(height, []).append(word)
    for rule in rules:
        level = heights.get(round(rule.middle), []) if rule.width > rule.height else []
        crossed = [word for word in level if rule.overlap(word) > 0.6 * word.width and not word.is_turned]
        if crossed and rule.width < Box.around(crossed).width + 2 * crossed[0].height:
            struck.update(crossed)
    return [word for word in words if word not in struck] if struck else words


def _with_bullets(words: list[Word], shapes: Sequence[Box]) -> list[Word]:
    """Adds a bullet for each dot that is drawn before a line, since a browser prints bullets as shapes."""
    dots = [one for one in shapes if 1.9 < one.height < 8 and abs(one.width - one.height) < 1]
    bullets = []
    for dot in dots[:200]:
        beside = [one for one in words if one.top < dot.middle < one.bottom and one.right > dot.left - one.height / 2]
        first = min(beside, key=lambda one: one.left, default=None)
        if first and 0 < first.left - dot.right < 1.5 * first.height:
            bullets.append(replace(first, text="•", left=dot.left, right=dot.right))
    return [*bullets, *words]
