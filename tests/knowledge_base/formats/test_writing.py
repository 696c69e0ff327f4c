import io
import string
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowledge_base.cleaning import tidy
from knowledge_base.formats.entries.reading import read_entries
from knowledge_base.formats.entries.writing import export_bytes, template_bytes
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Refused
from knowledge_base.formats.sheet_writing import OutputSheet, xlsx_bytes
from knowledge_base.importing.entries import plan_import
from knowledge_base.records import Entry, Status

PIECES = [*"=+-@'\",;|?#\t\n 😀é", "a", "A", "007", "<b>", "* ", "&amp;", "_x000D_", "#N/A", "\\n", "jawaban"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).map(tidy).filter(bool)
days = st.none() | st.dates(date(2000, 1, 1), date(2099, 1, 1))
ids = texts.filter(lambda text: "\n" not in text)
entries = st.builds(
    Entry,
    id=ids,
    category=st.none() | texts,
    phrasings=st.lists(texts, max_size=3, unique=True).map(tuple),
    answer=texts | st.just(""),
    given_title=texts | st.sampled_from(["", "Biaya", "biaya", "sda", "a_b"]),
    status=st.sampled_from(Status),
    valid_from=days,
    valid_until=st.none() | st.just(date(2099, 2, 1)),
    next_answer=st.just("") | texts,
    next_answer_from=days,
    follow_ups=st.lists(ids, max_size=2).map(tuple),
)
plain_entries = st.builds(Entry, id=ids, phrasings=st.tuples(texts), answer=texts)


@pytest.mark.parametrize(("name", "examples"), [("a.csv", 60), ("a.json", 40), ("a.xlsx", 6)])
def test_export_then_import_gives_the_same_base(database, name, examples):
    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(st.lists(entries | plain_entries, min_size=1, max_size=12, unique_by=lambda entry: entry.id))
    def check(base):
        reading = read_entries([File(name, export_bytes(base, name))])
        with database.read() as transaction:
            plan = plan_import(transaction, reading, today=date(2027, 1, 1))
        assert plan.refused == ()
        assert [replace(entry, origin="") for entry in plan.added] == base

    check()


def test_every_awkward_text_survives_xlsx():
    base = [Entry(id=f"e{n}", phrasings=(f"P{n}",), answer=tidy(f"{piece}1{piece}2")) for n, piece in enumerate(PIECES)]
    reading = read_entries([File("a.xlsx", export_bytes(base, "a.xlsx"))])
    assert [entry.answer for entry in reading.entries] == [entry.answer for entry in base]


def test_xlsx_text_is_never_a_formula_and_never_cut_short():
    content = xlsx_bytes([OutputSheet("Laporan", ["=a", "b", "c", "d"], [["=1+1", "\x01", 0, date(2027, 1, 2)]])])
    header, row = openpyxl.load_workbook(io.BytesIO(content))["Laporan"].iter_rows()
    assert [cell.data_type for cell in (header[0], *row)] == ["s", "s", "s", "n", "d"]
    with pytest.raises(Refused, match="32,767"):
        xlsx_bytes([OutputSheet("Laporan", ["a"], [["x" * 40_000]])])


def test_template_can_be_filled_in_and_imported():
    workbook, content = openpyxl.load_workbook(io.BytesIO(template_bytes("a.xlsx"))), io.BytesIO()
    workbook.active.append([None, "Biaya", "UKT?\nSPP?", "Rp3 juta", "1 Februari 2027"])
    workbook.save(content)
    reading = read_entries([File("a.xlsx", content.getvalue())])
    (entry,) = reading.entries
    assert reading.skipped == ()
    assert (entry.phrasings, entry.stated["valid_from"]) == (("UKT?", "SPP?"), date(2027, 2, 1))


@pytest.mark.parametrize("kind", Kind.__members__.values(), ids=Kind.__members__)
def test_both_wordings_of_a_notice_have_the_same_blanks(kind):
    english, indonesian = ({name for _, name, *_ in string.Formatter().parse(text)} - {None} for text in kind.value)
    assert english == indonesian
