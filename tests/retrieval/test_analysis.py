import random
import zlib
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.models import shards
from nlu.models.embedding_cache import EmbeddingCache
from nlu.text.analyser import Analyser
from nlu.text.phrases import Phrases, rewrite, without_nya
from retrieval.analysis import articles, cache
from retrieval.analysis.string_lists import StringLists
from retrieval.recipe import Method
from retrieval.search import ArticleIndex
from retrieval.structure.sections import Document, split_sections

WORDS = st.sampled_from(["uang", "kuliah", "kuliahnya", "tunggal", "dan", "nya"])
LISTS = st.lists(st.lists(WORDS, max_size=8), max_size=5)
PHRASES = st.dictionaries(st.lists(WORDS, min_size=1, max_size=3).map(tuple), st.lists(WORDS, max_size=2).map(tuple))

# What one article defines changes how the others are read.
LINES = [
    "# Cuti Akademik",
    "## Program Magister",
    "Pasal 3",
    "(1) Kuliah Antar Semester, yang selanjutnya disingkat KAS, adalah kuliah pada masa libur.",
    "(2) Peserta KAS membayar uang kuliah tunggal di Politeknik Negeri Jaya (Polinja).",
    "Kerja Praktik (KP) ditempuh setelah 100 SKS.",
    "Kuliah Pengganti (KP) diadakan pada hari Sabtu.",
    "Laporan KP diserahkan kepada dosen wali Desain Komunikasi Visual di Polinja.",
    "Syaratnya adalah:",
    "- kartu mahasiswa",
    "Prodi: Akuntansi; UKT: Rp4.000.000",
    "\fMahasiswa yang putus studi tidak mendapat “ijazah” \U0001f393.",
    "",
]
SYNONYMS = [[], [("dosen pembimbing", "dosen wali")], [("spp", "uang kuliah"), ("pelajar", "mahasiswa")]]


class Seeded:
    """An encoder whose vectors follow from the text alone, so that many indexes can be built quickly."""

    name, dimension = "seeded", 8

    def encode_passage(self, text):
        return np.random.default_rng(zlib.crc32(text.encode())).standard_normal(self.dimension, np.float32)

    encode_query = encode_passage


def build(documents, folder, synonyms=()):
    embeddings = EmbeddingCache(Seeded(), folder)
    return ArticleIndex.build(
        documents, analyser=Analyser.from_synonyms(synonyms), embeddings=embeddings, reranker=None
    )


def everything_in(index):
    if not index.stages:
        return None
    corpus = index.stages.corpus
    questions = ["laporan kp dkv", "biaya kas polinja", "syarat cuty s2", "dosen wali mahasiswa DO"]
    return (
        [(one.row, one.document, one.section, one.part, one.terms, one.fingerprint) for one in corpus.passages],
        [list(one.items()) for one in (corpus.stems, corpus.spellings, corpus.initials, corpus.usual_names)],
        [index.stages.reader.read(question) for question in questions],
        [index.search(question, method=method) for question in questions for method in (Method.HYBRID, Method.GRAPH)],
    )


def lists_of(lists):
    return [lists[row] for row in range(len(lists))]


@pytest.fixture
def analysed(monkeypatch):
    """The ids of the articles that have been analysed."""
    ids = []
    monkeypatch.setattr(articles, "split_sections", lambda one: ids.append(one.id) or split_sections(one))
    return ids


@given(LISTS, PHRASES)
def test_phrases_are_found_and_rewritten_as_in_each_list_alone(lists, meanings):
    phrases, held = Phrases(meanings), StringLists.of(lists)
    assert list(held.find(phrases)) == [
        (offset + start, offset + end, meaning)
        for words, offset in zip(lists, held.bounds, strict=False)
        for start, end, meaning in phrases.find(without_nya(words))
    ]
    assert lists_of(held.rewritten(phrases)) == [list(rewrite(tuple(words), phrases)) for words in lists]


@given(st.lists(LISTS, min_size=1, max_size=3), st.randoms())
def test_gathered_lists_keep_no_trace_of_their_sources(sources, chance):
    every = [one for source in sources for one in source]
    rows = chance.choices(range(len(every)), k=len(every))
    gathered = StringLists.gathered(list(map(StringLists.of, sources)), np.array(rows, np.int64))
    assert lists_of(gathered) == [every[row] for row in rows]
    assert list(gathered.counts().items()) == list(Counter(word for row in rows for word in every[row]).items())


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_the_index_equals_one_built_from_nothing(seed, tmp_path, analysed, monkeypatch):
    monkeypatch.setattr(cache, "MERGE_AFTER", 3)
    chance, base, seen = random.Random(seed), {}, set()
    for step in range(12):
        for id in chance.sample("abcdefgh", chance.randint(1, 2)):
            text = "\n".join(chance.choices(LINES, k=chance.randint(0, 8)))
            base[id] = Document(id, chance.choice(["", "Pedoman", "Tarif 2027"]), text)
        if chance.random() < 0.3:
            del base[chance.choice(sorted(base))]
        documents, synonyms = chance.sample(list(base.values()), len(base)), chance.choice(SYNONYMS)
        analysed.clear()
        edited = build(documents, tmp_path / "kept", synonyms)
        assert analysed == [one.id for one in documents if one not in seen]
        seen.update(documents)
        assert everything_in(edited) == everything_in(build(documents, tmp_path / str(step), synonyms))
        passages = edited.stages.corpus.passages if edited.stages else []
        assert [passage.section for passage in passages] == [
            section for one in documents for section in split_sections(one)
        ]


def test_endless_edits_fill_a_bounded_space_and_keep_what_is_in_use(tmp_path, analysed, monkeypatch):
    monkeypatch.setattr(cache, "MERGE_AFTER", 3)
    monkeypatch.setattr(shards, "MOST_SMALL_SHARDS", 8)
    documents = [Document(str(number), "Pedoman", LINES[5]) for number in range(20)]
    for count in range(len(documents)):
        cache.analysis_of(documents[: count + 1], tmp_path)
    assert len(list(tmp_path.iterdir())) <= 8
    assert len(analysed) == len(documents)


def test_a_damaged_file_or_other_code_only_has_the_articles_analysed_again(tmp_path, analysed, monkeypatch):
    documents = [Document("a", "Pedoman", "\n".join(LINES))]
    right = everything_in(build(documents, tmp_path))
    (file,) = (tmp_path / "articles").iterdir()
    file.write_bytes(file.read_bytes().replace(b"Sabtu", b"Senin"))
    assert everything_in(build(documents, tmp_path)) == right
    monkeypatch.setattr(cache, "_code_version", lambda: "a later release")
    assert everything_in(build(documents, tmp_path)) == right
    assert analysed == ["a"] * 3
