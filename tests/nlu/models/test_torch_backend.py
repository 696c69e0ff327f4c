"""Holds the int8 graphs to the results of sentence-transformers."""

from importlib.util import find_spec

import numpy as np
import pytest

from nlu.models.loading import load_models

pytestmark = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the torch extra")

QUESTIONS = ["Berapa biaya kuliah per semester?", "apa gejala covid", "When does the library open?"]
TEXTS = [
    "Biaya kuliah adalah Rp4.500.000 per semester.",
    "Gejala COVID-19 yang umum adalah demam, batuk, dan rasa lelah.",
    "Perpustakaan buka pukul 08.00 sampai 16.00 \U0001f4da",
    "Mahasiswa mengisi KRS di portal, lalu meminta persetujuan dosen wali. " * 12,
]


def assert_alike(onnx, torch, questions, texts, *, logit_gap):
    for text in [*questions, *texts]:
        assert onnx.encoder.encode_query(text) @ torch.encoder.encode_query(text) > 0.97
    ours, theirs = (
        np.array([[models.reranker.logit(question, text) for text in texts] for question in questions])
        for models in (onnx, torch)
    )
    assert np.abs(ours - theirs).max() < logit_gap
    assert np.abs(ours - theirs).mean() < logit_gap / 3
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.99
    assert np.allclose(onnx.encoder.word_vector("biaya"), torch.encoder.word_vector("biaya"), atol=1e-2)
    assert onnx.encoder.dimension == torch.encoder.dimension
    assert onnx.encoder.name != torch.encoder.name


def test_the_default_models_agree_on_both_backends(models, tmp_path):
    assert_alike(models, load_models(cache_dir=tmp_path, backend="torch"), QUESTIONS, TEXTS, logit_gap=2)


@pytest.mark.parametrize("pooling", ["mean_tokens", "cls_token"])
def test_local_bert_models_agree_on_both_backends(tiny_model, tmp_path, pooling):
    folders = {"encoder": str(tiny_model(pooling=pooling)), "reranker": str(tiny_model("reranker"))}
    onnx, torch = (
        load_models(**folders, cache_dir=tmp_path, backend=backend, query_prefix="tanya ")
        for backend in ("onnx", "torch")
    )
    texts = ["biaya kuliah", "jadwal ujian kuliah", "ujian biaya " * 30]
    assert_alike(onnx, torch, ["berapa biaya", "jadwal"], texts, logit_gap=0.1)
