"""Writes a BERT-shaped model's weights as an int8 ONNX graph that reads one text a call.

In a batch, a text's int8 result would depend on the other texts. With one text there is also no batch axis, padding or
attention mask. The word table stays outside the graph, so that only the rows in use take memory. The graph's
inputs are `words` (the tokens' rows of that table) and `types` (which text of a pair each token belongs to).
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

Head = Literal["mean", "first", "classifier"]
Weights = Callable[[str], NDArray[np.float32]]

_RUNTIME_OPS = "com.microsoft"


def build_graph(weights: Weights, config: Mapping[str, Any], head: Head) -> ModelProto:
    """Makes the graph of a whole model, which ends in one vector or, with a classifier, one logit."""
    graph = Graph(weights, config)
    states = graph.embeddings("words")
    layers = config["num_hidden_layers"]
    for layer in range(layers):
        states = graph.layer(states, f"encoder.layer.{layer}", first_token_only=head != "mean" and layer == layers - 1)
    if head == "classifier":
        states = graph.classifier(states)
    return graph.model(graph.op("ReduceMean", states, graph.integers(0), keepdims=0))


class Graph:
    """A graph under construction. Each method adds operators, and gives the name of their result."""

    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self._width: int = config["hidden_size"]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, dtype=np.int64))

    def embeddings(self, words: str) -> str:
        positions = self._weights("embeddings.position_embeddings.weight")[first_position(self._config) :]
        placed = self.op("Slice", self.constant(positions), self.integers(0), self.op("Shape", "types"))
        typed = self.op("Gather", self.constant(self._weights("embeddings.token_type_embeddings.weight")), "types")
        return self._add_and_norm(self.op("Add", words, typed), placed, "embeddings.LayerNorm")

    def layer(self, states: str, name: str, *, first_token_only: bool) -> str:
        kept = self.op("Slice", states, self.integers(0), self.integers(1)) if first_token_only else states
        attended = self._linear(
            self._attention(kept, states, f"{name}.attention.self"), f"{name}.attention.output.dense"
        )
        states = self._add_and_norm(attended, kept, f"{name}.attention.output.LayerNorm")
        widened = self.op("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=_RUNTIME_OPS)
        return self._add_and_norm(self._linear(widened, f"{name}.output.dense"), states, f"{name}.output.LayerNorm")

    def classifier(self, state: str) -> str:
        is_bert = self._config["model_type"] == "bert"
        hidden, output = ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
        return self.dense(self.op("Tanh", self.dense(state, hidden)), output)

    def dense(self, rows: str, name: str) -> str:
        """Adds a dense layer whose weights are not rounded."""
        return self.op("Gemm", rows, *self._parameters(name), transB=1)

    def model(self, *results: str) -> ModelProto:
        inputs = [
            helper.make_tensor_value_info("words", TensorProto.FLOAT, ["tokens", self._width]),
            helper.make_tensor_value_info("types", TensorProto.INT64, ["tokens"]),
        ]
        outputs = [helper.make_tensor_value_info(result, TensorProto.FLOAT, None) for result in results]
        graph = helper.make_graph(self._nodes, "transformer", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME_OPS, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _attention(self, asking: str, states: str, name: str) -> str:
        """Adds softmax(Q K' / sqrt(d)) V for each head, with the division folded into Q's weights."""
        heads = self._config["num_attention_heads"]
        size = self._width // heads

        def by_head(rows: str, order: list[int]) -> str:
            return self.op("Transpose", self.op("Reshape", rows, self.integers(-1, heads, size)), perm=order)

        queries = by_head(self._linear(asking, f"{name}.query", factor=size**-0.5), [1, 0, 2])
        keys = by_head(self._linear(states, f"{name}.key"), [1, 2, 0])
        values = by_head(self._linear(states, f"{name}.value"), [1, 0, 2])
        mixed = self.op("MatMul", self.op("Softmax", self.op("MatMul", queries, keys), axis=-1), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self.integers(-1, self._width))

    def _linear(self, rows: str, name: str, *, factor: float = 1.0) -> str:
        """Adds a dense layer whose weights are rounded to int8, with a scale for each output."""
        weight, bias = self._weights(f"{name}.weight").T * factor, self._weights(f"{name}.bias") * factor
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / 127
        rounded = np.rint(weight / scale).astype(np.int8)
        zero_point = np.zeros(len(scale), dtype=np.int8)
        parts = map(self.constant, (rounded, scale, zero_point, bias))
        return self.op("DynamicQuantizeMatMul", rows, *parts, domain=_RUNTIME_OPS)

    def _add_and_norm(self, change: str, states: str, name: str) -> str:
        total = self.op("Add", change, states)
        return self.op("LayerNormalization", total, *self._parameters(name), epsilon=self._config["layer_norm_eps"])

    def _parameters(self, name: str) -> tuple[str, str]:
        return self.constant(self._weights(f"{name}.weight")), self.constant(self._weights(f"{name}.bias"))


def first_position(config: Mapping[str, Any]) -> int:
    """Gives the number of the first position. RoBERTa counts from just after the padding token's id."""
    return 0 if config["model_type"] == "bert" else int(config["pad_token_id"]) + 1
