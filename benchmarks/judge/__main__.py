"""Trains the judge on benchmarks/judge_campuses and three public bases, and rewrites nlu/models/judge.onnx.

    python -m benchmarks.judge DATA

DATA holds the public suites: `faq/*`, and `articles/tydi-id` and `documents/*`, whose texts the teacher reads. It needs
the torch extra, and takes about 40 minutes on one core that has bfloat16 instructions. Everything fitted on the judge
must then be refitted: see benchmarks/README.md.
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
from benchmarks.judge.lessons import PUBLIC_SUITES, TEXTS_AN_ENTRY, Campus, Lesson
from benchmarks.judge.network import Ids, JudgeNetwork, ReadTexts
from benchmarks.judge.teacher import Teacher
from benchmarks.suites import judge_campuses
from nlu.models.defaults import DEFAULT_ENCODER
from nlu.models.judge import GRAPH_FILE, TOKEN_LIMIT
from nlu.models.sources import WEIGHTS, fetch
from nlu.models.tokenizer import Tokenizer

# Chosen by a few runs, with the practice campuses and the campus suites in view.
# Each round has its steps and its share of the learning rates, and draws new texts for the teacher.
ROUNDS = ((1500, 1.0), (1600, 0.6))
WARM_UP = 0.06
RATES = {"layers": 3e-4, "corrections": 2e-3, "centre": 1e-3, "projection": 1e-3, "weighing": 1e-3, "blend": 5e-3}
CORRECTED_TOKENS = 8000  # the commonest; each adds 384 bytes to the package
STORED_SHARE = 0.4  # of the loss, for the base whose phrasings are the stored ones
WITHHELD_WEIGHT = 0.3  # of a question asked again with its entry taken away
TAUGHT_A_STEP = 56  # of the teacher's texts
TEACHER_WEIGHT = 3.0


def step_loss(
    network: JudgeNetwork, lesson: Lesson, taught: tuple[Sequence[str], Tensor], ids: Callable[[str], Ids]
) -> Tensor:
    """Reads a lesson and some of the teacher's texts in one pass, and adds their losses."""
    clauses, vectors = taught
    texts = [*clauses, *(text for own in lesson.texts for text in own), *lesson.unanswerable, *lesson.answers]
    read = network.read(list(map(ids, texts)))
    unlike_teacher = 1 - (read.wholes[: len(clauses)] * vectors).sum(dim=1).mean()
    return lesson_loss(network, lesson, read.part(len(clauses), None)) + TEACHER_WEIGHT * unlike_teacher


def lesson_loss(network: JudgeNetwork, lesson: Lesson, read: ReadTexts) -> Tensor:
    """Makes several bases of one phrasing an entry from a lesson, and asks each of them all its other texts."""
    texts = [text for own in lesson.texts for text in own]
    counts = torch.tensor([len(own) for own in lesson.texts])
    owners, asked = torch.repeat_interleave(counts), len(texts) + len(lesson.unanswerable)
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


def untrained(source: Path, questions: Sequence[Ids], clauses: Sequence[Ids], chance: random.Random) -> JudgeNetwork:
    """Makes a judge of the published encoder, ready to correct the commonest tokens of these texts."""
    common = Counter(token for one in (*questions, *clauses) for token in one).most_common(CORRECTED_TOKENS)
    config = json.loads((source / "config.json").read_bytes())
    network = JudgeNetwork(load_file(source / WEIGHTS), config, [token for token, _ in common])
    network.eval().start_head(chance.choices(questions, k=500))
    return network


def train(
    network: JudgeNetwork,
    campuses: Sequence[Campus],
    teacher: Teacher,
    ids: Callable[[str], Ids],
    chance: random.Random,
    *,
    steps: int,
    pace: float,
) -> None:
    """Trains one round, in which the learning rates rise briefly and then fall to nothing."""
    with torch.no_grad():
        wholes = [network.read(list(map(ids, teacher.texts[row : row + 200]))).wholes for row in range(0, 4000, 200)]
    teacher = teacher.turned_towards(torch.cat(wholes))
    groups = [
        {"params": [value for name, value in network.named_parameters() if name.startswith(part)], "lr": pace * rate}
        for part, rate in RATES.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / steps / WARM_UP, (1 - step / steps) / (1 - WARM_UP))
    )
    weights = [campus.weight for campus in campuses]
    network.train()
    for _ in trange(steps, desc="Training", mininterval=10):
        lesson = chance.choices(campuses, weights)[0].lesson(chance)
        step_loss(network, lesson, teacher.some(TAUGHT_A_STEP, chance), ids).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scale", type=float, default=1.0, help="shortens the rounds, to try the command itself")
    parser.add_argument("--output", type=Path, default=GRAPH_FILE)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance, suites, source = random.Random(0), judge_campuses(taught=True), fetch(DEFAULT_ENCODER)
    tokenizer = Tokenizer.from_file(source / "tokenizer.json")
    ids = cache(lambda text: tokenizer.tokens(text, limit=TOKEN_LIMIT).ids)
    campuses = [Campus.read(suite, chance) for suite in suites]
    questions = [ids(text) for campus in campuses for text in campus.questions]
    print(f"{len(campuses)} campuses, {len(questions)} questions", flush=True)
    campuses += [Campus.read_public(options.data / "faq" / name, chance) for name in PUBLIC_SUITES]
    answers = [topic.answer for suite in suites for topic in suite.topics]
    teachers = [Teacher.reading(options.data, answers, random.Random(seed)) for seed in range(len(ROUNDS))]
    network = untrained(source, questions, list(map(ids, teachers[0].texts)), chance)
    for teacher, (steps, pace) in zip(teachers, ROUNDS, strict=True):
        train(network, campuses, teacher, ids, chance, steps=round(options.scale * steps), pace=pace)
    export(network, options.output)


if __name__ == "__main__":
    main()
