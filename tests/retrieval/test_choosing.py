import pytest

from nlu.models.embedding_cache import EmbeddingCache
from nlu.text.analyser import Analyser
from retrieval.search import RELEVANT, ArticleIndex, is_section_id, to_offer
from retrieval.structure.sections import Document

RULES = """BAB I KETENTUAN UMUM
Pasal 1
Dalam peraturan ini yang dimaksud dengan:
1. Poin Keaktifan Mahasiswa yang selanjutnya disingkat Pokma adalah nilai untuk kegiatan di luar kelas.
2. Rektor adalah pemimpin universitas.
BAB II STUDI
Pasal 2 Masa Studi
(1) Masa studi Program Sarjana paling lama 14 (empat belas) semester.
(2) Masa studi Program Magister paling lama 8 (delapan) semester.
(3) Masa studi Program Doktor paling lama 12 (dua belas) semester.
\fPasal 3 Penghentian Studi Sementara
(1) Penghentian studi sementara diberikan paling lama 2 (dua) semester.
(2) Permohonan dilampiri:
a. persetujuan wali akademik; dan
b. bukti bebas pustaka.
(3) Biaya administrasinya ditetapkan dengan Keputusan Rektor.
Pasal 4 Kelulusan
Lulusan wajib mengumpulkan paling sedikit 40 Poin Keaktifan Mahasiswa.
Pasal 5 Nilai
Rentang: 80 - 100; Huruf: A.
Rentang: 70 - 79; Huruf: B.
Pasal 6 Magang
Magang berlangsung:
a. 4 bulan bagi Program Diploma Tiga;
b. 2 bulan bagi Program Sarjana."""
SEATS = """Program Studi: Akuntansi Perpajakan; Jenjang: D4; Daya Tampung: 170.
Program Studi: Akuntansi; Jenjang: S1; Daya Tampung: 140.
Program Studi: Manajemen; Jenjang: S1; Daya Tampung: 150.
Program Studi: Manajemen Kampus Pesisir; Jenjang: S1; Daya Tampung: 35.
Program Studi: Desain Komunikasi Visual; Jenjang: S1; Daya Tampung: 60."""
DOCUMENTS = [Document("aturan", "Peraturan Akademik", RULES), Document("kursi", "Daya Tampung 2027", SEATS)]


@pytest.fixture(scope="module")
def build(models, tmp_path_factory):
    embeddings = EmbeddingCache(models.encoder, tmp_path_factory.mktemp("embeddings"))
    return lambda documents: ArticleIndex.build(
        documents, analyser=Analyser(), embeddings=embeddings, reranker=models.reranker
    )


@pytest.fixture(scope="module")
def index(build):
    return build(DOCUMENTS)


def sent(index, question):
    excerpt = index.answer(question)
    return excerpt if excerpt and excerpt.confidence >= RELEVANT else None


def stressed(excerpt):
    return [excerpt.text[start:end] for start, end in excerpt.stressed]


def test_the_clause_for_the_degree_asked_about_is_quoted_alone_and_cited(index):
    excerpt = sent(index, "batas masa studi s1 berapa semester?")
    assert excerpt.text == "(1) Masa studi Program Sarjana paling lama 14 (empat belas) semester."
    assert (excerpt.clause, excerpt.page, excerpt.heading) == ("Pasal 2 ayat (1)", 1, "Masa Studi")
    assert stressed(excerpt) == ["Program Sarjana", "14 (empat belas) semester"]


def test_a_question_that_names_no_degree_is_asked_which(index):
    offers = to_offer(index.likeliest("Berapa lama masa studi?"))
    assert offers[0].confidence < RELEVANT and all(offer.has_twin for offer in offers)
    assert sorted(offer.label[:15] for offer in offers) == [f"S{number} · Masa studi" for number in (1, 2, 3)]


@pytest.mark.parametrize(
    ("question", "never"),
    [("masa studi d3 berapa semester", "Masa studi"), ("daya tampung akuntansi s2", "Akuntansi"),
     ("daya tampung kedokteran", "Daya Tampung"), ("daya tampung akuntansi 2025", "Akuntansi")],
)  # fmt: skip
def test_a_section_of_another_scope_is_neither_sent_nor_offered(index, question, never):
    assert not any(never in excerpt.text for excerpt in index.likeliest(question))


@pytest.mark.parametrize(
    ("question", "seats"), [("daya tampung Akuntansi S1 berapa?", 140), ("kuota manajemen", 150), ("kuota dkv", 60)]
)
def test_a_table_gives_the_row_that_is_named_and_no_other(index, question, seats):
    excerpt = sent(index, question)
    assert excerpt.text.endswith(f"{seats}.") and "\n" not in excerpt.text and not excerpt.is_cut


def test_a_students_word_finds_the_official_one(index):
    assert "paling lama 2 (dua) semester" in sent(index, "cuti max brp semester").text


def test_a_regulations_own_abbreviation_is_understood(index):
    assert "paling sedikit 40" in sent(index, "lulus butuh minimal berapa pokma?").text


@pytest.mark.parametrize("question", ["berapa biaya cuti?", "passing grade manajemen s1 berapa?"])
def test_a_section_without_the_amount_asked_for_is_not_sent(index, question):
    assert sent(index, question) is None


def test_an_id_gives_the_same_text_until_that_text_changes(index, build):
    excerpt = sent(index, "permohonan cuti dilampiri apa saja?")
    assert is_section_id(excerpt.section_id) and len(excerpt.section_id) <= 48
    assert "(2) Permohonan dilampiri:\na. persetujuan wali akademik; dan\nb. bukti bebas pustaka." in excerpt.text
    rebuilt = build([DOCUMENTS[1], Document("aturan", "Aturan", RULES.replace("Rektor adalah", "Dekan adalah"))])
    assert rebuilt.excerpt(excerpt.section_id).text == excerpt.text
    assert build([Document("aturan", "Aturan", RULES.replace("pustaka", "lab"))]).excerpt(excerpt.section_id) is None
    assert index.excerpt("biaya") is None


def test_the_whole_section_holds_every_clause_and_offers_nothing_more(index):
    whole = index.excerpt(sent(index, "masa studi s2 berapa lama").whole_id)
    assert (len(whole.text.splitlines()), whole.whole_id) == (3, None)


def test_a_mark_finds_the_row_whose_range_holds_it(index):
    assert any("70 - 79" in words for words in stressed(sent(index, "nilai 74 dapat huruf apa")))


def test_a_list_for_several_degrees_stresses_no_one_figure(index):
    assert stressed(sent(index, "magang berapa bulan")) == ["Program Diploma Tiga", "Program Sarjana"]
