"""A table of test questions, each with the id of the entry that should answer it, or none."""

from dataclasses import dataclass

from knowledge_base.errors import LoketError
from knowledge_base.formats.files import File
from knowledge_base.formats.sheets import Cells, Sheet, delimited_sheet, header_key, separator_of

_QUESTION = ("pertanyaan", "question", "text")
_ID = ("id", "entry", "entri")


@dataclass(frozen=True)
class Labelled:
    question: str
    entry: str | None  # None where the base should give no answer


def read_labelled(file: File) -> list[Labelled]:
    labelled = []
    for sheet in _sheets(file):
        if (start := sheet.header_index(_is_header)) is not None:
            header = sheet.rows[start][1]
            question, id = _columns(header)
            for row, cells in sheet.rows[start + 1 :]:
                sheet.check_width(row, cells, header)
                padded = [*cells, *[""] * len(header)]
                if padded[question]:
                    labelled.append(Labelled(padded[question], padded[id] or None))
    if not labelled:
        raise LoketError(f"{file.name} needs questions under a header that has the columns pertanyaan and id.")
    return labelled


def _sheets(file: File) -> list[Sheet]:
    if file.suffix in (".xlsx", ".xls", ".ods"):
        from knowledge_base.formats.workbooks.reading import read_workbook

        return read_workbook(file)
    text = file.text()
    found = separator_of(text, _is_header)
    return [delimited_sheet(file, text, found[0])] if found else []


def _columns(header: Cells) -> list[int]:
    keys = [header_key(name) for name in header]
    found = ([keys.index(name) for name in names if name in keys] for names in (_QUESTION, _ID))
    return [places[0] for places in found if places]


def _is_header(cells: Cells) -> bool:
    return len(_columns(cells)) == 2
