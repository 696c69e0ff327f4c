import json
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest

from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models
from nlu.text import stemming
from nlu.text.analyser import Analyser
from retrieval.search import RELEVANT, ArticleIndex
from retrieval.structure.sections import Document

REQUIREMENTS = [
    f"{number}. Salinan berkas nomor {number} yang sudah disahkan oleh bagian akademik" for number in range(1, 13)
]
CAMPUS = [
    Document("kobalt", "Kobalt", "Kobalt (cobalt) adalah logam keras berwarna abu-abu yang dipakai dalam baterai."),
    Document(
        "pedoman",
        "Pedoman akademik",
        "# Kehadiran\nMahasiswa wajib hadir 75 persen.\f# Cuti\nCuti diberikan paling lama dua semester.",
    ),
    Document("spp", "Pembayaran", "SPP dibayar melalui Bank Nusa paling lambat tanggal 10 Agustus."),
    Document(
        "wisuda", "Wisuda", "\n".join(["Syarat pendaftaran wisuda adalah:", *REQUIREMENTS, "", "Toga dipinjamkan."])
    ),
]


class Counting:
    def __init__(self, reranker):
        self.reranker, self.calls = reranker, []

    def logit(self, question, text):
        self.calls.append(text)
        return self.reranker.logit(question, text)


@pytest.fixture(scope="module")
def build(models, tmp_path_factory):
    embeddings = EmbeddingCache(models.encoder, tmp_path_factory.mktemp("embeddings"))

    def build(documents, synonyms=(), reranker=models.reranker):
        analyser = Analyser.from_synonyms(synonyms)
        return ArticleIndex.build(documents, analyser=analyser, embeddings=embeddings, reranker=reranker)

    return build


@pytest.fixture(scope="module")
def documents():
    records = map(json.loads, (files("bot.sample") / "articles.jsonl").read_text(encoding="utf-8").splitlines())
    return [*(Document(record["_id"], record["title"], record["text"]) for record in records), *CAMPUS]


@pytest.fixture(scope="module")
def index(build, documents):
    return build(documents)


def sent(index, question):
    excerpt = index.answer(question)
    return excerpt if excerpt and excerpt.confidence >= RELEVANT else None


@pytest.mark.parametrize(
    "question",
    ["apa gejala covid?", "kak gejala corona apa aja ya", "APA GEJALA COVID19", "gejla covid", "gejalacovid apa"],
)
def test_a_health_question_gets_the_sentences_that_answer_it(index, question):
    excerpt = sent(index, question)
    assert excerpt.id == "contoh-covid-gejala"
    assert "demam, batuk" in excerpt.text and len(excerpt.text) < 900


def test_every_name_of_the_disease_finds_the_same_articles_and_none_about_cobalt(index):
    first, *others = (index.search(name) for name in ["covid", "covid19", "COVID-19", "corona", "Virus Korona"])
    assert all(hits == first for hits in others)
    assert all("covid" in hit.id for hit in first)
    assert index.search("cobalt")[0].id == "kobalt"


@pytest.mark.parametrize(
    "question", ["resep rendang", "lagi gabut nih wkwk", "gejala tipes apa", "kapan tes toefl", "apa", "", "\U0001f637"]
)
def test_what_no_article_answers_is_not_sent(index, question):
    assert sent(index, question) is None


def test_hits_are_one_an_article_and_best_first(index):
    hits = index.search("cara mencegah covid", top=12)
    scores = [hit.score for hit in hits]
    assert len({hit.id for hit in hits}) == 12
    assert scores == sorted(scores, reverse=True) and 0 <= scores[-1] < scores[0] <= 1
    assert index.search("cara mencegah covid", top=2) == hits[:2]


def test_one_long_article_does_not_crowd_out_the_rest(build):
    long = Document("long", "Cuti", "\n".join(f"# Pasal {number}\nCuti kuliah diatur dekan." for number in range(130)))
    assert {hit.id for hit in build([long, *CAMPUS]).search("cuti kuliah")} >= {"long", "pedoman"}


