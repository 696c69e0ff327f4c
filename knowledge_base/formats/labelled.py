"""Reads a table of test questions, each with the id of the entry that should answer it, or none."""

from dataclasses import dataclass

from knowledge_base.errors import LoketError
from knowledge_base.formats.files import File
from knowledge_base.formats.sheets import Cells, Sheet, headed_sheet, header_key, is_workbook

_QUESTION = ("pertanyaan", "question", "text")
_ID = ("id", "entry", "entri")


@dataclass(frozen=True)
class Labelled:
    """A test question, with the entry that should answer it."""

    question: str
    entry: str | None  # None where the base should give no answer


def read_labelled(file: File) -> list[Labelled]:
    """Reads the test questions of a CSV file or a workbook, and refuses one that has none."""
    labelled = []
    for sheet in _sheets(file):
        if (start := sheet.header_index(_is_header)) is not None:
            header = sheet.rows[start][1]
            question, id = _columns(header)
            for row, cells in sheet.below(start):
                sheet.check_width(row, cells, header)
                if cells[question]:
                    labelled.append(Labelled(cells[question], cells[id] or None))
    if not labelled:
        raise LoketError(f"{file.name} needs questions under a header that has the columns pertanyaan and id.")
    return labelled


def _sheets(file: File) -> list[Sheet]:
    if is_workbook(file):
        from knowledge_base.formats.workbooks.reading import read_workbook

        return read_workbook(file)
    sheet = headed_sheet(file, _is_header)
    return [sheet] if sheet else []


def _columns(header: Cells) -> list[int]:
    keys = [header_key(name) for name in header]
    found = ([keys.index(name) for name in names if name in keys] for names in (_QUESTION, _ID))
    return [places[0] for places in found if places]


def _is_header(cells: Cells) -> bool:
    return len(_columns(cells)) == 2
