"""Trains the network of `nlu.matching.confidence`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from nlu.matching.confidence import Network

BATCH = 256


@dataclass(frozen=True)
class Training:
    """The size of a network, and how it is trained. The defaults are those of the confidence in entries.

    They were chosen by the figures on a source left out, which a larger network or longer training did not raise.
    """

    hidden: int = 32
    weight_decay: float = 0.2
    steps: int = 1500
    dropout: float = 0.0  # of the signals


SMALL = Training()


def fit_network(
    names: list[str],
    signals: Sequence[np.ndarray],
    rights: Sequence[int],
    weights: Sequence[float],
    *,
    members: int,
    training: Training = SMALL,
) -> Network:
    """Trains several networks, and writes the mean of their scores as one wider network that takes unscaled signals."""
    torch.set_num_threads(1)
    every_row = np.vstack(signals)
    mean, spread = every_row.mean(axis=0), every_row.std(axis=0) + 0.02
    inputs = torch.nn.utils.rnn.pad_sequence([torch.tensor((one - mean) / spread) for one in signals], batch_first=True)
    absent = torch.arange(inputs.shape[1]) >= torch.tensor([len(one) for one in signals])[:, None]
    layers = [
        _train(inputs, absent, torch.tensor(rights) + 1, torch.tensor(weights), training, seed)
        for seed in range(members)
    ]
    hidden, hidden_bias, output, output_bias = zip(*layers, strict=True)
    scaled = np.vstack(hidden).T / spread[:, np.newaxis]
    return Network(
        names,
        scaled,
        np.hstack(hidden_bias) - mean @ scaled,
        np.hstack(output)[0] / members,
        np.mean(output_bias, axis=0),
    )


def _train(
    inputs: torch.Tensor,
    absent: torch.Tensor,
    targets: torch.Tensor,
    weights: torch.Tensor,
    training: Training,
    seed: int,
) -> list[np.ndarray]:
    torch.manual_seed(seed)
    network = torch.nn.Sequential(
        torch.nn.Dropout(training.dropout),
        torch.nn.Linear(inputs.shape[2], training.hidden),
        torch.nn.Tanh(),
        torch.nn.Linear(training.hidden, 1),
    )
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=training.weight_decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=training.steps)
    for batch in torch.multinomial(weights, training.steps * BATCH, replacement=True).split(BATCH):
        scores, present = torch.full(absent[batch].shape, -30.0), ~absent[batch]
        scores[present] = network(inputs[batch][present])[:, 0]
        optimiser.zero_grad()
        functional.cross_entropy(functional.pad(scores, (1, 0)), targets[batch]).backward()  # column 0 is "none"
        optimiser.step()
        schedule.step()
    return [parameter.detach().numpy() for parameter in network.parameters()]
