import math
from itertools import chain

import bm25s
import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from retrieval.analysis.string_lists import StringLists
from retrieval.expansion import FEEDBACK_WEIGHT, SYNONYM_WEIGHT, with_feedback, with_synonyms
from retrieval.formulas import FORMULAS, K1, RESTART, B, bm25, query_likelihood, random_walk, tfidf
from retrieval.keywords import KeywordIndex

TEXTS = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=8), min_size=1, max_size=6)
QUERIES = st.lists(st.sampled_from("abcxyz"), unique=True)


def scores(formula, texts, query):
    return formula(KeywordIndex.build(StringLists.of(texts)))(dict.fromkeys(query, 1.0)).tolist()


def reference_bm25(texts):
    reference = bm25s.BM25(k1=K1, b=B, method="lucene")
    reference.index(texts, show_progress=False)
    return lambda query: reference.get_scores_from_ids(reference.get_tokens_ids(query)).tolist()


@given(TEXTS, QUERIES)
def test_bm25_agrees_with_bm25s(texts, query):
    assert scores(bm25, texts, query) == pytest.approx(reference_bm25(texts)(query), abs=1e-5)


@given(TEXTS, QUERIES, st.integers(1, 3))
@pytest.mark.parametrize("formula", FORMULAS.values())
def test_joined_texts_score_as_if_each_were_written_out_whole(formula, texts, query, size):
    joined = KeywordIndex.build(StringLists.of(texts)).joined(np.arange(len(texts)) // size)
    whole = [list(chain(*texts[start : start + size])) for start in range(0, len(texts), size)]
    assert formula(joined)(dict.fromkeys(query, 1.0)) == pytest.approx(scores(formula, whole, query), abs=1e-5)


@given(TEXTS, QUERIES)
def test_tfidf_agrees_with_scikit_learn(texts, query):
    vectoriser = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(texts)
    cosines = (vectoriser.transform(texts) @ vectoriser.transform([query]).T).toarray().ravel()
    assert scores(tfidf, texts, query) == pytest.approx(cosines.tolist(), abs=1e-5)


def test_query_likelihood_agrees_with_a_worked_example():
    # Nine terms in three texts: mu = 3, p(a) = 3/9 and p(b) = 2/9.
    first = (2 + 1) / (4 + 3) * (1 + 2 / 3) / (4 + 3)
    second = (1 + 1) / (2 + 3) * (1 + 2 / 3) / (2 + 3)
    found = scores(query_likelihood, ["aabc", "ab", "cdd"], "abx")
    assert found == pytest.approx([math.sqrt(first), math.sqrt(second), 0])
    assert scores(query_likelihood, ["aac", "b"], "ab")[0] == pytest.approx(math.sqrt((2 + 1) / 5 * (0 + 0.5) / 5))


@given(TEXTS)
def test_the_walk_agrees_with_networkx_s_personalised_pagerank(texts):
    graph, reference, query = networkx.Graph(), reference_bm25(texts), {texts[0][0], texts[-1][-1]}
    graph.add_weighted_edges_from((term, n, reference([term])[n]) for n, text in enumerate(texts) for term in text)
    restart = dict(graph.degree(query, weight="weight"))
    ranks = networkx.pagerank(graph, 1 - RESTART, restart, tol=1e-9)
    assert scores(random_walk, texts, query) == pytest.approx([ranks[n] for n in range(len(texts))], abs=1e-5)


def test_the_walk_reaches_a_text_that_shares_no_word_with_the_question():
    direct, linked, apart = scores(random_walk, [["ukt", "bayar"], ["bayar", "bank"], ["toga"]], ["ukt"])
    assert direct > linked > apart == 0


@pytest.mark.parametrize("formula", FORMULAS.values())
@pytest.mark.parametrize(("texts", "query"), [([[], []], "a"), ([["a"], []], ""), ([["a"], []], "x")])
def test_nothing_to_match_scores_nothing(formula, texts, query):
    assert scores(formula, texts, query) == [0, 0]


def test_a_word_that_no_text_holds_is_the_rarest():
    index = KeywordIndex.build(StringLists.of([["gejala", "covid"], ["vaksin", "covid"]]))
    rarities = {term: index.rarity(term) for term in ("gejala", "tipes")}
    assert rarities == pytest.approx({"gejala": 0.5, "tipes": 1})


def test_related_words_weigh_less_than_the_student_s_own():
    terms = with_synonyms({"ongkos": 1.0}, ("cara", "ongkos"))
    assert (terms["ongkos"], terms["biaya"]) == (1, SYNONYM_WEIGHT)
    assert "prosedur" not in terms


def test_feedback_agrees_with_a_worked_example():
    # a: 1 * 1/2 * 1 = 0.5;  b: (1 * 1/2 + 0.5 * 1/4) * 0.4 = 0.25;  c: 0.5 * 3/4 * 2/3 = 0.25
    terms = with_feedback({"a": 1.0, "z": 1.0}, [("ab", 1.0), ("bccc", 0.5)], {"a": 1, "b": 0.4, "c": 2 / 3}.get)
    added = 2 * FEEDBACK_WEIGHT
    assert terms == pytest.approx({"a": 1 + 0.5 * added, "z": 1, "b": 0.25 * added, "c": 0.25 * added})
