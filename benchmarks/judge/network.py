"""The judge in PyTorch, for training: the default encoder's layers, and the comparison of `nlu.models.judge`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nlu.models.graph import first_position
from nlu.models.judge import LEAST_WEIGHT, TOKEN_LIMIT

TOKEN_WIDTH = 96
DROPOUT = 0.1
CORRECTIONS_DROPPED = 0.15  # in training, so that the layers can also read a word that has none
# The blend is stored this many times smaller, so that it learns as fast as the other parameters of the head.
BLEND_SCALE = 10
FIRST_BLEND = (6.5, 4.0, 2.5, 2.5, 2.0, -0.5)

Ids = Sequence[int]


class ReadTexts(NamedTuple):
    """Several texts as in `nlu.models.judge.ReadText`, padded with tokens that are all zero."""

    wholes: Tensor
    tokens: Tensor
    weights: Tensor

    def part(self, start: int, end: int | None) -> "ReadTexts":
        wholes, tokens, weights = (one[start:end] for one in self)
        longest = int((weights[..., 0] > 0).sum(dim=1).max())
        return ReadTexts(wholes, tokens[:, :longest], weights[:, :longest])


class JudgeNetwork(nn.Module):
    """Starts as the published encoder. Its word table is frozen, but the tokens in `vocabulary` learn a correction."""

    def __init__(self, published: Mapping[str, Tensor], config: Mapping[str, Any], vocabulary: Sequence[int]) -> None:
        super().__init__()
        self.config, width = config, config["hidden_size"]
        self.table = published["embeddings.word_embeddings.weight"]
        self.fixed = {name: value.float() for name, value in published.items() if "_embeddings." in name}
        del self.fixed["embeddings.word_embeddings.weight"]
        self.names = [name for name in published if name.startswith(("encoder.", "embeddings.LayerNorm"))]
        self.layers = nn.ParameterList(published[name].float() for name in self.names)
        self.slots = torch.zeros(len(self.table), dtype=torch.long)
        self.slots[list(vocabulary)] = torch.arange(1, len(vocabulary) + 1)
        self.corrections = nn.Embedding.from_pretrained(torch.zeros(len(vocabulary) + 1, width), False, padding_idx=0)
        self.centre = nn.Parameter(torch.zeros(width))
        self.projection, self.weighing = nn.Linear(width, TOKEN_WIDTH), nn.Linear(width, 3)
        self.blend = nn.Parameter(torch.tensor(FIRST_BLEND) / BLEND_SCALE)

    @torch.no_grad()
    def start_head(self, texts: Sequence[Ids]) -> None:
        """Starts the head where it spoils least: tokens keep their principal components, and all weigh the same."""
        states, starts = self._states(texts)
        inner = torch.cat([states[start + 1 : start + len(ids) - 1] for start, ids in zip(starts, texts, strict=True)])
        components = torch.linalg.svd(inner - inner.mean(dim=0), full_matrices=False).Vh[:TOKEN_WIDTH]
        self.centre.copy_(0.9 * states[starts].mean(dim=0))
        self.projection.weight.copy_(components)
        self.projection.bias.copy_(-components @ inner.mean(dim=0))
        self.weighing.weight.zero_()
        self.weighing.bias.zero_()

    def read(self, texts: Sequence[Ids]) -> ReadTexts:
        states, starts = self._states(texts)
        lengths = torch.tensor([max(len(ids) - 2, 1) for ids in texts])
        places = torch.arange(int(lengths.max()))
        present = places < lengths[:, None]
        rows = (starts[:, None] + 1 + places) * present
        weights = functional.softplus(self.weighing(states))[rows] * present[..., None]
        return ReadTexts(
            functional.normalize(states[starts] - self.centre),
            functional.normalize(self.projection(states))[rows] * present[..., None],
            weights / (weights.sum(dim=1, keepdim=True) + LEAST_WEIGHT).sqrt(),
        )

    def logits(self, questions: ReadTexts, phrasings: ReadTexts, answers: ReadTexts, owners: Tensor) -> Tensor:
        """Scores every question against every phrasing. `owners` gives each phrasing's place among the answers."""
        likeness = _likeness(questions, phrasings)
        phrased = likeness.max(dim=3).values
        held = torch.maximum(phrased, _likeness(questions, answers).max(dim=3).values[..., owners])
        parts = [
            questions.wholes @ phrasings.wholes.T,
            (questions.wholes @ answers.wholes.T)[:, owners],
            ((phrased - 1) * questions.weights[..., 0:1]).sum(dim=1),
            ((held - 1) * questions.weights[..., 1:2]).sum(dim=1),
            ((likeness.max(dim=1).values - 1) * phrasings.weights[..., 2]).sum(dim=2),
        ]
        return BLEND_SCALE * (torch.stack(parts, dim=-1) @ self.blend[:-1] + self.blend[-1])

    def named_weights(self) -> dict[str, Tensor]:
        """Gives the layers' weights under their published names."""
        return self.fixed | dict(zip(self.names, self.layers, strict=True))

    def _states(self, texts: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        """Runs the layers. Gives every token's last state, and each text's first row among them."""
        ids, positions, owners, starts = map(torch.tensor, _packed(texts))
        weights = self.named_weights()
        slots = self.slots[ids] * (torch.rand(ids.shape) >= CORRECTIONS_DROPPED * self.training)
        states = self.table[ids].float() + self.corrections(slots)
        states += weights["embeddings.position_embeddings.weight"][positions + first_position(self.config)]
        states = self._norm(weights, "embeddings", states + weights["embeddings.token_type_embeddings.weight"][0])
        same_text = (owners[:, :, None] == owners[:, None])[:, None]
        with torch.autocast("cpu", torch.bfloat16):
            states = functional.dropout(states, DROPOUT, self.training).bfloat16()
            for layer in range(self.config["num_hidden_layers"]):
                states = self._layer(weights, f"encoder.layer.{layer}", states, same_text)
        return states.flatten(0, 1).float(), starts

    def _layer(self, weights: Mapping[str, Tensor], name: str, states: Tensor, same_text: Tensor) -> Tensor:
        def dense(part: str, inputs: Tensor) -> Tensor:
            return functional.linear(inputs, weights[f"{name}.{part}.weight"], weights[f"{name}.{part}.bias"])

        by_head = (
            dense(f"attention.self.{part}", states).unflatten(2, (self.config["num_attention_heads"], -1))
            for part in ("query", "key", "value")
        )
        mixed = functional.scaled_dot_product_attention(*(one.transpose(1, 2) for one in by_head), same_text)
        attended = dense("attention.output.dense", mixed.transpose(1, 2).flatten(2))
        states = self._norm(weights, f"{name}.attention.output", states + attended)
        widened = functional.gelu(dense("intermediate.dense", states))
        return self._norm(weights, f"{name}.output", states + dense("output.dense", widened))

    def _norm(self, weights: Mapping[str, Tensor], name: str, states: Tensor) -> Tensor:
        scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, scale.shape, scale, shift, self.config["layer_norm_eps"])


