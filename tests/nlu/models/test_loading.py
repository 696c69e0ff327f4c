import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from nlu.errors import ModelError
from nlu.models.defaults import DEFAULT_ENCODER, REVISIONS
from nlu.models.loading import load_models


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def encoder(folder, cache, **options):
    return load_models(encoder=str(folder), cache_dir=cache, **options).encoder


def refusal(folder, cache):
    with pytest.raises(ModelError) as caught:
        encoder(folder, cache).encode_query("biaya")
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_nothing_is_loaded_before_its_first_use(tiny_model, tmp_path, cache):
    models = load_models(encoder=str(tiny_model()), reranker=str(tmp_path / "absent"), cache_dir=cache)
    assert not cache.exists()
    assert models.encoder.encode_query("biaya kuliah").shape == (32,)
    with pytest.raises(ModelError, match="does not exist"):
        models.warm_up()


def test_prefixes_are_read_by_the_model_and_change_its_name(tiny_model, cache):
    folder = tiny_model()
    plain, prefixed = encoder(folder, cache), encoder(folder, cache, query_prefix="tanya ")
    assert np.array_equal(prefixed.encode_query("biaya"), plain.encode_query("tanya biaya"))
    assert np.array_equal(prefixed.encode_passage("biaya"), plain.encode_passage("biaya"))
    assert prefixed.name != plain.name == encoder(folder, cache).name


def test_new_weights_in_the_same_folder_are_a_new_model(tiny_model, cache):
    old = encoder(tiny_model(), cache)
    name, vector = old.name, old.encode_query("biaya")
    folder = tiny_model(seed=1)
    os.utime(folder / "model.safetensors", (1, 1))
    new = encoder(folder, cache)
    assert new.name != name
    assert not np.allclose(new.encode_query("biaya"), vector)


@pytest.mark.parametrize("file", ["graph.onnx", "words.npy", "tokenizer.json", "manifest.json"])
def test_a_build_that_was_cut_short_is_made_again(tiny_model, cache, file):
    folder = tiny_model()
    vector = encoder(folder, cache).encode_query("biaya")
    (path,) = cache.rglob(file)
    path.write_bytes(path.read_bytes()[:20])
    assert np.array_equal(encoder(folder, cache).encode_query("biaya"), vector)


@pytest.mark.parametrize("file", ["graph.onnx", "words.npy", "tokenizer.json"])
def test_a_build_with_one_wrong_bit_is_made_again(tiny_model, cache, file):
    folder = tiny_model()
    encoder(folder, cache).encode_query("biaya")
    (path,) = cache.rglob(file)
    damaged = bytearray(sound := path.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    path.write_bytes(damaged)
    encoder(folder, cache).encode_query("biaya")
    assert path.read_bytes() == sound


def test_a_default_model_is_fetched_at_its_pinned_revision_and_again_when_the_pin_moves(tiny_model, cache, monkeypatch):
    folder, asked, pinned = tiny_model(), [], REVISIONS[DEFAULT_ENCODER]
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda _, revision, **__: asked.append(revision) or folder)
    for revision in (pinned, pinned, "later"):
        monkeypatch.setitem(REVISIONS, DEFAULT_ENCODER, revision)
        load_models(cache_dir=cache).encoder.encode_query("biaya")
    assert asked == [pinned, "later"]


def test_telemetry_is_switched_off_before_onnx_runtime_can_be_imported():
    """This child never imports ONNX Runtime, so that even a failure reports nothing to anyone."""
    script = """if True:
        import os, sys
        sys.modules["onnxruntime"] = None
        import nlu.models.loading
        print(os.environ["ORT_DISABLE_TELEMETRY"])
    """
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1\n"


def test_running_a_model_makes_no_device_id_or_event_queue(tiny_model, cache, tmp_path):
    """Telemetry would put `deviceid` and `onnxruntime.db` in Microsoft/DeveloperTools under the user's cache folder."""
    script = """if True:
        import pathlib, sys
        from nlu.models.loading import load_models
        load_models(encoder=sys.argv[1], cache_dir=pathlib.Path(sys.argv[2])).encoder.encode_query("biaya")
        print("onnxruntime" in sys.modules)
    """
    (home := tmp_path / "home").mkdir()
    environment = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TMPDIR"), str(home))
    environment |= {name: os.environ[name] for name in ("ORT_DISABLE_TELEMETRY", "PYTHONPATH") if name in os.environ}
    command = [sys.executable, "-c", script, tiny_model(), cache]
    assert subprocess.check_output(command, env=environment, text=True) == "True\n"
    assert list(home.rglob("*")) == []


def test_loaders_that_start_together_share_one_build(tiny_model, cache):
    folder = tiny_model()
    with ThreadPoolExecutor(4) as pool:
        vectors = list(pool.map(lambda _: encoder(folder, cache).encode_query("biaya").tobytes(), range(4)))
    assert len(set(vectors)) == len(list(cache.rglob("graph.onnx"))) == 1


@pytest.mark.parametrize("change", [{"model_type": "t5"}, {"hidden_act": "relu"}, {"pooling": "max_tokens"}])
def test_a_model_of_another_shape_is_pointed_to_the_torch_extra(tiny_model, cache, change):
    assert "torch extra" in refusal(tiny_model(**change), cache)
    assert not list(cache.rglob("manifest.json"))


@pytest.mark.parametrize("file", ["model.safetensors", "config.json", "tokenizer.json"])
def test_damaged_model_files_are_named_as_such(tiny_model, cache, file):
    folder = tiny_model()
    (folder / file).write_text("<html>")
    assert "damaged" in refusal(folder, cache)


def test_a_cache_that_cannot_be_written_is_named(tiny_model, cache):
    cache.write_text("a file in the folder's place")
    assert "writable" in refusal(tiny_model(), cache)


def test_the_torch_backend_without_its_extra_says_what_to_install(tiny_model, cache, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ModelError, match="torch extra"):
        encoder(tiny_model(), cache, backend="torch").encode_query("biaya")


class RefusingHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(403)

    def log_message(self, *_):
        pass


def test_a_failed_download_says_what_to_do(tmp_path):
    script = """if True:
        import pathlib
        from nlu.errors import ModelError
        from nlu.models.loading import load_models
        try:
            load_models(cache_dir=pathlib.Path("cache")).warm_up()
        except ModelError as error:
            print(error)
    """
    with HTTPServer(("127.0.0.1", 0), RefusingHub) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        environment = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "hub")}
        try:
            command = [sys.executable, "-c", script]
            done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        finally:
            hub.shutdown()
    (line,) = done.stdout.splitlines()
    assert line.startswith("Could not download the model") and "name their folder" in line
    assert "Traceback" not in done.stderr
