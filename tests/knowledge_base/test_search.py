import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_base.content.search import SearchTerms
from knowledge_base.records import Article

SPELLINGS = ["3500000", "Rp3.500.000,-", "Rp. 3,500,000", "3,5 juta", "3.5jt"]


def finds(query, text):
    return SearchTerms.parse(query).matches(Article(id="", text=text))


@pytest.mark.parametrize("query", SPELLINGS)
def test_figure_is_found_in_any_spelling_and_not_inside_another(query):
    assert all(finds(query, f"Biayanya {text}.") for text in SPELLINGS)
    assert not finds(query, "13.500.000, 35000000 atau 13,5 juta")


@given(st.lists(st.text('ab(*\\"İ', min_size=1), min_size=1).map(" ".join))
def test_text_finds_itself(text):
    assert finds(text, text)
