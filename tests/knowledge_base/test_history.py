from dataclasses import replace
from datetime import date

import pytest

from knowledge_base.content import history
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import CATEGORIES, ENTRIES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.records import Entry

FEE = Entry(id="ukt", phrasings=("UKT?",), answer="Rp1", category="Biaya", valid_until=date(2031, 1, 1))


def put(database, *versions):
    for entry in versions:
        with editing(database, author="test", summary="test") as edit:
            edit.put(ENTRIES, [entry])


def undo(database, revision):
    with editing(database, author="test", summary="undo") as edit:
        history.undo(edit, history.items_of(edit.transaction, revision))
    return take_snapshot(database).entries


def test_undo_keeps_later_edits_to_other_fields_and_phrasings(database):
    second = replace(FEE, answer="Rp2", phrasings=("UKT?", "SPP?"))
    put(database, FEE, second, replace(second, category="Uang", phrasings=("UKT?", "SPP?", "biaya?")))
    assert undo(database, 2) == (replace(FEE, category="Uang", phrasings=("UKT?", "biaya?")),)


@pytest.mark.parametrize("revision", [1, 2])
def test_undo_never_throws_a_later_answer_away(database, revision):
    put(database, FEE, replace(FEE, answer="Rp2"), replace(FEE, answer="Rp3"))
    with pytest.raises(history.Overtaken):
        undo(database, revision)
    assert take_snapshot(database).entries[0].answer == "Rp3"


def test_undone_entry_takes_its_category_along_keeps_its_id_and_can_return(database):
    put(database, FEE)
    assert undo(database, 1) == ()
    with database.read() as transaction:
        assert (CATEGORIES.all(transaction), history.unused_id(transaction, "entries", "ukt")) == ([], "ukt-2")
    assert undo(database, 2) == (FEE,)


def test_records_are_read_as_they_stood_at_a_revision(database):
    other = replace(FEE, id="spp")
    put(database, FEE, replace(FEE, answer="Rp2"), other, replace(FEE, answer="Rp3"))
    undo(database, 3)
    with database.read() as transaction:
        assert history.records_at(transaction, ENTRIES, 1) == {"ukt": FEE}
        assert history.records_at(transaction, ENTRIES, 3, ["spp"]) == {"spp": other}
