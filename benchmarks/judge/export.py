"""Writes a trained judge as the int8 graph that `nlu.models.judge` runs."""

import json
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper

from benchmarks.judge.network import BLEND_SCALE, JudgeNetwork
from nlu.models.graph import Graph, first_position
from nlu.models.judge import TOKEN_LIMIT
from nlu.models.provenance import default_models


def export(network: JudgeNetwork, path: Path) -> None:
    weights = {name: value.detach().numpy() for name, value in (network.named_weights() | network.state_dict()).items()}
    positions = "embeddings.position_embeddings.weight"
    weights[positions] = weights[positions][: first_position(network.config) + TOKEN_LIMIT]
    graph = Graph(weights.__getitem__, network.config)
    states = graph.embeddings(graph.op("Add", "words", _corrections(graph, network)))
    for layer in range(network.config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{layer}", first_token_only=False)
    first = graph.op("Slice", states, graph.integers(0), graph.integers(1))
    model = graph.model(
        graph.op("LpNormalization", graph.op("Sub", first, graph.constant(weights["centre"]))),
        graph.op("LpNormalization", graph.dense(states, "projection")),
        graph.op("Softplus", graph.dense(states, "weighing")),
    )
    model.graph.input.append(helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"]))
    blend = " ".join(map(str, BLEND_SCALE * weights["blend"]))
    helper.set_model_props(model, {"blend": blend, "models": json.dumps(default_models("encoder"))})
    path.write_bytes(model.SerializeToString())


def _corrections(graph: Graph, network: JudgeNetwork) -> str:
    """Adds the look-up of each token's correction to its row of the word table."""
    corrections = network.corrections.weight.detach().numpy()
    scale = np.abs(corrections).max(keepdims=True) / 127 + np.float32(1e-12)
    slots = graph.op("Gather", graph.constant(network.slots.numpy().astype(np.int16)), "ids")
    table = graph.constant(np.rint(corrections / scale).astype(np.int8))
    rows = graph.op("Gather", table, graph.op("Cast", slots, to=TensorProto.INT64))
    return graph.op("Mul", graph.op("Cast", rows, to=TensorProto.FLOAT), graph.constant(scale))
