from dataclasses import replace

import pytest

from bot.quality.review import clustering
from bot.quality.review.clustering import Clusterer
from bot.tickets.wordings import bare_wording


@pytest.mark.parametrize(
    ("message", "wording"),
    [
        ("Halo kak, NIM saya [nomor], kapan wisuda? makasih", "kapan wisuda?"),
        ("perkenalkan nama saya Budi Santoso NIM [nomor], izin bertanya kapan krs dibuka?", "kapan krs dibuka?"),
        ("kapan ktm jadi? no hp 081234567890", "kapan ktm jadi?"),
        ("UKT 2027 Rp5.000.000 bisa dicicil?", "UKT 2027 Rp5.000.000 bisa dicicil?"),
        ("selamat pagi [email]", ""),
        ("Halo, saya [nama], kapan wisuda? Terima kasih, [nama]", "kapan wisuda?"),
        ("saya Budi dari prodi Teknik Sipil angkatan 2024 izin bertanya kapan wisuda", "kapan wisuda"),
        ("Nama: Rina Wati\nNIM: 10119001\nkapan wisuda?", "kapan wisuda?"),
        *(
            (f"Selamat pagi, {who}, mau tanya berapa biaya wisuda?", "berapa biaya wisuda?")
            for who in ["saya Andi", "saya rina wati NIM 10119001", "perkenalkan nama saya Fulan", "my name is John"]
        ),
    ],
)
def test_a_wording_has_no_courtesy_and_no_mask(message, wording):
    assert bare_wording(message) == wording
    assert bare_wording(wording) == wording


def test_questions_cluster_by_meaning_and_near_twins_stay_apart(models):
    texts = ["biaya kuliah s1 berapa", "brp ukt sarjana", "biaya kuliah s2 berapa", "kapan wisuda", "wisudanya kpn"]
    assert sorted(Clusterer(models).clusters(texts)) == [[0, 1], [2], [3, 4]]


def test_questions_that_share_no_word_cluster_and_another_subject_stays_out(models):
    texts = ["lupa sandi portal", "password siakad ga inget", "lupa bawa ktm", "resep rendang"]
    assert sorted(Clusterer(models).clusters(texts)) == [[0, 1], [2], [3]]


def test_questions_cluster_where_there_is_no_judge(models):
    texts = ["kapan wisuda", "wisudanya kpn", "parkir motor di mana", "?"]
    assert sorted(Clusterer(replace(models, judge=None)).clusters(texts)) == [[0, 1], [2], [3]]


def test_a_long_queue_is_read_behind_the_page_and_loses_nothing(models, monkeypatch):
    monkeypatch.setattr(clustering, "READ_AT_ONCE", 10)
    clusterer, texts = Clusterer(models), [f"kapan wisuda{'!' * n}" for n in range(12)]
    assert sorted(map(len, clusterer.clusters(texts))) == [1, 1, 10]
    clusterer.read_ahead(texts)
    assert (clusterer.unread(texts), len(clusterer.clusters(texts))) == ([], 1)