def test_an_excerpt_cites_its_page(index):
    excerpt = sent(index, "cuti paling lama brp semester")
    assert (excerpt.id, excerpt.page, excerpt.text) == ("pedoman", 2, "Cuti diberikan paling lama dua semester.")


def test_an_excerpt_starts_where_the_answer_does_and_follows_it_into_the_next_section(index):
    text = sent(index, "gmn cara pake masker yg bener").text
    assert text.startswith("Untuk memakai masker dengan benar") and "Ganti masker" in text


def test_an_article_added_twice_is_no_rival_to_itself(build):
    question = "kapan paling lambat bayar spp"
    twice = build([*CAMPUS, Document("copy", CAMPUS[2].title, CAMPUS[2].text)])
    assert sent(twice, question).confidence == pytest.approx(sent(build(CAMPUS), question).confidence, abs=0.05)


def test_a_list_is_quoted_whole_though_it_spans_sections(index):
    lines = sent(index, "apa syarat pendaftaran wisuda").text.splitlines()
    assert lines[:13] == ["Syarat pendaftaran wisuda adalah:", *REQUIREMENTS]


def test_a_list_too_long_to_quote_shows_that_it_goes_on(build):
    index = build([Document("wisuda", "Wisuda", "\n".join(["Syarat pendaftaran wisuda adalah:", *REQUIREMENTS * 3]))])
    assert sent(index, "apa syarat pendaftaran wisuda").is_cut


def test_the_admins_synonyms_reach_the_article_and_the_reranker(build):
    excerpt = sent(build(CAMPUS, synonyms=[("UKT", "SPP", "uang kuliah")]), "kapan paling lambat bayar uang kuliah")
    assert excerpt.text == CAMPUS[2].text


@pytest.mark.parametrize(
    ("typed", "read"), [("hasil pcr", "Hasil PCR?"), ("hasil pcx", "Hasil pcx?"), ("makser", "Masker?")]
)
def test_words_take_the_articles_spelling_but_acronyms_are_never_corrected(index, typed, read):
    assert index.stages.reader.read(typed).text == read


def test_a_base_of_one_short_article_answers_and_refuses(build, documents):
    index = build(documents[:1])
    assert sent(index, "apa gejala covid?").id == documents[0].id
    assert sent(index, "berapa biaya kuliah?") is None


def test_the_reranker_reads_little_for_an_easy_question_and_nothing_for_a_stray_one(build, documents, models):
    reranker = Counting(models.reranker)
    index = build(documents, reranker=reranker)
    assert index.answer("kurirnya nyasar ke gudang") is None
    assert reranker.calls == []
    index.search("apa efek samping vaksin covid?")
    assert len(reranker.calls) == index.stages.search_depth.least


def test_no_articles_need_no_models(tmp_path):
    absent = load_models(encoder=str(tmp_path / "absent"), reranker=str(tmp_path / "absent"), cache_dir=tmp_path)
    embeddings = EmbeddingCache(absent.encoder, tmp_path)
    index = ArticleIndex.build([], analyser=Analyser(), embeddings=embeddings, reranker=absent.reranker)
    assert (index.search("covid"), index.answer("covid")) == ([], None)


def test_articles_without_a_word_can_be_searched(build):
    index = build([Document("a", "", "?!"), Document("b", "", "yang dan")])
    assert len(index.search("covid")) == 2
    assert sent(index, "covid") is None


def test_an_unchanged_base_is_not_stemmed_again(build, monkeypatch):
    hits = build(CAMPUS).search("cuti")
    with monkeypatch.context() as patch:
        patch.setattr(stemming, "stem", lambda word: pytest.fail(f"stemmed {word} again"))
        index = build(CAMPUS)
    assert index.search("cuti") == hits


def test_threads_get_the_same_answers(index):
    questions = ["gejala covid", "cara pakai masker", "syarat wisuda", "gejala covid " * 400]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.answer, questions)) == list(map(index.answer, questions))
