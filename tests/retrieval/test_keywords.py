import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.keywords import K1, B, KeywordIndex

TERMS = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=8)


def textbook_bm25(query, text, texts):
    length = len(text) * len(texts) / sum(map(len, texts))
    holders = {term: sum(term in other for other in texts) for term in query}
    return sum(
        math.log(1 + (len(texts) - count + 0.5) / (count + 0.5))
        * text.count(term)
        / (text.count(term) + K1 * (1 - B + B * length))
        for term, count in holders.items()
    )


@given(st.lists(TERMS, min_size=1, max_size=6), st.lists(st.sampled_from("abcxyz"), unique=True))
def test_scores_are_bm25_as_a_share_of_the_best(texts, query):
    expected = [textbook_bm25(query, text, texts) for text in texts]
    scaled = [score / (max(expected) or 1) for score in expected]
    assert KeywordIndex.build(texts).scores(query).tolist() == pytest.approx(scaled, abs=1e-5)


def test_a_word_that_no_text_holds_weighs_most_against_coverage():
    index = KeywordIndex.build([["gejala", "covid"], ["vaksin", "covid"]])
    rarities = {term: index.rarity(term) for term in ("gejala", "tipes")}
    assert rarities == pytest.approx({"gejala": 0.5, "tipes": 1})
    assert index.coverage(rarities).tolist() == pytest.approx([1 / 3, 0])
