"""A Word document as an article, with its headings, lists and tables."""

import io
import re

import docx
from docx.table import Table
from docx.text.paragraph import Paragraph

from knowledge_base.formats.articles.layout import table_lines
from knowledge_base.formats.files import File, opened_zip, tidy
from knowledge_base.records import Article


def read_word(file: File) -> Article:
    with opened_zip(file):
        pass
    document = docx.Document(io.BytesIO(file.content))
    styles = {style.style_id: style.name or "" for style in document.styles}
    blocks, title = [], ""
    for item in document.iter_inner_content():
        if isinstance(item, Table):
            blocks.append("\n".join(_table(item)))
        elif text := _text(item):
            style = styles.get(item.paragraph_format.element.style, "")  # `item.style` searches every style each time
            if heading := re.fullmatch(r"Title|Heading ([1-6])", style):
                title = title or (text if style == "Title" else "")
                text = f"{'#' * int(heading[1] or 1)} {' '.join(text.split())}"
            elif style.startswith("List") or item.paragraph_format.element.xpath("w:pPr/w:numPr"):
                text = f"• {text}"
            blocks.append(text)
    about = document.core_properties
    return Article(
        id=file.name,
        title=title or tidy(about.title or ""),
        text="\n\n".join(blocks),
        source=file.name,
        category=tidy(about.category or "") or None,
        summary=tidy(about.subject or ""),
    )


def _text(paragraph: Paragraph) -> str:
    """With tracked insertions, and without tracked deletions or struck-out text."""
    runs = paragraph.paragraph_format.element.xpath(
        ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or w:rPr/w:strike[not(@w:val='0' or @w:val='false')])]"
    )
    return tidy("".join(run.text for run in runs))


def _table(table: Table) -> list[str]:
    rows = [
        [
            " ".join(
                " ".join(_table(item)) if isinstance(item, Table) else " ".join(_text(item).split())
                for item in cell.iter_inner_content()
            ).strip()
            for cell in row.cells
        ]
        for row in table.rows
    ]
    names_then_figures = len(rows) > 1 and [any(map(str.isdigit, "".join(row))) for row in rows[:2]] == [False, True]
    return table_lines(rows, has_header=names_then_figures)
