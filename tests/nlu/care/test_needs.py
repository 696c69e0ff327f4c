"""The fitted classifier, on voices that it has not learnt from."""

from collections import defaultdict
from statistics import mean

import pytest

from benchmarks.fit_care import VOICES, is_right, read_voices
from nlu.care.classifier import fitted
from nlu.care.features import features_of
from nlu.care.needs import Need, harms_in, needs_of
from nlu.dialogue.utterance import Utterance
from nlu.models.provenance import default_models

STORY = "Saya mahasiswa semester tujuh dan judul skripsi saya sudah tiga kali diganti oleh program studi. " * 12


@pytest.mark.parametrize("has_encoder", [True, False])
def test_each_kind_of_message_is_mostly_handled_rightly(runtime, has_encoder):
    assert fitted().models == default_models("encoder"), "run python -m benchmarks.fit_care"
    results = defaultdict(list)
    for one in read_voices(VOICES / "held_out"):
        needs = needs_of(Utterance.read(one.text), runtime.care_encoder if has_encoder else None)
        results[one.kind].append(is_right(one.kind, needs))
    assert mean(results.pop(Need.RECORDS)) >= 0.75
    assert {kind: mean(rights) for kind, rights in results.items() if mean(rights) < 0.88} == {}


@pytest.mark.parametrize(
    ("sentence", "harms"),
    [
        ("Rasanya lebih baik aku tidak pernah bangun lagi.", {Need.DANGER}),
        ("Dosen itu selalu mengelus paha saya.", {Need.VIOLENCE}),
        ("Kapan batas pengumpulannya?", set()),
    ],
)
def test_one_sentence_is_found_anywhere_in_a_long_story(sentence, harms):
    for text in (f"{sentence} {STORY}", f"{STORY} {sentence} {STORY}", f"{STORY} {sentence}"):
        assert harms_in(Utterance.read(text)) == harms


def test_ordinary_question_costs_no_pass_of_the_encoder():
    class Unusable:
        def encode_query(self, text):
            raise AssertionError(text)

    for text in ("berapa ukt s1?", "ktm saya hilang gimana", "kalau S2?", "when is graduation"):
        assert needs_of(Utterance.read(text), Unusable()) == set()


def test_idioms_and_english_near_spellings_raise_no_alarm():
    for text in ("berapa biaya hidup", "cara mematikan notifikasi", "we were talking on the beach"):
        assert "@alarms0" in features_of(text)
    assert "@cruel" in features_of("saya dilecehkn")
