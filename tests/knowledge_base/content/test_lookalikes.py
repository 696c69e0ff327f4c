from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from knowledge_base.content import lookalikes as module
from knowledge_base.content.lookalikes import lookalikes

TEXTS = st.lists(st.lists(st.sampled_from(["biaya", "kuliah", "baru"]), max_size=20).map(" ".join), max_size=25)


@given(TEXTS)
def test_shares_are_those_of_comparing_each_two_texts(texts):
    runs = [set(zip(words, words[1:], words[2:], strict=False)) for words in map(str.split, texts)]
    rare = {run for own in runs for run in own if sum(run in other for other in runs) <= 20}
    expected = {}
    for (first, one), (second, other) in combinations(enumerate(runs), 2):
        count = len(one & other & rare)
        if count >= max(min(5, len(one), len(other)), 1) and (share := 2 * count / (len(one) + len(other))) >= 0.25:
            expected[first, second] = share
    assert lookalikes(texts, least=0.25) == expected


def test_a_letterhead_makes_no_two_documents_alike():
    assert len(lookalikes(["kementerian pendidikan tinggi"] * 20, least=0.25)) == 190
    assert lookalikes(["kementerian pendidikan tinggi"] * 21, least=0.25) == {}


def test_after_an_edit_only_the_changed_text_is_read(monkeypatch):
    lookalikes(["tarif kuliah tahun 2026", "jadwal wisuda"], least=0.25)
    read, runs_of = [], module._runs
    monkeypatch.setattr(module, "_runs", lambda text: read.append(text) or runs_of(text))
    assert lookalikes(["tarif kuliah tahun 2026", "Tarif kuliah tahun 2027"], least=0.25) == {(0, 1): 1}
    assert read == ["Tarif kuliah tahun 2027"]
