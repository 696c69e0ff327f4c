"""Small files of each kind, made on the spot."""

import io
import zipfile
from contextlib import closing

from openpyxl import Workbook
from PIL.Image import Resampling
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject
from pypdfium2 import PdfDocument

from knowledge_base.formats.files import File


def text_file(name, text):
    return File(name, text.encode())


def zip_file(name, members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in members.items():
            archive.writestr(path, text)
    return File(name, content.getvalue())


def xlsx_file(sheets, finish=lambda workbook: None):
    workbook, content = Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    finish(workbook)
    workbook.save(content)
    return File("faq.xlsx", content.getvalue())


def ods_file(rows):
    """A cell that is None is merged with the one above."""

    def cell(text, below):
        span = f'table:number-rows-spanned="{2 if below is None else 1}"'
        filled = f'<table:table-cell {span} office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return "<table:covered-table-cell/>" if text is None else filled

    pairs = zip(rows, [*rows[1:], rows[0]], strict=True)
    body = "".join(f"<table:table-row>{''.join(map(cell, *pair))}</table:table-row>" for pair in pairs)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="FAQ">{body}'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    media_type = "application/vnd.oasis.opendocument.spreadsheet"
    return zip_file("faq.ods", {"mimetype": media_type, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def table_page(rows, *, ruled):
    """For `pdf_file`. A cell's lines are centred on its row, and one that is None is merged with the one above."""
    drawn, top = [], 800
    heights = [14 * max((cell or "").count("\n") for cell in row) + 20 for row in rows]
    for number, (row, height) in enumerate(zip(rows, heights, strict=True)):
        for column, cell in enumerate(row):
            if cell is None:
                continue
            left, lines = 40 + 130 * column, cell.split("\n")
            is_merged = number + 1 < len(rows) and rows[number + 1][column] is None
            if ruled:
                drawn.append(f"{left} {top} 130 -{height + (heights[number + 1] if is_merged else 0)} re S")
            text = " ".join(f"({line}) Tj T*" for line in lines)
            drawn.append(f"BT /F1 11 Tf 14 TL {left + 5} {top - height / 2 + 7 * len(lines) - 11} Td {text} ET")
        top -= height
    return "\n".join(drawn).encode()


def printed(top, *lines, left=50, size=11, bold=False):
    """For `pdf_file`: lines under each other, the first of them at `top` points from the page's foot."""
    text = " ".join(f"({line}) Tj T*" for line in lines)
    return f"\nBT /F{1 + bold} {size} Tf {1.3 * size} TL {left} {top} Td {text} ET\n".encode()


def scanned(file, tilt=0):
    """The tops of a PDF's pages, as pictures."""
    with closing(PdfDocument(file.content)) as document:
        pages = [page.render(scale=2, crop=(0, 540, 0, 0)).to_pil() for page in document]
    pages = [page.rotate(tilt, Resampling.BICUBIC, fillcolor="white") for page in pages]
    pages[0].save(content := io.BytesIO(), "PDF", resolution=144, save_all=True, append_images=pages[1:])
    return File("pindai.pdf", content.getvalue())


def pdf_file(pages, password=None, **metadata):
    """Each page is a list of lines, or the operators that draw it."""

    def names(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer, content = PdfWriter(), io.BytesIO()
    plain, bold = (
        names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject(name))
        for name in ("/Helvetica", "/Helvetica-Bold")
    )
    for lines in pages:
        page, stream = writer.add_blank_page(595, 842), DecodedStreamObject()
        page[NameObject("/Resources")] = names(Font=names(F1=plain, F2=bold))
        text = " ".join(f"({line}) Tj T*" for line in lines)
        stream.set_data(lines if isinstance(lines, bytes) else f"BT /F1 11 Tf 14 TL 50 800 Td {text} ET".encode())
        page.replace_contents(stream)
    writer.add_metadata({f"/{key}": value for key, value in metadata.items()})
    if password:
        writer.encrypt(password)
    writer.write(content)
    return File("aturan.pdf", content.getvalue())


def word_file(document, name="panduan.docx"):
    content = io.BytesIO()
    document.save(content)
    return File(name, content.getvalue())
