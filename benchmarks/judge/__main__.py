"""Trains the judge on benchmarks/judge_campuses, and rewrites nlu/models/judge.onnx.

    python -m benchmarks.judge

It needs the torch extra, and takes about 20 minutes on one core that has bfloat16 instructions. The confidence must
then be refitted, by `python -m benchmarks.fit_confidence`.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from benchmarks.judge.export import export
from benchmarks.judge.lessons import TEXTS_AN_ENTRY, Campus, Lesson
from benchmarks.judge.network import Ids, JudgeNetwork
from benchmarks.suites import judge_campuses
from nlu.models.defaults import DEFAULT_ENCODER
from nlu.models.judge import GRAPH_FILE, TOKEN_LIMIT
from nlu.models.sources import WEIGHTS, fetch
from nlu.models.tokenizer import Tokenizer

# Chosen by short runs, on the practice campuses and the campus suites.
STEPS = 2400
WARM_UP = 0.06
RATES = {"layers": 3e-4, "corrections": 2e-3, "centre": 1e-3, "projection": 1e-3, "weighing": 1e-3, "blend": 5e-3}
CORRECTED_TOKENS = 5000  # the commonest; each adds 384 bytes to the package
STORED_SHARE = 0.4  # of the loss, for the base whose phrasings are the stored ones
WITHHELD_WEIGHT = 0.3  # of a question asked again with its entry taken away


def lesson_loss(network: JudgeNetwork, lesson: Lesson, ids: Callable[[str], Ids]) -> Tensor:
    """Makes several bases of one phrasing an entry from a lesson, and asks each of them all its other texts."""
    texts = [text for own in lesson.texts for text in own]
    counts = torch.tensor([len(own) for own in lesson.texts])
    owners, asked = torch.repeat_interleave(counts), len(texts) + len(lesson.unanswerable)
    read = network.read([ids(text) for text in (*texts, *lesson.unanswerable, *lesson.answers)])
    logits = network.logits(read.part(0, asked), read.part(0, len(texts)), read.part(asked, None), owners)
    right = functional.pad(owners + 1, (0, len(lesson.unanswerable)))  # column 0 is "none of them"
    losses = []
    for turn in range(TEXTS_AN_ENTRY):
        stored = counts.cumsum(0) - counts + turn % counts
        others = ~torch.isin(torch.arange(asked), stored)
        scores, wanted = functional.pad(logits[others][:, stored], (1, 0)), right[others]
        is_own = functional.one_hot(wanted, scores.shape[1]).bool() & (wanted > 0)[:, None]
        withheld = functional.cross_entropy(scores.masked_fill(is_own, -30), torch.zeros_like(wanted))
        losses.append(functional.cross_entropy(scores, wanted) + WITHHELD_WEIGHT * withheld)
    return STORED_SHARE * losses[0] + (1 - STORED_SHARE) * torch.stack(losses[1:]).mean()


def train(campuses: Sequence[Campus], steps: int, chance: random.Random) -> JudgeNetwork:
    source = fetch(DEFAULT_ENCODER)
    tokenizer = Tokenizer.from_file(source / "tokenizer.json")
    ids = cache(lambda text: tokenizer.tokens(text, limit=TOKEN_LIMIT).ids)
    questions = [ids(text) for campus in campuses for text in campus.questions]
    common = Counter(token for one in questions for token in one).most_common(CORRECTED_TOKENS)
    config = json.loads((source / "config.json").read_bytes())
    network = JudgeNetwork(load_file(source / WEIGHTS), config, [token for token, _ in common])
    network.eval().start_head(chance.choices(questions, k=500))
    groups = [
        {"params": [value for name, value in network.named_parameters() if name.startswith(part)], "lr": rate}
        for part, rate in RATES.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / steps / WARM_UP, (1 - step / steps) / (1 - WARM_UP))
    )
    sizes = [len(campus.questions) for campus in campuses]
    network.train()
    for _ in trange(steps, desc="Training", mininterval=10):
        lesson_loss(network, chance.choices(campuses, sizes)[0].lesson(chance), ids).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--output", type=Path, default=GRAPH_FILE)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance = random.Random(0)
    campuses = [Campus.read(suite, chance) for suite in judge_campuses(taught=True)]
    print(f"{len(campuses)} campuses, {sum(len(campus.questions) for campus in campuses)} questions", flush=True)
    export(train(campuses, options.steps, chance), options.output)


if __name__ == "__main__":
    main()
