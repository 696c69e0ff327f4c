"""Draws the missed questions of a period from an FAQ suite, each labelled with what it asks."""

import random
from collections import defaultdict
from dataclasses import dataclass

from benchmarks.suites import Suite


@dataclass(frozen=True)
class Size:
    """How a period's missed questions are made up. A suite with too few of a kind gives all that it has."""

    name: str
    withheld: float  # the share of the entries that the base is taken to lack
    most_withheld: int
    repeated: int  # questions drawn from those entries
    one_off: int  # one question each from other entries
    off_topic: int
    draws: int


WEEK = Size("week", 0.2, 8, 20, 6, 6, draws=40)
BACKLOG = Size("backlog", 0.6, 50, 220, 30, 50, draws=4)


@dataclass(frozen=True)
class Missed:
    """Distinct questions. Two belong together if they have the same label."""

    texts: list[str]
    labels: list[str]


def draw_missed(suite: Suite, size: Size) -> list[Missed]:
    """Makes the seeded draws of one size. `near` questions are left out, since nothing says which are alike."""
    asking: dict[str, list[str]] = defaultdict(list)
    for question in suite.questions:
        if question.id:
            asking[question.id].append(question.text)
    far = [question.text for question in suite.questions if question.kind == "far"]
    chance, draws = random.Random(f"{suite.name} {size.name}"), []
    count = min(max(round(size.withheld * len(asking)), 3), size.most_withheld)
    for _ in range(size.draws):
        ids = chance.sample(list(asking), len(asking))
        pool = [(text, id) for id in ids[:count] for text in asking[id]]
        labels = dict(chance.sample(pool, min(size.repeated, len(pool))))
        labels |= {chance.choice(asking[id]): id for id in ids[count : count + size.one_off]}
        labels |= {text: text for text in chance.sample(far, min(size.off_topic, len(far)))}
        draws.append(Missed(list(labels), list(labels.values())))
    return draws
