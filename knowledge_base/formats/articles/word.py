"""A Word document as an article, with its headings, lists and tables."""

import io
import re
from collections.abc import Mapping
from typing import Any

import docx
import docx.table
from docx.blkcntnr import BlockItemContainer
from docx.text.paragraph import Paragraph

from knowledge_base.formats.articles.numbering import paragraph_labels
from knowledge_base.formats.articles.tables import Table
from knowledge_base.formats.files import File, opened_zip, tidy
from knowledge_base.records import Article

_SHOWN_RUNS = """.//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback']
    or (w:rPr/w:strike | w:rPr/w:dstrike | w:rPr/w:vanish)[not(@w:val='0' or @w:val='false')])]"""


def read_word(file: File) -> Article:
    with opened_zip(file):  # refuses what is locked or unpacks too large, before python-docx opens it
        pass
    document = docx.Document(io.BytesIO(file.content))
    _unwrap_controls(document.element.body)
    labels = paragraph_labels(document)
    styles = {style.style_id: style.name or "" for style in document.styles}
    blocks, title = [], ""
    for item in document.iter_inner_content():
        if isinstance(item, docx.table.Table):
            blocks.append("\n".join(_table(item, labels)))
        elif text := _text(item, labels):
            style = styles.get(item.paragraph_format.element.style, "")  # `item.style` searches every style each time
            if heading := re.fullmatch(r"Title|Heading ([1-6])", style):
                title = title or (text if style == "Title" else "")
                text = f"{'#' * int(heading[1] or 1)} {' '.join(text.split())}"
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


def _unwrap_controls(body: Any) -> None:
    """python-docx passes over what stands in a content control, such as a form's field. A contents page stays out."""
    for control in body.xpath(".//w:sdt[not(w:sdtPr//w:docPartGallery[@w:val='Table of Contents'])]"):
        for content in control.findall("{*}sdtContent/*"):
            control.addprevious(content)


def _text(paragraph: Paragraph, labels: Mapping[Any, str]) -> str:
    """After its number, with tracked insertions, and without tracked deletions or hidden or struck-out text."""
    element = paragraph.paragraph_format.element
    text = "".join(run.text for run in element.xpath(_SHOWN_RUNS))
    label = labels.get(element, "")
    return tidy(f"{label} {text.strip()}" if text.strip() or label != "•" else "")


def _table(table: docx.table.Table, labels: Mapping[Any, str]) -> list[str]:
    rows = [[""] * row.grid_cols_before + [_cell(cell, labels) for cell in row.cells] for row in table.rows]
    return Table.of(rows).lines()


def _cell(cell: BlockItemContainer, labels: Mapping[Any, str]) -> str:
    lines = []
    for item in cell.iter_inner_content():
        lines += _table(item, labels) if isinstance(item, docx.table.Table) else [_text(item, labels)]
    return " ".join(" ".join(lines).split())
