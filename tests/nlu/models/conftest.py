import json

import numpy as np
import pytest
from safetensors.numpy import save_file

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "biaya", "kuliah", "berapa", "jadwal", "ujian", "tanya"]
WIDTH = 32
POSITIONS = 24


def _weights(seed):
    random = np.random.default_rng(seed)
    tables = {"word": len(WORDS), "position": POSITIONS, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(rows, WIDTH)) for name, rows in tables.items()
    }
    dense = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    dense += ["intermediate.dense", "output.dense"]
    for name in ["pooler.dense", *(f"encoder.layer.0.{part}" for part in dense)]:
        weights |= {
            f"{name}.weight": random.normal(0, 0.2, (WIDTH, WIDTH)),
            f"{name}.bias": random.normal(0, 0.1, WIDTH),
        }
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]:
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    return weights, {"classifier.weight": random.normal(0, 0.3, (1, WIDTH)), "classifier.bias": np.zeros(1)}


def _tokenizer():
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": None,
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "decoder": None,
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {word: number for number, word in enumerate(WORDS)},
        },
    }


@pytest.fixture
def tiny_model(tmp_path):
    """Writes a one-layer BERT with random weights into a folder, laid out as published models are."""

    def write(role="encoder", *, seed=0, pooling="mean_tokens", **changes):
        folder = tmp_path / role
        (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
        weights, classifier = _weights(seed)
        config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12, "vocab_size": len(WORDS)}
        config |= {"hidden_size": WIDTH, "intermediate_size": WIDTH, "max_position_embeddings": POSITIONS}
        config |= {"num_hidden_layers": 1, "num_attention_heads": 4}
        files = {"config.json": config, "tokenizer.json": _tokenizer()}
        if role == "encoder":
            kinds = {"Transformer": "", "Pooling": "1_Pooling"}
            files["modules.json"] = [
                {"idx": number, "name": str(number), "path": path, "type": f"sentence_transformers.models.{kind}"}
                for number, (kind, path) in enumerate(kinds.items())
            ]
            files["1_Pooling/config.json"] = {"word_embedding_dimension": WIDTH, f"pooling_mode_{pooling}": True}
        else:
            config |= {"architectures": ["BertForSequenceClassification"], "id2label": {"0": "LABEL_0"}}
            weights = {f"bert.{name}": value for name, value in weights.items()} | classifier
        config |= changes
        for name, content in files.items():
            (folder / name).write_text(json.dumps(content))
        save_file({name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors")
        return folder

    return write
