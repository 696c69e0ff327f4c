from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Encoder, Reranker
from nlu.text.analyser import Analyser
from retrieval.methods.boolean import MOST_TOKENS, evaluate
from retrieval.recipe import ArticleRecipe, Expansion, Method
from retrieval.search import ArticleIndex
from retrieval.structure.sections import Document

DOCUMENTS = [
    Document("ukt", "Pembayaran", "Uang kuliah dibayar di bank.\n# Denda\nYang terlambat didenda."),
    Document("kos", "Tempat tinggal", "Siapkan uang untuk kuliah dan sewa kamar."),
    Document("cuti", "Cuti", "Cuti kuliah diajukan kepada dekan. Uang tidak dikembalikan."),
    Document("toga", "Wisuda", "Biaya sewa toga lima puluh ribu rupiah."),
    Document("loker", "Loker", "Kunci loker dititipkan di bank."),
]
LEXICAL = [Method.BOOLEAN, Method.TFIDF, Method.BM25, Method.QL, Method.GRAPH]


@pytest.fixture(scope="module")
def build(runtime):
    def build(documents=DOCUMENTS, **more):
        parts = {"embeddings": runtime.embeddings, "reranker": runtime.models.reranker}
        return ArticleIndex.build(documents, analyser=Analyser(), **parts, **more)

    return build


@pytest.fixture(scope="module")
def index(build):
    return build()


def ids(index, question, method, **recipe):
    return [hit.id for hit in index.using(ArticleRecipe(**recipe)).search(question, method=method)]


@pytest.mark.parametrize("method", [method for method in Method if method is not Method.GENERATIVE])
def test_every_method_finds_the_article_and_ranks_each_once(index, method):
    hits = index.search("biaya sewa toga wisuda", method=method)
    assert hits[0].id == "toga"
    assert len({hit.id for hit in hits}) == len(hits)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert index.search("biaya sewa toga wisuda", top=1, method=method) == hits[:1]
    assert index.search("?!", method=method) == []


@pytest.mark.parametrize("method", [Method.BM25, Method.DENSE, Method.HYBRID])
def test_one_long_article_does_not_crowd_out_the_rest(build, method):
    long = Document("long", "Cuti", "\n".join(f"# Pasal {number}\nCuti kuliah diatur dekan." for number in range(60)))
    assert len(build([long, *DOCUMENTS]).search("cuti kuliah", top=3, method=method)) == 3


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("uang kuliah", "ukt kos cuti"),
        ("uang AND bank", "ukt"),
        ("toga OR dekan", "toga cuti"),
        ("membayar AND denda", "ukt"),
        ("bank NOT denda", "loker"),
        ("NOT kuliah", "toga loker"),
        ("sewa AND toga OR loker", "toga loker"),
        ("sewa AND (toga OR loker)", "toga"),
        ("uang NOT (bank OR dekan", "kos"),
        ('"uang kuliah"', "ukt"),
        ("“uang untuk kuliah” OR toga", "kos toga"),
        ('"dekan uang"', ""),
        ('"tidak ada"', ""),
        ("toga AND yang AND", "toga"),
        ("AND ) (", ""),
    ],
)
def test_a_boolean_query_is_true_or_false_of_a_whole_article(index, query, found):
    assert set(ids(index, query, Method.BOOLEAN)) == set(found.split())


FORMULAE = st.recursive(
    st.sampled_from("abc"),
    lambda inner: st.one_of(
        st.builds("NOT {}".format, inner),
        st.builds("({})".format, inner),
        st.builds("{} {} {}".format, inner, st.sampled_from(["AND", "OR"]), inner),
    ),
)


@given(FORMULAE)
def test_boolean_operators_bind_as_python_s_do(formula):
    worlds = [dict(zip("abc", values, strict=True)) for values in product([False, True], repeat=3)]
    value, _ = evaluate(formula, lambda name: np.array([world[name] for world in worlds]))
    assert value.tolist() == [eval(formula.lower(), {}, world) for world in worlds]


def test_deep_brackets_are_read_and_an_endless_query_is_not(index):
    assert ids(index, "(" * 900 + "toga", Method.BOOLEAN) == ["toga"]
    assert ids(index, "toga " * MOST_TOKENS + "NOT sewa", Method.BOOLEAN) == []


@pytest.mark.parametrize("method", LEXICAL)
def test_synonyms_find_what_the_question_s_own_word_does_not(index, method):
    assert ids(index, "ongkos", method) == []
    assert ids(index, "ongkos", method, expansion=Expansion.SYNONYMS)[0] == "toga"


@pytest.mark.parametrize("method", [Method.TFIDF, Method.BM25, Method.QL])
def test_feedback_finds_articles_like_the_first_one(index, method):
    assert ids(index, "toga", method) == ["toga"]
    assert ids(index, "toga", method, expansion=Expansion.FEEDBACK) == ["toga", "kos"]


class LockerLover(Encoder):
    name, dimension = "locker lover", 2

    def encode_query(self, text):
        return np.float32([1, 0])

    def encode_passage(self, text):
        return np.float32([1, 0] if "loker" in text else [0, 1])


def test_each_source_puts_forward_its_quota_and_no_more(build):
    index = build(further=[EmbeddingCache(LockerLover(), None)])

    def merged(keywords, dense, further):
        quotas = {"keyword_quota": keywords, "dense_quota": dense, "further_encoders": (("other", further),)}
        return set(ids(index, "dekan", Method.RERANK, **quotas))

    assert merged(1, 0, 0) == {"cuti"}
    assert merged(0, 0, 1) == {"loker"}
    assert merged(1, 0, 1) == {"cuti", "loker"}
    assert len(merged(0, 1, 0)) == 1
    assert merged(0, 0, 0) == set()


def test_a_further_encoder_has_a_say_in_what_the_reranker_reads_first(index, build):
    federated = build(further=[EmbeddingCache(LockerLover(), None)])
    alone = ids(index, "acara kelulusan", Method.HYBRID)
    together = ids(federated, "acara kelulusan", Method.HYBRID, further_encoders=(("other", 5),))
    assert together.index("loker") < [*alone, "loker"].index("loker")


def test_the_generative_method_ranks_by_the_model_s_probability_alone(index):
    class Contrary(Reranker):
        def logit(self, question, text):
            return 0.0 if "loker" in text else -9.0

    best = index.with_generative(Contrary()).search("sewa toga", method=Method.GENERATIVE)[0]
    assert (best.id, best.score) == ("loker", 0.5)


@pytest.mark.parametrize("count", [1, 2, len(DOCUMENTS)])
def test_rounded_vectors_keep_their_cosines(build, runtime, count):
    stages = build(DOCUMENTS[:count]).stages
    vectors = runtime.embeddings.passages([passage.section.in_context() for passage in stages.corpus.passages])
    question = runtime.models.encoder.encode_query("Berapa sewa toga?")
    cosines = stages.first_stage.dense[0].cosines(question, np.arange(len(vectors)))
    assert cosines == pytest.approx(vectors @ question, abs=0.002)
