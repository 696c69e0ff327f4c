"""Takes from a PDF's page the words that a reader sees."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfPage

from knowledge_base.cleaning import tidy
from knowledge_base.formats.articles.lines import CELL_GAP, Word

_BOLD_FONT = re.compile(rb"(?i)bold|black|heavy|demi")
_LETTERS = str.maketrans({"\x02": "-", "\ufffe": "-", "\xad": "-", "\u200b": ""})  # PDFium marks a hyphen that wraps
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# By whether a word follows a written space, and is drawn in one go with the word before. Justified text does both,
# and the start of a cell neither.
_WIDEST_SPACE = {(True, True): 2.0, (False, False): 0.3}
_SMALLEST_TYPE = 2  # points
_PALE = 215  # of 255: lighter text is compared with what is behind it
_LEAST_CONTRAST = 25


@dataclass(frozen=True)
class _Type:
    size: float
    angle: int
    slant: float  # of an upright font that is tilted to look italic
    is_bold: bool
    lightness: float
    is_painted: bool  # else it is the text layer of a scan, or hidden


@dataclass(frozen=True)
class _Run:
    """Letters in one type, with no space between them, in the page's own coordinates."""

    text: str
    box: tuple[float, float, float, float]
    origin: tuple[float, float]
    follows_space: bool
    owner: bytes  # the drawing instruction that it is part of
    type: _Type


def page_words(page: PdfPage, *, has_images: bool) -> tuple[list[Word], PdfMatrix]:
    """Reads a page's visible words.

    It also returns the matrix that turns the page so that most of them are upright, with heights measured from the top.
    """
    runs = [run for run in _Letters(page).runs() if run.type.is_painted or has_images]
    runs = _visible([run for run in runs if run.type.angle % 90 == 0], page)  # slanting text is a watermark
    angles = Counter(run.type.angle for run in runs)
    angle = max(angles, key=angles.__getitem__, default=0)
    turn = PdfMatrix().rotate(angle).scale(1, -1)
    left, top, right, bottom = turn.on_rect(*page.get_bbox())
    turn = turn.translate(-left, -top)
    words = _words(runs, turn, angle)
    return [one for one in words if 0 <= one.centre <= right - left and 0 <= one.middle <= bottom - top], turn


class _Letters:
    """A page's letters, each known to PDFium by its index."""

    def __init__(self, page: PdfPage) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        codes = (pdfium.FPDFText_GetUnicode(self._raw, index) for index in range(self._page.count_chars()))
        self._text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        self._types: dict[bytes, _Type] = {}

    def runs(self) -> Iterator[_Run]:
        for token in re.finditer(r"[^\s\x02\ufffe]+[\x02\ufffe]?", self._text):
            first, last = token.start(), token.end() - 1
            if self._type(first) == self._type(last):  # asking about every letter takes five times as long
                yield self._run(first, last)
                continue
            for _, group in groupby(range(first, last + 1), key=self._type):
                indexes = list(group)
                yield self._run(indexes[0], indexes[-1])

    def _run(self, first: int, last: int) -> _Run:
        x, y, type = ctypes.c_double(), ctypes.c_double(), self._type(first)
        pdfium.FPDFText_GetCharOrigin(self._raw, first, x, y)
        a, b = self._box(first), self._box(last)
        box = (min(a.left, b.left), min(a.bottom, b.bottom), max(a.right, b.right), max(a.top, b.top))
        owner = bytes(pdfium.FPDFText_GetTextObject(self._raw, first))
        # PDFium adds spaces of its own, too many in spaced type. A scan's text layer has no others.
        follows_space = self._text[first - 1 : first].isspace() and not (
            type.is_painted and pdfium.FPDFText_IsGenerated(self._raw, first - 1)
        )
        return _Run(
            tidy(self._text[first : last + 1].translate(_LETTERS)), box, (x.value, y.value), follows_space, owner, type
        )

    def _box(self, index: int) -> pdfium.FS_RECTF:
        box = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(self._raw, index, box)
        return box

    def _type(self, index: int) -> _Type:
        owner = pdfium.FPDFText_GetTextObject(self._raw, index)
        if (key := bytes(owner)) not in self._types:
            self._types[key] = self._read_type(index, pdfium.FPDFTextObj_GetTextRenderMode(owner))
        return self._types[key]

    def _read_type(self, index: int, mode: int) -> _Type:
        text, matrix, name = self._raw, pdfium.FS_MATRIX(), ctypes.create_string_buffer(200)
        colour = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
        pdfium.FPDFText_GetMatrix(text, index, matrix)
        pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
        is_hollow = mode == pdfium.FPDF_TEXTRENDERMODE_STROKE
        (pdfium.FPDFText_GetStrokeColor if is_hollow else pdfium.FPDFText_GetFillColor)(text, index, *colour)
        red, green, blue, opacity = (one.value for one in colour)
        scale = math.hypot(matrix.a, matrix.b) or 1
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / scale or 1
        size = abs(pdfium.FPDFText_GetFontSize(text, index)) * height
        if size < _SMALLEST_TYPE:  # some fonts carry their scale inside them
            size = self._box(index).top - self._box(index).bottom
        is_painted = mode != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE and opacity > 0
        is_nameless = not re.search(rb"[a-z]{3}", name.value.removeprefix(b"CIDFont"))
        is_heavy = pdfium.FPDFText_GetFontWeight(text, index) >= 600 if is_nameless else _BOLD_FONT.search(name.value)
        return _Type(
            size=round(size, 1),
            angle=round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360,
            slant=(matrix.a * matrix.c + matrix.b * matrix.d) / scale / height,
            is_bold=is_painted and bool(is_heavy or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE),
            lightness=0.3 * red + 0.59 * green + 0.11 * blue if is_painted else 0,
            is_painted=is_painted,
        )


