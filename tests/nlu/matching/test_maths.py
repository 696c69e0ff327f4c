import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import cosine_similarity

from nlu.matching import neighbours
from nlu.matching.confidence import fitted, with_doubts
from nlu.matching.features import TfIdf, concepts
from nlu.matching.index import EntryIndex
from nlu.matching.judging import judged
from nlu.matching.match import SURE, Doubt, Topic
from nlu.matching.reading import Reader
from nlu.matching.shortlist import Comparison, leads
from nlu.text.analyser import Analyser

WORDS = "biaya wisuda kapan asrama syarat daftar krs beasiswa cuti surat ijazah berapa".split()


@pytest.fixture(params=range(3))
def index(request, runtime):
    chance = random.Random(request.param)
    texts = [[" ".join(chance.sample(WORDS, 3)) for _ in range(chance.randint(2, 5))] for _ in range(9)]
    topics = [Topic(str(number), tuple(own[1:]), own[0]) for number, own in enumerate(texts)]
    return EntryIndex.build(topics, Analyser(), runtime.embeddings)


def test_idf_counts_entries_and_unseen_words_lower_the_cosine():
    read = Reader.for_base([], [], Analyser()).question
    tfidf, matrix = TfIdf.fit(
        concepts, [read("wisuda asrama"), read("wisuda toga"), read("asrama")], np.array([0, 0, 1])
    )
    once, twice, never = (np.log(3 / (1 + entries)) + 1 for entries in (1, 2, 0))
    rows = [[once, twice, 0, 0], [once, 0, once, 0], [0, twice, 0, 0]]
    expected = cosine_similarity([[once, 0, 0, never]], rows)[0]
    assert matrix @ tfidf.vector(read("wisuda ijazah")) == pytest.approx(expected)


def test_neighbours_weights_are_kernel_ridge_regression(index, models):
    question = index.reader.question("berapa biaya asrama putri")
    wording = index.neighbours.wording_cosines(question)
    _, cosines = index.neighbours.cosines(wording, models.encoder.encode_query(question.sentence))
    rows, weights, _ = index.neighbours.explain(cosines)
    targets = np.eye(9)[index.owners]
    pairs = index.neighbours.pairs
    reference = KernelRidge(alpha=neighbours.RIDGE, kernel="precomputed").fit((pairs + pairs**2) / 2, targets)
    assert weights @ targets[rows] == pytest.approx(reference.predict([(cosines + cosines**2) / 2])[0], abs=1e-4)


def test_large_base_works_out_the_same_pairs_on_demand(index):
    rows = np.array([5, 0, 7])
    assert replace(index.neighbours, pairs=None).between(rows) == pytest.approx(
        index.neighbours.between(rows), abs=1e-5
    )


def test_confidence_was_fitted_on_todays_signals_and_gives_probabilities(index, models):
    question = index.reader.question("syarat cuti")
    compared = Comparison.of(index, question)
    by_words, by_meaning = compared.by_words(), compared.by_meaning(models.encoder.encode_query(question.sentence))
    assert (by_words.names, by_meaning.names) == (fitted().words.names, fitted().meaning.names)
    with_judge = judged(models.judge, index, question, by_meaning)
    assert with_judge.names == fitted().judged.names
    assert 0 < fitted().weigh(by_words, lambda: by_meaning, lambda _: with_judge)[1].sum() < 1
    assert compared.categories.sum() == pytest.approx(1)
    assert all(name.startswith("~") for name in index.categories)


def test_lead_is_over_the_best_of_the_others():
    assert leads(np.array([[1.0, 4, 2], [3, 3, 0]])).tolist() == [[-3, 2, -2], [0, 0, -3]]


@pytest.mark.parametrize("doubt", Doubt)
def test_entry_under_any_doubt_is_never_sure(doubt):
    assert with_doubts(np.array([1.0, 0.0]), [doubt, None]).max() < SURE
