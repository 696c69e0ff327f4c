from importlib.util import find_spec

import numpy as np
import pytest
from safetensors.numpy import load_file

from nlu.errors import ModelError
from nlu.models.defaults import DEFAULT_GENERATIVE, GENERATIVE_PROMPT
from nlu.models.fine_tuning import SCALE, TrainingExample, TrainingText, fine_tune, ranking_loss
from nlu.models.generative import GenerativeReranker
from nlu.models.loading import Backend

pytestmark = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the torch extra")


def test_the_loss_agrees_with_sentence_transformers_and_spares_other_right_texts():
    import torch
    from sentence_transformers.sentence_transformer.losses import MultipleNegativesRankingLoss

    questions, positives, negatives = torch.randn(3, 4, 8, generator=torch.Generator().manual_seed(0))
    texts, none = torch.cat([positives, negatives]), torch.zeros(4, 8, dtype=torch.bool)
    reference = MultipleNegativesRankingLoss(None, scale=SCALE)
    expected = reference.compute_loss_from_embeddings([questions, positives, negatives], None)
    assert float(ranking_loss(questions, texts, none)) == pytest.approx(float(expected), rel=1e-5)
    assert float(ranking_loss(questions, texts, ~torch.eye(4, 8, dtype=torch.bool))) == 0


def test_training_draws_a_question_to_its_answer_and_leaves_the_word_table_alone(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("nlu.models.fine_tuning.LEARNING_RATE", 3e-3)
    source, tuned, backend = tiny_model(), tmp_path / "tuned", Backend("onnx", tmp_path)
    fee, exam = TrainingText("kuliah", "fee"), TrainingText("biaya ujian", "exam")
    examples = [TrainingExample("berapa biaya", [fee], [exam]), TrainingExample("jadwal", [exam], [fee])] * 64
    fine_tune(str(source), examples, tuned, seconds=600, progress=lambda _: None)

    def lead(encoder):
        return encoder.encode_query("berapa biaya") @ (encoder.encode_query(fee.text) - encoder.encode_query(exam.text))

    assert lead(backend.encoder(str(source))) < 0 < lead(backend.tuned_encoder(tuned))
    before, after = (
        load_file(one / "model.safetensors")["embeddings.word_embeddings.weight"] for one in (source, tuned)
    )
    assert np.array_equal(before.astype(np.float16), after)


def test_the_generative_score_is_the_probability_of_yes_as_the_model_would_generate_it():
    reranker = GenerativeReranker(DEFAULT_GENERATIVE, prompt=GENERATIVE_PROMPT, answers=["yes", "no"])
    question, text = "When does the library open?", "The library opens at eight."
    tokenizer, model, _ = reranker._parts()
    inputs = tokenizer(GENERATIVE_PROMPT.format(question=question, text=text), return_tensors="pt")
    generated = model.generate(**inputs, max_new_tokens=1, output_logits=True, return_dict_in_generate=True)
    yes, no = generated.logits[0][0].softmax(0)[tokenizer.convert_tokens_to_ids(["▁yes", "▁no"])].tolist()
    assert reranker.score(question, text) == pytest.approx(yes / (yes + no), abs=1e-4)
    assert reranker.score(question, text) > reranker.score(question, "Cobalt is a hard grey {question} metal.")


def test_a_generative_model_that_is_not_there_is_named(tmp_path):
    with pytest.raises(ModelError, match=tmp_path.name):
        GenerativeReranker(str(tmp_path), prompt=GENERATIVE_PROMPT, answers=["yes", "no"]).logit("a", "b")
