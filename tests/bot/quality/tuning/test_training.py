import zlib
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import islice

import numpy as np
import pytest

from bot.answering.building import Builder
from bot.answering.recipes import Part, Recipes
from bot.answering.signatures import signature_of
from bot.answering.tuned_encoders import unpack
from bot.quality.tuning.examples import article_examples, entry_examples
from bot.quality.tuning.question_sets import KnownQuestion
from bot.quality.tuning.training import Trainer
from knowledge_base.content.snapshot import take_snapshot
from nlu.models.defaults import DEFAULT_ENCODER
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.protocols import Encoder


def test_a_phrasing_is_drawn_to_its_entry_and_from_others_that_share_its_words(builder, sample, models):
    examples = list(entry_examples(builder.cascade(sample), [], models.backend))
    assert len(examples) > 200
    for example in examples:
        (owner,) = {text.owner for text in example.positives}
        assert owner not in {text.owner for text in example.negatives}
        assert example.question not in {text.text for text in example.positives}
    fees = next(example for example in examples if example.question.startswith("berapa biaya"))
    assert any("biaya" in text.text for text in fees.negatives)


def test_a_judged_query_is_drawn_to_the_passage_that_matches_it(builder, sample, models):
    questions = [
        KnownQuestion("gejala covid yang umum", frozenset(["contoh-covid-gejala"])),
        KnownQuestion("x", frozenset()),
    ]
    (example,) = article_examples(builder.cascade(sample), questions, models.backend)
    assert "demam, batuk" in example.positives[0].text
    assert len(example.negatives) == 10 and "contoh-covid-gejala" not in {text.owner for text in example.negatives}


class Noise(Encoder):
    name, dimension = "noise", 4

    def encode_query(self, text):
        vector = np.random.default_rng(zlib.crc32(text.encode())).normal(size=4).astype(np.float32)
        return vector / np.linalg.norm(vector)

    encode_passage = word_vector = encode_query


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the torch extra")
def test_an_encoder_that_beats_the_live_one_is_served_through_onnx(base, runtime, known, live, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.quality.tuning.training.entry_examples", lambda *given: islice(entry_examples(*given), 2))
    poor = replace(
        runtime,
        models=replace(runtime.models, encoder=Noise(), judge=None),
        embeddings=EmbeddingCache(Noise(), tmp_path),
    )
    comparison = Trainer(poor, DEFAULT_ENCODER).tune(base, Part.ENTRIES, known, seconds=600, author="test")
    assert comparison.objection is None
    assert [folder.name for folder in (tmp_path / "encoders").iterdir()] == [live().encoder]
    assert Recipes.from_preferences(take_snapshot(base).preferences).tuned_with == signature_of(Noise())
    replica = replace(
        poor, embeddings=EmbeddingCache(Noise(), tmp_path / "replica"), unpack_encoder=partial(unpack, base)
    )
    assert Builder(replica).cascade(take_snapshot(base)).matcher.encoder.name.startswith("onnx")
