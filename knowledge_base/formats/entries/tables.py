"""Reads Q&A from a spreadsheet, CSV or TSV file that has a row for each phrasing or for each entry."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

from knowledge_base.formats.entries import azure
from knowledge_base.formats.entries.blank_answers import fill_blank_answers
from knowledge_base.formats.entries.closing import closing_start
from knowledge_base.formats.entries.columns import LONGEST_NAME, Column, column_named, columns_in, is_header
from knowledge_base.formats.entries.glimpses import glimpse_of
from knowledge_base.formats.entries.pointing import EntryTable, Pointers, listed, pointed_tables, width_of
from knowledge_base.formats.entries.rows import Findings, Row, split_phrasings, with_keywords_apart
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Notice, Place, Refused
from knowledge_base.formats.sheets import (
    HEADER_WITHIN,
    Cells,
    Sheet,
    UnclearNumber,
    UnreadFormula,
    column_letter,
    delimited_sheet,
    header_key,
    likeliest_separator,
    opening_sheet,
    separator_of,
    two_column_separator,
    unguarded,
)
from knowledge_base.markup import shorten

_FORMULA_ERROR = re.compile(r"#(?:N/A|REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)")
SHORTENED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")  # how Excel saves a long account number in CSV
_ASSUMED_HEADER = [Column.QUESTION.value, Column.ANSWER.value]
GUIDE_HEADER = ["kolom", "cara mengisi"]  # of the template's sheet of instructions


def has_header(file: File) -> bool:
    """Whether a text file is a table with columns for questions and answers."""
    return separator_of(file.text(), is_header) is not None


def read_delimited(file: File, findings: Findings, pointers: Pointers | None = None) -> None:
    """Reads the rows of a CSV or TSV file into `findings`."""
    text = file.text()
    separator = separator_of(text, is_header) or two_column_separator(text)
    if separator or pointers:
        sheet = delimited_sheet(file, text, separator or likeliest_separator(text))
        read_sheets([sheet], file.place, findings, pointers)
        return
    sheet = opening_sheet(file, text, likeliest_separator(text))
    findings.glimpses += [glimpse_of(sheet, None)] if sheet.rows else []
    raise Refused([_no_header(file.place, _first_rows(sheet))])


def read_sheets(sheets: Sequence[Sheet], place: Place, findings: Findings, pointers: Pointers | None = None) -> None:
    """Reads the table of each sheet into `findings`, and notes the sheets and rows that it leaves out."""
    filled = [sheet for sheet in sheets if sheet.rows and sheet.rows[0][1] != GUIDE_HEADER]
    tables = {sheet.name: table for sheet in filled if (table := _recognised(sheet, is_alone=len(filled) == 1))}
    pointable = [sheet for sheet in filled if width_of(sheet) > 1] or filled  # a cover or a note has one column
    pointed: dict[str, EntryTable] = {}
    try:
        pointed = pointed_tables(pointable, pointers, place) if pointers and pointable else {}
    finally:  # an editor who has pointed wrongly needs to see the rows again
        tables |= pointed
        findings.glimpses += [glimpse_of(sheet, tables.get(sheet.name)) for sheet in pointable]
    if not tables:
        raise Refused([_no_header(place, chain(*map(_first_rows, filled)))])
    for sheet in sheets:
        _report_left_out(sheet, findings)
    for sheet in filled:
        if not (table := tables.get(sheet.name)):
            findings.skipped.append(_no_header(sheet.place(), _first_rows(sheet)))
        elif sheet.name not in pointed and azure.is_header(table.sheet.rows[0][1]):
            azure.read_sheet(table.sheet, 0, findings)
        else:
            for part in _parts(table, findings):
                _read_table(part, findings)


def _recognised(sheet: Sheet, *, is_alone: bool) -> EntryTable | None:
    """Finds a sheet's table by its header. A file's only sheet may also be bare questions and answers."""
    if (start := sheet.header_index(is_header)) is not None:
        rows = sheet.rows[start:]
    elif is_alone and _is_bare_pairs(sheet):
        rows = [(0, _ASSUMED_HEADER), *sheet.rows]
    else:
        return None
    return EntryTable(replace(sheet, rows=rows), columns_in(rows[0][1]))


def _parts(table: EntryTable, findings: Findings) -> list[EntryTable]:
    """Cuts a table at each further header, whose columns may stand in another order."""
    sheet = table.sheet
    header, tables = sheet.rows[0][1], [sheet.rows[:1]]
    for number, cells in sheet.rows[1:]:
        rows = tables[-1]
        if len(rows) == 1 or cells == rows[0][1] or not _is_further_header(cells, header):
            rows.append((number, cells))
            continue
        is_title = rows[-1][0] > rows[-2][0] + 1 and len(set(rows[-1][1]) - {""}) == 1
        if is_title:
            findings.skipped.append(sheet.place(rows.pop()[0]).notice(Kind.NOT_QA))
        tables.append([(number, cells)])
    first, *others = (replace(sheet, rows=rows) for rows in tables)
    return [replace(table, sheet=first), *(EntryTable(other, columns_in(other.rows[0][1])) for other in others)]


def _is_further_header(cells: Cells, first: Cells) -> bool:
    """Whether a row names both columns and reads as nothing else: it has no sentence, number or id in it."""
    new = [cell for cell in cells if cell and cell not in first]
    if any(len(cell) > LONGEST_NAME or cell.endswith("?") or cell.isdigit() for cell in new):
        return False
    unknown = {cell for cell in new if not column_named(cell)}
    if 2 * len(unknown) > len(set(cells) - {""}) or not is_header(cells):
        return False
    ids = (cell for cell, name in zip(cells, first, strict=False) if column_named(name) is Column.ID)
    return not any(cell in unknown or column_named(cell) is Column.TITLE for cell in ids)  # "judul" is a likely id


def _first_rows(sheet: Sheet) -> list[Cells]:
    return [cells for _, cells in sheet.rows[:HEADER_WITHIN]]


def _no_header(place: Place, rows: Iterable[Cells]) -> Notice:
    """Tells what the row that is most like a header lacks, and what it has."""

    def likeness(cells: Cells) -> tuple[bool, int]:
        return len(set(cells) - {""}) > 1, len(set(columns_in(cells)) - {None})

    if not (header := max(rows, key=likeness, default=None)):
        return place.notice(Kind.NO_ENTRIES)
    missing = ", ".join(f'"{name}"' for name in _ASSUMED_HEADER if name not in columns_in(header))
    return place.notice(Kind.NO_HEADER, missing=missing, seen=listed(header))


def _report_left_out(sheet: Sheet, findings: Findings) -> None:
    if sheet.hidden:
        findings.skipped.append(sheet.place().notice(Kind.HIDDEN))
    findings.skipped += [sheet.place(number).notice(Kind.HIDDEN) for number in sorted(sheet.hidden_rows)]
    findings.notes += [sheet.place(number).notice(Kind.STRUCK_OUT) for number in sorted(sheet.struck_rows)]


@dataclass(frozen=True)
class _Layout:
    """Where a table keeps each column."""

    header: Cells
    questions: list[int]
    answers: list[int]
    others: dict[Column, int]
    unread: list[int]

    @classmethod
    def of(cls, header: Cells, columns: list[Column | None], place: Place) -> Self:
        first: dict[object, int] = {}
        for index, column in enumerate(columns):
            key = header_key(header[index])
            is_numbered = column is Column.ANSWER and re.search(r"\D\d\d?$", key)  # a year is no alternative
            twin = first.setdefault(key if is_numbered else column, index)
            is_merged = len(set(header[twin : index + 1])) == 1
            if column not in (None, Column.QUESTION, Column.TITLE, Column.TAG, Column.NUMBER) and not is_merged:
                raise place.refusal(Kind.TWO_COLUMNS, first=header[twin], second=header[index])
        questions, answers, unread = (
            [index for index, column in enumerate(columns) if column is wanted]
            for wanted in (Column.QUESTION, Column.ANSWER, None)
        )
        single = set(columns) - {Column.QUESTION, Column.ANSWER}
        return cls(header, questions, answers, {column: first[column] for column in single if column}, unread)

    def row(self, cells: Cells, place: Place, findings: Findings) -> Row:
        for index in (*self.questions, *self.answers, *self.others.values()):
            if isinstance(cells[index], UnreadFormula) and index != self.others.get(Column.NUMBER):
                raise place.refusal(Kind.UNREAD_FORMULA, text=shorten(cells[index]))
        answers = {self.header[index]: cells[index] for index in self.answers if cells[index]}
        for index in self.answers:
            if cells[index] and cells[index] != answers[self.header[index]]:
                raise place.refusal(Kind.TWO_COLUMNS, first=self.header[index], second=self.header[index])
        values = {column: cells[index] for column, index in self.others.items()}
        if isinstance(values.get(Column.NUMBER), UnreadFormula):
            values[Column.NUMBER] = str(place.position)  # such a formula counts the rows
        values[Column.ANSWER] = findings.first_response(list(answers.values()), place)
        if isinstance(values[Column.ANSWER], UnclearNumber):
            raise place.refusal(Kind.UNCLEAR_NUMBER, text=values[Column.ANSWER])
        row = Row(place, [cells[index] for index in self.questions if cells[index]], values)
        if row.is_verbatim:
            return row
        if error := next(filter(_FORMULA_ERROR.fullmatch, [*row.questions, *values.values()]), None):
            raise place.refusal(Kind.CELL_ERROR, text=error)
        if SHORTENED.fullmatch(row[Column.ANSWER]):
            raise place.refusal(Kind.UNCLEAR_NUMBER, text=row[Column.ANSWER])
        # A CSV export that was saved again as a workbook still has its apostrophes.
        asked = (with_keywords_apart(unguarded(cells[index]), self.header[index]) for index in self.questions)
        phrasings = (split_phrasings(cell, has_id=Column.ID in values) for cell in asked)
        return Row(place, [*chain(*phrasings)], {column: unguarded(text) for column, text in values.items()})

    def is_second_tier(self, cells: Cells) -> bool:
        """Whether a row is the header's second, into which the answer's heading is merged."""
        unlike = {index for index, name in enumerate(self.header) if cells[index] != name}
        return unlike <= {*self.questions, *self.unread}

    def is_heading(self, cells: Cells) -> bool:
        """Whether a row is a title merged across the table."""
        return bool(cells[self.answers[0]]) and len(set(filter(None, cells))) == 1 and bool(cells[self.questions[0]])


def _read_table(table: EntryTable, findings: Findings) -> None:
    sheet = table.sheet
    layout = _Layout.of(sheet.rows[0][1], table.columns, sheet.place())
    findings.notes += table.notes
    header, rows, unread = layout.header, {}, set()
    below = list(sheet.below(0))
    end = closing_start(below, layout.questions, layout.answers, layout.unread)
    for number, cells in below[:end]:
        if not sheet.delimited and number == sheet.rows[0][0] + 1 and layout.is_second_tier(cells):
            continue
        with findings.refusing():
            sheet.check_width(number, cells, header)
            row = layout.row(cells, sheet.place(number), findings)
            is_qa = row.questions or row[Column.ANSWER] or row.is_verbatim
            if is_qa and (row.is_verbatim or not layout.is_heading(cells)):
                rows[number] = row
                unread |= {index for index in layout.unread if cells[index]}
            elif not _holds_only(row[Column.NUMBER], cells):
                findings.skipped.append(row.place.notice(Kind.NOT_QA))
    for number, cells in below[end:]:
        text = shorten(" ".join(dict.fromkeys(filter(None, cells))))
        findings.skipped.append(sheet.place(number).notice(Kind.CLOSING, text=text))
    if unread:
        names = ", ".join(f'"{shorten(header[index]) or column_letter(index)}"' for index in sorted(unread))
        findings.notes.append(sheet.place().notice(Kind.IGNORED_COLUMNS, columns=names))
    findings.rows += fill_blank_answers(rows, sheet, findings)


def _holds_only(number: str, cells: Cells) -> bool:
    """Whether a row was numbered ahead and never filled in."""
    return number.rstrip(".").isdigit() and set(filter(None, cells)) == {number}


def _is_bare_pairs(sheet: Sheet) -> bool:
    """Whether a sheet is questions and answers with no header, like Dialogflow's FAQ file.

    Its first row must read as a question, or it may be an unknown header.
    """
    rows = [cells for _, cells in sheet.rows if len(cells) > 1]
    if not rows or any(any(cells[2:]) for cells in rows if not sheet.delimited):
        return False
    asked, answered = (sum(cells[side].endswith("?") for cells in rows) for side in (0, 1))
    question, answer = [*sheet.rows[0][1], ""][:2]
    reads_as_question = question.endswith("?") or (len(question.split()) > 2 and len(answer.split()) > 2)
    return bool(answer) and reads_as_question and asked >= answered