def _visible(runs: list[_Run], page: PdfPage) -> list[_Run]:
    """Leaves out tiny text, and pale text on a pale ground. White letters on a coloured band stay."""
    left, _, _, top = page.get_bbox()
    scale = min(1, 2000 / max(page.get_size()))
    picture = cache(lambda: page.render(scale=scale, grayscale=True).to_pil().convert("L"))

    def shows(run: _Run) -> bool:
        x0, y0, x1, y1 = run.box
        area = ((x0 - left) * scale, (top - y1) * scale, (x1 - left) * scale + 1, (top - y0) * scale + 1)
        shades = sorted(picture().crop(area).tobytes())
        return bool(shades) and abs(shades[len(shades) * 2 // 5] - run.type.lightness) > _LEAST_CONTRAST

    return [run for run in runs if run.type.size >= _SMALLEST_TYPE and (run.type.lightness < _PALE or shows(run))]


def _words(runs: Sequence[_Run], turn: PdfMatrix, angle: int) -> list[Word]:
    """Joins the runs that touch into words, placed on the upright page."""
    words: list[Word] = []
    runs = [run for run in runs if run.text]
    writes_spaces = 2 * sum(run.follows_space and run.type.is_painted for run in runs) > len(runs)
    for before, run in pairwise([*runs[:1], *runs]):
        left, top, right, bottom = turn.on_rect(*run.box)
        if run.type.angle == angle:  # fonts disagree on their letters' height, but not on the baseline
            left, baseline = turn.on_point(*run.origin)
            right -= run.type.slant * (baseline - top)
            top, bottom = baseline - 0.8 * run.type.size, baseline + 0.2 * run.type.size
        size = run.type.size if run.type.is_painted else 0  # the sizes in a text layer are guesses
        space = (
            _WIDEST_SPACE.get((run.follows_space, run.owner == before.owner), CELL_GAP) if writes_spaces else CELL_GAP
        )
        word = Word(
            left, top, right, bottom, run.text, size, run.type.is_bold, len(words), run.type.angle != angle, space
        )
        last = words[-1] if words else word
        is_beside = (
            last is not word and -0.4 < (left - last.right) / last.height < 0.12 and top < last.bottom < bottom + 9
        )
        is_raised = is_beside and bottom < last.bottom - 0.2 * last.height and word.height < 0.85 * last.height
        if is_raised or (is_beside and not run.follows_space):  # a footnote's number must not join an amount
            text = last.text + (run.text.translate(_RAISED) if is_raised else run.text)
            words[-1] = replace(last, text=text, right=right)
        else:
            words.append(word)
    return words
