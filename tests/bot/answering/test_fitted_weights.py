from bot.answering.fitted_weights import fitted_weights, other_models
from bot.settings import Settings
from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER, REVISIONS
from nlu.models.sources import fetch


def test_all_weights_were_fitted_with_the_default_models():
    assert all(fitted_weights().values())
    assert other_models(Settings()) == []


def test_another_encoder_is_named_beside_the_one_that_was_fitted():
    (notice,) = other_models(Settings(encoder="intfloat/e5-small-v2"))
    assert "intfloat/e5-small-v2" in notice and f"{DEFAULT_ENCODER}@{REVISIONS[DEFAULT_ENCODER]}" in notice
    assert "entries" in notice and "articles" in notice and "LOKET_ENCODER" in notice


def test_another_revision_is_another_model(monkeypatch):
    monkeypatch.setitem(REVISIONS, DEFAULT_RERANKER, "0" * 40)
    (notice,) = other_models(Settings())
    assert "LOKET_RERANKER" in notice


def test_a_folder_counts_as_the_model_whose_weights_it_holds(tmp_path):
    assert other_models(Settings(encoder=str(fetch(DEFAULT_ENCODER)), reranker=str(fetch(DEFAULT_RERANKER)))) == []
    (tmp_path / "model.safetensors").write_bytes(b"other weights")
    assert len(other_models(Settings(encoder=str(tmp_path)))) == 1
