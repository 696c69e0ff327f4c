import json

import numpy as np
import pytest

from nlu.matching.match import Topic
from nlu.matching.matcher import HybridMatcher
from nlu.models.defaults import DEFAULT_ENCODER
from nlu.models.judge import GRAPH_FILE, PARTS, TOKEN_LIMIT
from nlu.models.provenance import default_models
from nlu.models.sources import fetch
from nlu.text.analyser import Analyser

PAIRS = [
    ("kapan wisuda", "wisuda diadakan bulan april"),
    ("berapa biaya wisuda", ""),
    ("di mana kantin", "di gedung b"),
]


def test_the_judge_fits_the_package_and_names_the_encoder_whose_words_it_uses(models):
    assert GRAPH_FILE.stat().st_size < 15_000_000
    assert json.loads(models.judge.network().note("models")) == default_models("encoder")


def test_what_is_asked_counts_as_well_as_the_subject(models):
    when, cost, canteen = models.judge.compare(models.judge.read("wisuda tanggal berapa"), PAIRS)[:, 0]
    assert when > 0 > max(cost, canteen)


@pytest.mark.parametrize("text", ["wisuda", "", "\U0001f600", "kata " * 10_000], ids=range(4))
def test_any_text_gets_the_verdicts_that_it_would_get_pair_by_pair(models, text):
    question = models.judge.read(text)
    together = models.judge.compare(question, PAIRS)
    assert together.shape == (3, 1 + len(PARTS)) and np.isfinite(together).all()
    assert together == pytest.approx(np.vstack([models.judge.compare(question, [pair]) for pair in PAIRS]), abs=1e-4)


@pytest.mark.parametrize("text", ["berapa ukt s1 2,5 juta", "pendaftarannya  dibuka\nkapan ", "", "heregistrasi " * 60])
def test_a_text_read_word_by_word_has_the_tokens_that_training_gives_it(models, text):
    network = models.judge.network()
    ids = np.array(network.tokenizer.tokens(text, limit=TOKEN_LIMIT).ids)
    whole, *_ = network.session.run(
        None, {"words": network.words[ids].astype(np.float32), "types": 0 * ids, "ids": ids}
    )
    assert models.judge.read(text).whole == pytest.approx(whole[0])


def test_only_the_default_encoder_or_a_copy_of_it_has_a_judge(models):
    assert models.backend.judge(str(fetch(DEFAULT_ENCODER)))
    assert models.backend.judge("intfloat/e5-small-v2") is None


def test_a_matcher_with_no_judge_still_answers_and_still_declines(runtime):
    topics = [Topic(str(place), (question,), answer) for place, (question, answer) in enumerate(PAIRS)]
    matcher = HybridMatcher.build(topics, analyser=Analyser(), embeddings=runtime.embeddings, judge=None)
    assert [offer.id for offer in matcher.match("wisudanya kapan ya").offers][:1] == ["0"]
    assert not matcher.match("resep rendang").offers
