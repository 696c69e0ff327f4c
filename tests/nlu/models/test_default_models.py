import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from nlu.models import onnx_backend
from nlu.models.defaults import DEFAULT_RERANKER

FEE = "Berapa biaya pendaftaran mahasiswa baru?"


def test_a_translation_is_nearer_than_another_question(models):
    fee, translated, other = map(
        models.encoder.encode_query, [FEE, "How much is the application fee?", "Kapan wisuda?"]
    )
    assert fee @ translated > fee @ other + 0.1


@pytest.mark.parametrize("text", [FEE, "", "\U0001f600", "kata " * 100_000, "a\x00b \ud83d"], ids=range(5))
def test_any_text_gives_a_unit_vector_and_a_score(models, text):
    vector = models.encoder.encode_passage(text)
    assert (vector.shape, vector.dtype) == ((models.encoder.dimension,), np.float32)
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-5)
    assert 0 <= models.reranker.score(text, text) <= 1


def test_the_reranker_prefers_the_text_that_answers(models):
    assert models.reranker.score(FEE, "Biaya pendaftaran mahasiswa baru adalah Rp300.000.") > 0.9
    assert models.reranker.score(FEE, "Perpustakaan buka dari pukul delapan.") < 0.1


def test_the_kernel_chosen_for_this_processor_gives_the_exact_one_s_results(models, monkeypatch):
    chosen = models.reranker.logit(FEE, "Biayanya Rp300.000.")
    monkeypatch.setattr(onnx_backend, "_has_vnni", lambda: False)
    assert models.backend.reranker(DEFAULT_RERANKER).logit(FEE, "Biayanya Rp300.000.") == chosen


def test_threads_get_the_results_that_one_caller_gets(models):
    def both(text):
        return models.encoder.encode_query(text).tolist(), models.reranker.logit(FEE, text)

    texts = [f"Biaya semester {number} " * (number + 1) for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(both, texts)) == list(map(both, texts))


def test_a_warm_start_is_silent_and_needs_no_network_or_build_tools(models):
    models.warm_up()
    script = """if True:
        import sys
        from platformdirs import user_cache_path
        from nlu.models.loading import load_models
        from nlu.models.tokenizer import _loaded
        models = load_models(cache_dir=user_cache_path("loket"))
        models.warm_up()
        print(sorted({"huggingface_hub", "onnx", "torch"} & set(sys.modules)), len(_loaded), "tokenizer")
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("[] 1 tokenizer\n", "")
