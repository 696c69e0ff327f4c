from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from nlu.models import embedding_cache, shards
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models

TEXTS = ["biaya kuliah", "jadwal ujian", "berapa"]


class Watched:
    """A real encoder that notes what it is asked to encode."""

    def __init__(self, encoder):
        self.real, self.name, self.dimension, self.seen = encoder, encoder.name, encoder.dimension, []

    def encode_query(self, text):
        self.seen.append(text)
        return self.real.encode_query(text)

    def encode_passage(self, text):
        self.seen.append(text)
        return self.real.encode_passage(text)


@pytest.fixture
def encoder(tiny_model, tmp_path):
    return Watched(load_models(encoder=str(tiny_model()), cache_dir=tmp_path, query_prefix="tanya ").encoder)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "embeddings"


def test_rows_are_the_encoders_own_in_order(encoder, folder):
    texts = [*TEXTS, TEXTS[0]]
    for _ in range(2):
        cache = EmbeddingCache(encoder, folder)
        assert np.array_equal(cache.queries(texts), [encoder.real.encode_query(text) for text in texts])
        assert np.array_equal(cache.passages(texts), [encoder.real.encode_passage(text) for text in texts])
    assert sorted(encoder.seen) == sorted(TEXTS * 2)


def test_no_texts_give_an_empty_matrix(encoder, folder):
    assert EmbeddingCache(encoder, folder).passages([]).shape == (0, encoder.dimension)


@pytest.mark.parametrize("on_disk", [True, False])
def test_an_edit_embeds_only_what_changed(encoder, folder, on_disk):
    cache = EmbeddingCache(encoder, folder if on_disk else None)
    cache.passages(TEXTS)
    encoder.seen.clear()
    cache.passages([*TEXTS[1:], "kuliah"])
    assert encoder.seen == ["kuliah"]


def test_another_model_shares_no_vectors(encoder, folder):
    EmbeddingCache(encoder, folder).queries(TEXTS)
    encoder.name += " retrained"
    EmbeddingCache(encoder, folder).queries(TEXTS)
    assert len(encoder.seen) == 2 * len(TEXTS)


def test_damage_anywhere_in_a_file_never_changes_a_vector(encoder, folder):
    cache = EmbeddingCache(encoder, folder)
    right = cache.queries(TEXTS)
    (shard,) = folder.iterdir()
    whole = shard.read_bytes()
    for place in range(0, len(whole), 23):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]):
            for file in folder.iterdir():
                file.unlink()
            shard.write_bytes(damaged)
            assert np.array_equal(cache.queries(TEXTS), right)


def test_a_folder_that_cannot_be_written_only_costs_time(encoder, folder, caplog):
    folder.write_text("a file in the folder's place")
    assert EmbeddingCache(encoder, folder).queries(TEXTS).shape == (3, encoder.dimension)
    assert "Could not save to the cache" in caplog.text


def test_endless_edits_fill_a_bounded_space_and_keep_what_is_in_use(encoder, folder, monkeypatch):
    monkeypatch.setattr(embedding_cache, "MERGE_AFTER", 3)
    monkeypatch.setattr(shards, "MOST_SMALL_SHARDS", 12)
    cache = EmbeddingCache(encoder, folder)
    for edit in range(40):
        cache.queries([*(f"kept {number}" for number in range(edit)), f"draft {edit}"])
    assert len(list(folder.iterdir())) <= 12
    assert len(encoder.seen) == len(set(encoder.seen))


def test_the_size_limit_deletes_old_shards(encoder, folder, monkeypatch):
    monkeypatch.setattr(shards, "MOST_BYTES", 5000)
    for edit in range(20):
        EmbeddingCache(encoder, folder).queries([f"draft {edit}"])
    assert 0 < sum(file.stat().st_size for file in folder.iterdir()) <= 5000


def test_writers_at_once_all_get_right_vectors(encoder, folder):
    jobs = [[" ".join(["biaya"] * (start + count)) for count in range(8)] for start in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda texts: EmbeddingCache(encoder, folder).queries(texts), jobs))
    assert np.array_equal(results, [[encoder.real.encode_query(text) for text in texts] for texts in jobs])


def test_only_a_long_job_shows_progress_and_on_standard_error(encoder, folder, capsys, monkeypatch):
    EmbeddingCache(encoder, folder).queries(TEXTS)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(embedding_cache, "SECONDS_BEFORE_PROGRESS", 0)
    EmbeddingCache(encoder, folder).passages(TEXTS)
    out, err = capsys.readouterr()
    assert out == "" and "3/3" in err
