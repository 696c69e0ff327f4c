import io
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.formats.articles.word import read_word
from knowledge_base.formats.files import File


def test_regulation_saved_by_libreoffice_keeps_its_numbers():
    (article,) = read_articles([Path(__file__).with_name("writer.docx")]).articles
    starts = [" ".join(block.split()[:3]) for block in article.text.splitlines()[1:10]]
    assert starts == [
        *("## BAB I", "##### Pasal 1", "(1) Mahasiswa wajib", "(2) Pembayaran dilakukan", "a. bank mitra;"),
        *("b. loket kampus.", "## BAB II", "##### Pasal 2", "(1) Denda keterlambatan"),
    ]


def test_numbers_follow_styles_restarts_and_tracked_changes():
    def level(depth, form, text, more=""):
        rules = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/>{more}<w:lvlText w:val="{text}"/>'
        return f'<w:lvl w:ilvl="{depth}">{rules}</w:lvl>'

    def paragraph(text, id, depth, more=""):
        numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{id}"/></w:numPr>'
        return f"<w:p><w:pPr>{numbered}{more}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"

    def add(parent, xml):
        parent.extend(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))

    document, content = docx.Document(), io.BytesIO()
    levels = level(0, "upperRoman", "BAB %1") + level(1, "decimal", "Pasal %2", '<w:lvlRestart w:val="0"/>')
    restart = '<w:lvlOverride w:ilvl="1"><w:startOverride w:val="9"/></w:lvlOverride>'
    add(
        document.part.numbering_part.element,
        f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'
        '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
        f'<w:num w:numId="91"><w:abstractNumId w:val="90"/>{restart}</w:num>',
    )
    document.add_paragraph("Isi", "List Number")
    document.add_paragraph("Bayar", "List Number")
    body = [paragraph("A", 90, 0), paragraph("", 90, 1), paragraph("", 90, 1, "<w:rPr><w:del/></w:rPr>")]
    body += [paragraph("B", 90, 0), f"<w:sdt><w:sdtContent>{paragraph('', 90, 1)}</w:sdtContent></w:sdt>"]
    add(document.element.body, "".join([*body, paragraph("", 91, 1), paragraph("", 91, 1)]))
    document.save(content)
    lines = [line.lstrip("# ") for line in read_word(File("aturan.docx", content.getvalue())).text.splitlines()]
    assert lines == ["1. Isi", "2. Bayar", "BAB I A", "Pasal 1", "BAB II B", "Pasal 2", "Pasal 9", "Pasal 10"]
