from dataclasses import replace
from datetime import date

import pytest

from knowledge_base.content.merging import Merged, merge
from knowledge_base.records import Entry

MARCH, JUNE = date(2031, 3, 1), date(2031, 6, 1)
FEE = Entry(id="ukt", phrasings=("UKT?", "SPP?"), answer="Rp1", next_answer="Rp2", next_answer_from=MARCH)


def test_edits_to_different_fields_and_phrasings_are_all_kept():
    mine = replace(FEE, answer="Rp3", phrasings=("UKT?", "SPP?", "biaya?"))
    theirs = replace(FEE, category="Biaya", phrasings=("Berapa UKT?", "SPP?"))
    both = replace(FEE, answer="Rp3", category="Biaya", phrasings=("Berapa UKT?", "SPP?", "biaya?"))
    assert merge(FEE, mine, theirs) == merge(FEE, theirs, mine) == Merged(both, ())


@pytest.mark.parametrize(
    ("mine", "theirs", "conflicts"),
    [
        ({"answer": "Rp3"}, {"answer": "Rp3"}, ()),
        ({"answer": "Rp3"}, {"answer": "Rp4"}, ("answer",)),
        ({"valid_from": JUNE}, {"valid_until": MARCH}, ("valid_from", "valid_until")),
        ({"next_answer_from": JUNE}, {"valid_until": MARCH}, ("valid_until", "next_answer_from")),
        ({"next_answer": "Rp5"}, {"next_answer": "", "next_answer_from": None}, ("next_answer", "next_answer_from")),
        ({"phrasings": ("UKT?",)}, {"phrasings": ("SPP?",)}, ("phrasings",)),
    ],
)
def test_edits_that_cannot_both_hold_are_conflicts_and_keep_mine(mine, theirs, conflicts):
    assert merge(FEE, replace(FEE, **mine), replace(FEE, **theirs)) == Merged(replace(FEE, **mine), conflicts)
