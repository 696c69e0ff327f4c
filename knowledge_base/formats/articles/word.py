"""Reads a Word document as an article, with its headings, lists and tables."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from typing import Any

import docx
import docx.table
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from knowledge_base.cleaning import one_line, tidy
from knowledge_base.formats.articles.headings import LOWEST_LEVEL, Paragraph, article_text
from knowledge_base.formats.articles.links import address_after
from knowledge_base.formats.articles.markers import MARKER, with_plain_marker
from knowledge_base.formats.articles.numbering import Label, paragraph_labels
from knowledge_base.formats.articles.questions import LONGEST_QUESTION
from knowledge_base.formats.articles.tables import Table
from knowledge_base.formats.articles.word_styles import Element, Properties, Styles, is_on
from knowledge_base.formats.files import File, opened_zip
from knowledge_base.records import Article

_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"


def read_word(file: File) -> Article:
    """Reads a .docx file as its reader sees it. The caller runs this in a capped process."""
    with opened_zip(file):  # refuses what is locked or unpacks too large, before python-docx opens it
        pass
    document = docx.Document(io.BytesIO(file.content))
    _unwrap_controls(document.element.body)
    reader = _Reader(Styles(document), paragraph_labels(document), document.part.rels, _footnotes(document))
    paragraphs = list(reader.paragraphs(document))
    about = document.core_properties
    return Article(
        id=file.name,
        title=reader.title or tidy(about.title or ""),
        text=article_text(paragraphs),
        source=file.name,
        category=tidy(about.category or "") or None,
        summary=tidy(about.subject or ""),
    )


def _unwrap_controls(body: Any) -> None:
    """Moves the content of each control, such as a form's field, to where python-docx reads it.

    A table of contents stays out.
    """
    for control in body.xpath(".//w:sdt[not(w:sdtPr//w:docPartGallery[@w:val='Table of Contents'])]"):
        for content in control.findall("{*}sdtContent/*"):
            control.addprevious(content)


def _footnotes(document: Document) -> dict[str, str]:
    parts = [one.target_part for one in document.part.rels.values() if one.reltype.endswith("/footnotes")]
    notes = [note for part in parts for note in parse_xml(part.blob)]
    return {note.get(qn("w:id")): tidy("".join(one.text or "" for one in note.iter(qn("w:t")))) for note in notes}


@dataclass
class _Reader:
    styles: Styles
    labels: dict[Element, Label]
    relations: Mapping[str, Any]
    footnotes: Mapping[str, str]
    title: str = ""  # the first paragraph in the style Title

    def paragraphs(self, container: Any) -> Iterator[Paragraph]:
        for item in container.iter_inner_content():
            if isinstance(item, docx.table.Table):
                yield from self._table(item)
            elif paragraph := self._paragraph(item.paragraph_format.element):
                yield paragraph

    def _paragraph(self, element: Element) -> Paragraph | None:
        """Reads a paragraph with its number and tracked insertions, but no deleted or hidden text."""
        properties = self.styles.of_paragraph(element)
        runs = [(run, self.styles.of_run(run, properties)) for run in element.xpath(_RUNS)]
        shown = [(run.text + self._after(run), one) for run, one in runs if not _is_unseen(run, one)]
        label, name = self.labels.get(element, Label("", 0)), properties.get("name", "").lower()
        words = tidy("".join(text for text, _ in shown))
        is_empty = not words and (label.text == "•" or len(shown) < len(runs))
        if is_empty or name.startswith("toc ") or not (text := re.sub(r"[ \t]+", " ", f"{label.text} {words}").strip()):
            return None
        self.title = self.title or (one_line(text) if name == "title" else "")
        heading = re.fullmatch(r"title|heading ([1-9])", name)
        outline = int(heading[1] or 1) if heading else (int(properties.get("outlineLvl", 9)) + 1) % 10
        lettered = [one for part, one in shown if re.search(r"\w", part)] or [properties]
        return Paragraph(
            with_plain_marker(text),
            size=min(float(one.get("sz", "20").removesuffix("pt")) for one in lettered) / 2,
            is_bold=all(is_on(one, "b") for one in lettered),
            is_centred=properties.get("jc") == "center",
            level=min(outline, LOWEST_LEVEL) if len(text) <= LONGEST_QUESTION else 0,
            depth=label.depth,
        )

    def _after(self, run: Element) -> str:
        """Gives the footnote that a run cites, or the address of the link that it ends."""
        if (cited := run.find(qn("w:footnoteReference"))) is not None:
            return f" ({note})" if (note := self.footnotes.get(cited.get(qn("w:id")))) else ""
        link = run.getparent()
        if link.tag == qn("w:hyperlink") and link.rId in self.relations and run is link.r_lst[-1]:
            return address_after(link.text, self.relations[link.rId].target_ref)
        return ""

    def _table(self, table: docx.table.Table) -> Iterator[Paragraph]:
        cells: list[list[list[Paragraph]]] = [
            [[]] * row.grid_cols_before + [list(self.paragraphs(one)) for one in row.cells] for row in table.rows
        ]
        if all(len({id(one._tc) for one in row.cells}) == 1 for row in table.rows):  # a box round paragraphs
            yield from (one for row in cells for one in row[-1])
            return
        if clauses := _clauses(cells):
            yield from clauses
            return
        rows = [["\n".join(one.text for one in cell) for cell in row] for row in cells]
        marked = len(table._tbl.xpath("w:tr[w:trPr/w:tblHeader[not(@w:val='0' or @w:val='false')]]"))
        bold = len(list(takewhile(lambda row: all(one.is_bold for cell in row for one in cell), cells)))
        if lines := Table.of(rows, marked=marked if marked < len(rows) else 0, bold=bold).lines():
            yield Paragraph("\n".join(lines), is_table=True)


def _clauses(rows: list[list[list[Paragraph]]]) -> list[Paragraph]:
    """Gives the paragraphs of a table that only lines up numbers such as "(1)" with their text. Empty for any other."""
    clauses: list[Paragraph] = []
    is_numbered = False
    for row in rows:
        cells = [cell for cell, _ in groupby(row) if cell]  # a merged cell once
        if not cells:
            continue
        lead = " ".join(one.text for cell in cells[:-1] for one in cell)
        marker = lead.rpartition(":")[2].strip()  # it may follow a label, as in "Menimbang : a."
        if marker and not MARKER.fullmatch(marker):
            return []
        is_numbered |= bool(marker)
        first, *rest = cells[-1]
        depth = row.index(cells[0]) if marker else first.depth
        clauses += [replace(first, text=with_plain_marker(f"{lead} {first.text}".strip()), depth=depth), *rest]
    return clauses if is_numbered else []


def _is_unseen(run: Element, properties: Properties) -> bool:
    """Whether a run is hidden, struck out, or white on the white page. A cell or a text box may have a colour."""
    if properties.get("color", "").upper() == "FFFFFF" and properties.get("shd", "auto").upper() in ("AUTO", "FFFFFF"):
        behind = "ancestor::w:tc | ancestor::w:txbxContent | ../w:r//w:drawing | /*/w:background"
        if "highlight" not in properties and not run.xpath(behind):
            return True
    return is_on(properties, "strike", "dstrike", "vanish")
