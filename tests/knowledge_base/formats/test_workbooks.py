"""The files calc.* are one workbook, saved in each format by LibreOffice Calc, as are withdrawn.* and links.*."""

import io
import sys
import time
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from openpyxl import load_workbook
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.table import Table

from knowledge_base.formats import limits
from knowledge_base.formats.capped import capped
from knowledge_base.formats.entries.reading import read_entries
from knowledge_base.formats.entries.writing import template_bytes
from knowledge_base.formats.labelled import Labelled, read_labelled
from knowledge_base.formats.notices import Kind, Place, Refused
from knowledge_base.formats.sheets import UnclearNumber
from knowledge_base.formats.workbooks.values import shown
from tests.support.documents import xlsx_file


def answers(reading):
    return {text: entry.answer for entry in reading.entries for text in entry.phrasings}


def rows(notices, kind):
    return [notice.place.position for notice in notices if notice.kind is kind]


@pytest.mark.parametrize("name", ["calc.xlsx", "calc.ods", "calc.xls"])
def test_answers_are_what_the_sheet_shows(name):
    reading = read_entries([Path(__file__).with_name(name)])
    assert answers(reading) == {
        "Denda?": "20%",
        "Telepon?": "081234567890",
        "Wisuda?": "September 2027",
        "Formulir?": "Di sini (https://example.org/f)",
        "KTM?": "Rp50.000",
        "Biaya KTM hilang?": "",
    }
    assert (rows(reading.notes, Kind.STRUCK_OUT), rows(reading.skipped, Kind.HIDDEN)) == ([6, 7], [8])


@pytest.mark.parametrize("name", ["links.ods", "links.xls"])
def test_link_in_a_formula_keeps_its_address(name):
    found = answers(read_entries([Path(__file__).with_name(name)]))
    assert found == {"Formulir?": "Unduh di sini (https://example.org/f)", "Denda?": "3000"}


@pytest.mark.parametrize("name", ["withdrawn.xlsx", "withdrawn.ods", "withdrawn.xls"])
def test_withdrawn_fee_is_left_out_of_every_kind_of_workbook(name):
    found = answers(read_entries([Path(__file__).with_name(name)]))
    assert found.pop("Wisuda?").replace(",", ".") == "Rp750.000"
    assert found == {
        "Kantin?": "Gedung C",
        "Parkir?": "Gedung P",  # a filter hides it
        "Asrama?": "Rp4",  # in a folded group
        "UKT?": "😀😀 Rp2",  # Rp1 is struck out
        "Toga?": "",  # a number, struck out
        "Cuti?": "",  # by a named style
        "Almamater?": "",  # by its column's style
        "Ospek?": "",
        "Legalisasi?": "Rp8",  # above a hidden row, in QnA Maker's columns
    }


def test_hidden_test_question_and_a_repeated_header_are_not_read():
    def hide(workbook):
        workbook["Uji"].row_dimensions[2].hidden = True

    table = [["pertanyaan", "id"], ["Lama?", "a"], ["pertanyaan", "id"], ["Baru?", "b"]]
    assert read_labelled(xlsx_file({"Uji": table}, hide)) == [Labelled("Baru?", "b")]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (1500000, '"Rp"#,##0', "Rp1.500.000"),
        (250000, r'_-"Rp"* #,##0_-;\-"Rp"* #,##0_-;_-"Rp"* "-"_-;_-@_-', "Rp250.000"),
        (0, r'_-"Rp"* #,##0_-;\-"Rp"* #,##0_-;_-"Rp"* "-"_-;_-@_-', "Rp-"),
        (5000, "[$Rp-421]#,##0.00", "Rp5.000,00"),
        (75000, r'"Rp. "#,##0\,\-', "Rp. 75.000,-"),
        (-5000, "#,##0;[Red](#,##0)", "(5.000)"),
        (2500000, '0.0,," juta"', "2,5 juta"),
        (0.125, "0.0%", "12,5%"),
        (2.675, "0.00", "2,68"),
        (24, 'General" SKS"', "24 SKS"),
        (81234567890, r"0000\-0000\-0000", "0812-3456-7890"),
        (110000.00000000001, "", "110000"),
        (timedelta(hours=1, minutes=30), "[h]:mm", "01.30"),
        (date(2027, 2, 3), "m/d/yy", "03/02/2027"),
    ],
)
def test_value_is_written_under_its_format(value, code, text):
    assert shown(value, code) == text


@given(st.integers(-(10**14), 10**14))
def test_format_keeps_every_figure(cents):
    text = shown(cents / 100, "#,##0.00")
    assert Decimal(text.replace(".", "").replace(",", ".")) * 100 == cents


@pytest.mark.parametrize(("value", "code"), [(0.5, "# ?/?"), (1234567890123456, "0"), (5, "[<9]0;00")])
def test_number_that_may_show_otherwise_is_marked(value, code):
    assert isinstance(shown(value, code), UnclearNumber)


def test_filtered_rows_a_two_row_header_and_a_resaved_csv_are_read():
    def finish(workbook):
        sheet = workbook["FAQ"]
        sheet.merge_cells("A1:B1")
        sheet.merge_cells("C1:C2")
        sheet.auto_filter.ref = "A2:C3"
        sheet.auto_filter.add_filter_column(0, ["UKT?"])
        sheet.row_dimensions[3].hidden = True

    table = [["Pertanyaan", None, "Jawaban"], ["Utama", "Variasi"], ["WA?", "Kontak?", "'+62812"]]
    assert answers(read_entries([xlsx_file({"FAQ": table}, finish)])) == {"WA?": "+62812", "Kontak?": "+62812"}


def test_rows_hidden_by_a_tables_filter_are_read():
    def finish(workbook):
        table = Table(displayName="FAQ", ref="A1:B2", autoFilter=AutoFilter("A1:B2"))
        table.autoFilter.add_filter_column(0, ["Kantin?"])
        workbook["FAQ"].add_table(table)
        workbook["FAQ"].row_dimensions[2].hidden = True

    assert answers(read_entries([xlsx_file({"FAQ": [["q", "a"], ["UKT?", "Rp3"]]}, finish)])) == {"UKT?": "Rp3"}


def test_template_keeps_what_is_typed_as_text():
    sheet = load_workbook(io.BytesIO(template_bytes("baru.xlsx"))).active
    assert {sheet.column_dimensions[letter].number_format for letter in "ABCDEF"} == {"@"}


def test_parser_is_stopped_at_its_cap_on_time(monkeypatch):
    monkeypatch.setattr(limits, "READER_SECONDS", 0.3)
    with pytest.raises(Refused, match="takes more than"):
        capped(time.sleep, 60, Place("a.xlsx"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_parser_is_stopped_at_its_cap_on_memory():
    with pytest.raises(Refused, match="takes more than") as caught:
        capped(bytes, limits.READER_BYTES, Place("a.xlsx"))
    assert "MemoryError" in str(caught.value.__cause__)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_xml_that_exhausts_the_memory_is_not_called_damaged(monkeypatch):
    monkeypatch.setattr(limits, "READER_BYTES", 150 * limits.MEGABYTE)
    with pytest.raises(Refused, match="takes more than 150 MB"):
        capped(etree.fromstring, b"<a>" + b"<p/>" * 2_000_000 + b"</a>", Place("a.docx"))
