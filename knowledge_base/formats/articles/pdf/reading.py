"""Reads a PDF as an article."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec

import pypdfium2

from knowledge_base.cleaning import tidy
from knowledge_base.formats import limits
from knowledge_base.formats.articles.headings import Paragraph, article_text
from knowledge_base.formats.articles.lines import Line
from knowledge_base.formats.articles.pdf.columns import columns_of
from knowledge_base.formats.articles.pdf.continuing import whole_tables
from knowledge_base.formats.articles.pdf.drawing import Drawing, read_drawing
from knowledge_base.formats.articles.pdf.margins import without_margins
from knowledge_base.formats.articles.wrapping import PlacedLine, joined_lines, placed
from knowledge_base.formats.capped import capped
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind
from knowledge_base.records import Article

_FEWEST_WORDS = 10  # between a page's margins; a picture with fewer has at most a scanner's stamp
_PAGES_AT_A_TIME = 3  # by OCR, to stay well within a capped process's time
_REMEMBERED: dict[tuple[bytes, tuple[int, ...]], dict[int, Drawing]] = {}


@dataclass(frozen=True)
class Pdf:
    """A PDF's article, whose title is the one in its properties and may be wrong."""

    article: Article
    pictures: tuple[int, ...]  # the indexes of the pages that only OCR can read


def read_pdf(file: File, *, may_use_ocr: bool = True) -> Pdf:
    """Reads a PDF in a capped process. Scanned pages are read too, where OCR is installed."""
    pdf = capped(parse_pdf, (file, {}), file.place)
    pages = pdf.article.text.count("\f") + 1
    if pdf.pictures and may_use_ocr and find_spec("rapidocr"):
        if len(pdf.pictures) > limits.OCR_PAGES:
            raise file.place.refusal(Kind.TOO_MANY_SCANS, limit=limits.OCR_PAGES)
        starts = range(0, len(pdf.pictures), _PAGES_AT_A_TIME)
        batches = (_scans(file, pdf.pictures[start : start + _PAGES_AT_A_TIME]) for start in starts)
        return capped(parse_pdf, (file, {index: one for batch in batches for index, one in batch.items()}), file.place)
    if len(pdf.pictures) == pages:
        raise file.place.refusal(Kind.SCANNED)
    return pdf


def parse_pdf(given: tuple[File, Mapping[int, Drawing]]) -> Pdf:
    """Reads a PDF in this process, with the pages that OCR has read in place of its own."""
    file, scans = given
    with closing(_opened(file)) as document:
        about = document.get_metadata_dict()
        drawings = []
        for index, page in enumerate(document):
            drawings.append(scans.get(index) or read_drawing(page))
            page.close()
    sizes = [word.size for drawing in drawings for word in drawing.words]
    article = Article(
        id=file.name,
        title=tidy(about["Title"]),
        text=_text(drawings),
        source=file.name,
        summary=tidy(about["Subject"]).removeprefix("unspecified"),
        is_scanned=sizes.count(0) > min(100, len(sizes) / 2),  # more than a cover's few words
    )
    return Pdf(article, tuple(index for index, drawing in enumerate(drawings) if _is_scan(drawing)))


def _scans(file: File, indexes: tuple[int, ...]) -> dict[int, Drawing]:
    """Reads pages by OCR.

    The latest results are kept, since an upload is read for its preview and again on approval.
    """
    from knowledge_base.formats.articles.pdf.ocr import read_scans

    key = (hashlib.sha256(file.content).digest(), indexes)
    found = _REMEMBERED.get(key) or capped(read_scans, (file, indexes), file.place, memory=limits.OCR_BYTES)
    if len(_REMEMBERED) > 2 * limits.OCR_PAGES / _PAGES_AT_A_TIME:
        _REMEMBERED.clear()
    return _REMEMBERED.setdefault(key, found)


def _is_scan(page: Drawing) -> bool:
    inner = sum(0.12 < word.middle / page.height < 0.85 for word in page.words)
    return page.is_picture and inner < _FEWEST_WORDS and len(page.words) - inner < 10 * _FEWEST_WORDS


def _opened(file: File) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(file.content)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise file.place.refusal(Kind.LOCKED if is_locked else Kind.DAMAGED) from error
    if len(document) > limits.PDF_PAGES:
        raise file.place.refusal(Kind.TOO_MANY_PAGES, limit=limits.PDF_PAGES)
    return document


def _text(drawings: Sequence[Drawing]) -> str:
    pages = without_margins([columns_of(one) for one in drawings], [one.height for one in drawings])
    columns = [(number, column) for number, page in enumerate(pages) for column in page if column]
    tables = dict(whole_tables((number, item) for number, column in columns for item in column))
    items: list[PlacedLine | Paragraph] = []
    for number, column in columns:
        lines = iter(placed([item for item in column if isinstance(item, Line)], number, drawings[number].width))
        for item in column:
            items.append(next(lines) if isinstance(item, Line) else tables[len(items)])
    return article_text([one for one in joined_lines(items) if one.text], len(pages))
