"""A table with an unknown header, or none, is read by the columns that someone points at."""

import random
from datetime import date

import pytest
from openpyxl.utils import get_column_letter

from knowledge_base.formats.entries.columns import Column
from knowledge_base.formats.entries.pointing import Pointers
from knowledge_base.formats.entries.reading import read_entries
from knowledge_base.formats.notices import Kind
from knowledge_base.formats.sheets import column_letter
from tests.support.documents import text_file, xlsx_file

HEADER = ["No", "Keluhan", "Solusi"]
ROWS = [["1", "Lupa sandi", "Hubungi admin di lantai dua"], ["2", "Kapan wisuda?", "Setiap bulan Maret"]]
PAIRS = [(("Lupa sandi",), "Hubungi admin di lantai dua"), (("Kapan wisuda?",), "Setiap bulan Maret")]


def table(*rows, separator=","):
    return text_file("a.csv", "\n".join(map(separator.join, rows)))


def read(file, question, answer, **options):
    columns = {Column.QUESTION: question.split("+"), Column.ANSWER: [answer] if answer else []}
    return read_entries([file], Pointers(columns, **options))


def pairs(reading):
    assert not reading.refused
    return [(entry.phrasings, entry.answer) for entry in reading.entries]


@pytest.mark.parametrize("above", [[], [HEADER], [["FAQ BAAK"], [], HEADER], [["", "Keluhan", "Solusi"]]])
@pytest.mark.parametrize("separator", ",;\t")
def test_letters_and_the_guess_find_the_first_question_under_any_heading(above, separator):
    file = table(*above, *ROWS, separator=separator)
    reading = read(file, "B", "c")
    assert pairs(reading) == PAIRS
    assert [one.place.position for one in reading.notes if one.kind is Kind.FIRST_ROW] == [len(above) + 1]
    (guess,) = read_entries([file]).glimpses
    assert (guess.columns[1:], guess.first_row) == ([Column.QUESTION, Column.ANSWER], len(above) + 1)


def test_columns_in_any_order_are_found_by_name():
    generator = random.Random(0)
    for _ in range(20):
        order = generator.sample(range(3), 3)
        file = table(*([row[index] for index in order] for row in [HEADER, *ROWS]))
        assert pairs(read(file, "keluhan", "SOLUSI")) == PAIRS


def test_first_row_that_looks_like_a_header_is_read_when_told():
    file = table(["Lupa sandi", "Hubungi admin"], ["KTM hilang", "Lapor BAAK"])
    assert len(pairs(read(file, "A", "B"))) == 1
    assert len(pairs(read(file, "A", "B", first_row=1))) == 2


def test_first_question_with_an_empty_cell_is_not_taken_for_a_title():
    assert pairs(read(table(["", *ROWS[0][1:]], ROWS[1], ROWS[1]), "B", "C")) == PAIRS


def test_known_columns_still_count_and_a_name_comes_before_a_letter():
    file = table(["Keluhan", "Lainnya", "A", "Berlaku sampai"], ["Lupa sandi", "Tak bisa masuk", "Ke TI", "4/8/2027"])
    (entry,) = read(file, "Keluhan+B", "A").entries
    assert (entry.phrasings, entry.answer) == (("Lupa sandi", "Tak bisa masuk"), "Ke TI")
    assert entry.stated == {"valid_until": date(2027, 8, 4)}


def test_sheets_with_the_same_header_are_read_together():
    swapped = [["No", "Solusi", "Keluhan"], ["1", "Ke kasir", "Tagihan ganda"]]
    file = xlsx_file({"TI": [HEADER, ROWS[0]], "BAAK": [["FAQ"], HEADER, ROWS[1]], "Lain": swapped})
    reading = read(file, "B", "C", sheet="ti")
    assert (pairs(reading), [one.place.sheet for one in reading.skipped]) == (PAIRS, ["Lain"])
    assert [one.kind for one in read(file, "B", "C").refused] == [Kind.WHICH_SHEET]


def test_every_column_of_questions_is_guessed():
    file = table(["Keluhan", "Variasi", "Solusi"], ["Kapan wisuda?", "Wisuda bulan apa?", "Setiap bulan Maret"])
    assert read_entries([file]).glimpses[0].columns == [Column.QUESTION, Column.QUESTION, Column.ANSWER]


def test_cover_sheet_is_neither_offered_nor_asked_about():
    file = xlsx_file({"Petunjuk": [["Diisi oleh staf"]], "FAQ": [HEADER, *ROWS]})
    assert [one.sheet for one in read_entries([file]).glimpses] == ["FAQ"]
    assert pairs(read(file, "B", "C")) == PAIRS


@pytest.mark.parametrize(
    ("file", "question", "answer", "kind"),
    [
        (table(HEADER, *ROWS), "Keluhan", "Solusinya", Kind.NO_SUCH_COLUMN),
        (table(HEADER, *ROWS), "B", "D", Kind.NO_SUCH_COLUMN),
        (table(HEADER, *ROWS), "Keluhan", "B", Kind.POINTED_TWICE),
        (table(HEADER, *ROWS), "B", "", Kind.POINT_AT_BOTH),
        (table(HEADER), "B", "C", Kind.NO_ENTRIES),
        (table(HEADER, ["1", "Biaya?", "Rp1", "5 juta"]), "B", "C", Kind.EXTRA_CELLS),
        (table(*ROWS, ["3", "Biaya?", "Rp1", "5 juta"]), "B", "C", Kind.EXTRA_CELLS),
        (text_file("a.json", "[]"), "A", "B", Kind.NO_COLUMNS),
    ],
)
def test_pointing_that_cannot_be_followed_is_refused(file, question, answer, kind):
    assert [one.kind for one in read(file, question, answer).refused] == [kind]


def test_letters_are_a_spreadsheets():
    assert all(column_letter(index) == get_column_letter(index + 1) for index in range(1000))


def test_columns_that_are_left_unread_are_quoted_by_name():
    reading = read(
        table(["Ditanya", "Dijelaskan", "Ket."], ["Kapan wisuda?", "Maret.", "cek"]), "Ditanya", "Dijelaskan"
    )
    assert reading.notes[0].worded().endswith('were not read: "Ket.".')


def test_markup_in_a_question_is_dropped_and_signs_are_kept():
    rows = [["<b>Biaya KRS &amp; KTM?</b>&nbsp;", "Gratis."], ["IPK <3 atau >2 tekan *123#?", "Boleh."]]
    reading = read(table(["Ditanya", "Dijelaskan"], *rows), "Ditanya", "Dijelaskan")
    assert [entry.phrasings for entry in reading.entries] == [("Biaya KRS & KTM?",), ("IPK <3 atau >2 tekan *123#?",)]


def test_signature_is_skipped_though_an_unread_column_has_a_remark_beside_it():
    rows = [["Ditanya", "Dijelaskan", "Cek"], ["Kapan wisuda?", "Maret.", "ok"], ["", "", ""]]
    reading = read(table(*rows, ["", "Mengetahui", "ok"], ["", "Kepala BAAK", "ok"]), "Ditanya", "Dijelaskan")
    assert pairs(reading) == [(("Kapan wisuda?",), "Maret.")]
    assert [one.kind for one in reading.skipped] == [Kind.CLOSING] * 2
