"""A PDF as an article."""

from collections.abc import Sequence
from contextlib import closing

import pypdfium2

from knowledge_base.formats import limits
from knowledge_base.formats.articles.headings import Paragraph, written
from knowledge_base.formats.articles.lines import Line
from knowledge_base.formats.articles.pdf.columns import columns_of
from knowledge_base.formats.articles.pdf.continuing import whole_tables
from knowledge_base.formats.articles.pdf.drawing import Drawing, read_drawing
from knowledge_base.formats.articles.pdf.margins import without_margins
from knowledge_base.formats.articles.wrapping import Placed, joined_lines, placed
from knowledge_base.formats.files import File, tidy
from knowledge_base.formats.notices import Kind
from knowledge_base.records import Article

_LEAST_LETTERS = 25  # a page, on average; a scanner's stamp has fewer


def read_pdf(file: File) -> Article:
    """Its title is the one in its properties, which may be wrong."""
    with closing(_opened(file)) as document:
        about = document.get_metadata_dict()
        drawings = []
        for page in document:
            drawings.append(read_drawing(page))
            page.close()
    text = _text(drawings)
    letters = sum(map(str.isalpha, text))
    if not letters or (letters < _LEAST_LETTERS * len(drawings) and drawings[0].is_picture):
        raise file.place.refusal(Kind.SCANNED)
    summary = tidy(about["Subject"]).removeprefix("unspecified")
    return Article(id=file.name, title=tidy(about["Title"]), text=text, source=file.name, summary=summary)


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
    items: list[Placed | Paragraph] = []
    for number, column in columns:
        lines = iter(placed([item for item in column if isinstance(item, Line)], number, drawings[number].width))
        for item in column:
            items.append(next(lines) if isinstance(item, Line) else tables[len(items)])
    return written([one for one in joined_lines(items) if one.text], len(pages))
