"""Tuned settings travel with the database, and so does a fine-tuned encoder."""

import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from bot.answering.building import Builder
from bot.answering.recipes import Part, defaults_of, live_recipes
from bot.answering.signatures import are_alike, signature_of
from bot.quality.tuning.adoption import adopt
from bot.quality.tuning.monitor import AccuracyMonitor
from knowledge_base.content import encoder_files
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.content.tuning import claim_replay
from knowledge_base.records import Article, Entry
from nlu.matching.recipe import EntryRecipe
from retrieval.recipe import ArticleRecipe


class OtherEncoder:
    def encode_query(self, text):
        return np.random.default_rng(0).normal(size=384)


@pytest.fixture
def adopted(database, runtime):
    with editing(database, author="test", summary="isi") as edit:
        edit.put(ENTRIES, [Entry(id="wisuda", phrasings=("Kapan wisuda?",), answer="Mei.")])
        edit.put(
            ARTICLES, [Article(id=id, title="Sewa", text=f"Sewa {id} dibayar di loket.") for id in ("toga", "kos")]
        )

    def adopted(recipe, encoder=runtime.models.encoder):
        tuned_with = signature_of(encoder)
        adopt(database, recipe, instead_of=defaults_of(recipe), tuned_with=tuned_with, author="test")

    return adopted


def in_use(database, runtime):
    cascade = Builder(runtime).cascade(take_snapshot(database))
    return cascade.matcher.recipe, cascade.articles.stages.recipe


def test_a_fine_tuned_encoder_comes_with_a_backup_and_stays_only_while_it_may_be_needed(
    adopted, database, loket, data_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(encoder_files, "_PIECE_BYTES", 100)
    files = {"model.safetensors": bytes(range(256)) * 5, "1_Pooling/config.json": b"{}"}
    for name, content in files.items():
        (path := data_folder / "embeddings/encoders/mine" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    adopted(EntryRecipe(encoder="mine"))
    loket("backup", tmp_path / "backup.gz")
    restored = loket("restore", tmp_path / "backup.gz", LOKET_DATA=str(tmp_path / "new"), LOKET_DATABASE_URL="")
    assert (restored.exit_code, restored.stderr) == (0, "")
    assert {name: (tmp_path / "new/embeddings/encoders/mine" / name).read_bytes() for name in files} == files

    loket("tune", "--reset")
    with database.read() as transaction:
        assert encoder_files.stored_encoders(transaction) == {"mine"}  # for an undo
    adopted(EntryRecipe(depth=1))
    with database.read() as transaction:
        assert encoder_files.stored_encoders(transaction) == set()


def test_a_restore_names_the_missing_encoder_and_what_to_do(adopted, loket, tmp_path):
    adopted(EntryRecipe(encoder="lost", depth=1))
    loket("backup", tmp_path / "backup.gz")
    elsewhere = {"LOKET_DATA": str(tmp_path / "new"), "LOKET_DATABASE_URL": ""}
    folder = str(tmp_path / "new/embeddings/encoders/lost")

    restored = loket("restore", tmp_path / "backup.gz", **elsewhere)
    assert restored.exit_code == 0 and folder in restored.stderr and "loket tune --reset" in restored.stderr
    assert folder in loket("tune", "--status", **elsewhere).stdout
    for options in ([], ["--encoder"]):
        refused = loket("tune", *options, **elsewhere)
        assert refused.exit_code == 1 and folder in refused.stderr
    assert folder not in loket("tune", "--reset", **elsewhere).stdout


def test_a_part_that_lacks_its_encoder_gives_up_all_its_settings_and_warns_once(adopted, database, runtime, caplog):
    adopted(EntryRecipe(encoder="lost", depth=1))
    adopted(ArticleRecipe(depth=6))
    assert in_use(database, runtime) == (EntryRecipe(), ArticleRecipe(depth=6))
    assert caplog.text.count("encoders/lost") == 1


def test_a_further_encoders_missing_folder_does_not_stop_the_bot(adopted, database, runtime, tmp_path, caplog):
    adopted(ArticleRecipe(depth=6, further_encoders=((str(tmp_path / "lost"), 5),)))
    assert in_use(database, runtime) == (EntryRecipe(), ArticleRecipe())
    assert str(tmp_path / "lost") in caplog.text


def test_settings_validated_with_another_encoder_are_not_used_or_carried_over(adopted, database, runtime, caplog):
    adopted(EntryRecipe(depth=1), OtherEncoder())
    assert in_use(database, runtime) == (EntryRecipe(), ArticleRecipe())
    assert "LOKET_ENCODER" in caplog.text
    adopted(ArticleRecipe(depth=6))
    with database.read() as transaction:
        assert live_recipes(transaction).entries == EntryRecipe()
    assert in_use(database, runtime) == (EntryRecipe(), ArticleRecipe(depth=6))


def test_the_same_encoder_is_recognised_through_another_processors_rounding(runtime):
    here = signature_of(runtime.models.encoder)
    assert are_alike(here, tuple(np.round(here, 2))) and not are_alike(here, here[:4])


def test_a_searchs_own_options_hold_where_the_tuned_settings_do_not(adopted, loket):
    adopted(ArticleRecipe(encoder="lost"))
    found = loket("search", "sewa toga", "--quota", "bm25=1", "--quota", "dense=0", "--json")
    assert [hit["id"] for hit in json.loads(found.stdout)["hits"]] == ["toga"]


def test_a_replica_that_lacks_the_encoder_leaves_the_replay_to_another(adopted, database, runtime):
    adopted(EntryRecipe(encoder="lost"))
    AccuracyMonitor(database, runtime).replay_if_due(list(Part), period := timedelta(hours=12))
    with database.write() as transaction:
        assert claim_replay(transaction, datetime.now(UTC), every=period)
