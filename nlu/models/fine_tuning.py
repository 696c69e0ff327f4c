"""Fine-tunes an encoder with the multiple-negatives ranking loss. It needs the `torch` extra."""

import math
import random
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from nlu.models.sources import FILES, WEIGHTS, fetch
from nlu.models.torch_backend import load_with_torch, sparing_torch

# Customary values for small encoders, fitted on nothing.
BATCH = 16
EPOCHS = 3
LEARNING_RATE = 5e-5
SCALE = 20.0
WARM_UP = 0.1


@dataclass(frozen=True)
class TrainingText:
    """A text that training draws a question towards, or away from."""

    text: str
    owner: str  # the entry or article that it belongs to


@dataclass(frozen=True)
class TrainingExample:
    """A question with right and wrong texts. Each epoch draws one of each."""

    question: str
    positives: Sequence[TrainingText]
    negatives: Sequence[TrainingText]


def fine_tune(
    name: str, examples: Sequence[TrainingExample], folder: Path, *, seconds: float, progress: Callable[[str], None]
) -> int:
    """Trains `name` for `EPOCHS` or `seconds`, whichever ends first, into `folder`. Returns the number of steps."""
    end = time.monotonic() + seconds
    model = load_with_torch("SentenceTransformer", name).train()
    torch = sparing_torch()
    published = fetch(name)
    # The word table is four fifths of a multilingual model, and the optimiser would pass over all of it at each step.
    model.transformers_model.get_input_embeddings().requires_grad_(False)
    optimiser = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad])
    torch.manual_seed(0)
    chance = random.Random(0)
    epochs = [chance.sample(examples, len(examples)) for _ in range(EPOCHS)]
    batches = [epoch[start : start + BATCH] for epoch in epochs for start in range(0, len(epoch), BATCH)]
    start, step = time.monotonic(), 0
    for batch in batches:
        if (now := time.monotonic()) >= end:
            break
        done = max((step + 0.5) / len(batches), (now - start) / (end - start))
        step += 1
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        loss = _batch_loss(model, batch, chance)
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        if step % 10 == 1:
            progress(
                f"step {step} of {len(batches)}, {max(end - time.monotonic(), 0):.0f} s left: loss {loss.item():.3f}"
            )
    _save(model, published, folder)
    return step


def ranking_loss(questions: Any, texts: Any, also_right: Any) -> Any:
    """Gives the cross-entropy of picking text i for question i from the batch, other right texts aside."""
    functional = import_module("torch.nn.functional")
    cosines = functional.normalize(questions) @ functional.normalize(texts).T
    return -(SCALE * cosines).masked_fill(also_right, -math.inf).log_softmax(dim=1).diagonal().mean()


def _batch_loss(model: Any, batch: Sequence[TrainingExample], chance: random.Random) -> Any:
    texts = [chance.choice(example.positives) for example in batch]
    texts += [chance.choice(example.negatives) for example in batch if example.negatives]
    owners = [{text.owner for text in example.positives} for example in batch]
    also_right = [[j != i and text.owner in own for j, text in enumerate(texts)] for i, own in enumerate(owners)]
    questions = _encode(model, [example.question for example in batch])
    return ranking_loss(questions, _encode(model, [text.text for text in texts]), questions.new_tensor(also_right) > 0)


def _encode(model: Any, texts: list[str]) -> Any:
    tokens = model.tokenizer(texts, padding=True, truncation=True, max_length=model.max_seq_length, return_tensors="pt")
    return model(dict(tokens.to(model.device)))["sentence_embedding"]


def _save(model: Any, source: Path, folder: Path) -> None:
    """Saves the source's files with the new weights, so that text is tokenised, cut and pooled exactly as before."""
    for path in (path for pattern in FILES if pattern != WEIGHTS for path in source.glob(pattern)):
        target = folder / path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    weights = {name: value.half().cpu().contiguous() for name, value in model.transformers_model.state_dict().items()}
    import_module("safetensors.torch").save_file(weights, folder / WEIGHTS)