def _likeness(questions: ReadTexts, texts: ReadTexts) -> Tensor:
    """Gives the cosines by question, its token, text and its token."""
    cosines = questions.tokens.flatten(0, 1) @ texts.tokens.flatten(0, 1).T
    return cosines.view(*questions.tokens.shape[:2], *texts.tokens.shape[:2])


def _packed(texts: Sequence[Ids]) -> tuple[np.ndarray, ...]:
    """Packs texts side by side into rows of `TOKEN_LIMIT`, since padding each would triple the work.

    Gives each place's token, position and text, and each text's first place.
    """
    used: list[int] = []
    starts = np.zeros(len(texts), dtype=int)
    for number in sorted(range(len(texts)), key=lambda number: -len(texts[number])):
        row = next((row for row, taken in enumerate(used) if taken + len(texts[number]) <= TOKEN_LIMIT), len(used))
        used += [0] * (row == len(used))
        starts[number] = row * TOKEN_LIMIT + used[row]
        used[row] += len(texts[number])
    rows = len(used) + -len(used) % 4  # each new shape costs PyTorch a new kernel
    places = np.zeros((3, rows * TOKEN_LIMIT), dtype=int)
    for number, (ids, start) in enumerate(zip(texts, starts, strict=True), start=1):
        places[:, start : start + len(ids)] = ids, range(len(ids)), [number] * len(ids)
    return *places.reshape(3, rows, TOKEN_LIMIT), starts
