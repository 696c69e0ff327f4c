"""The geometry of the report's charts, which templates/charts.html draws as SVG.

Widths are percentages and heights are pixels, so a chart fits any screen while its text keeps its size.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

HEIGHT = 150
_MOST_LABELS = 5


@dataclass(frozen=True)
class Segment:
    """The part of a bar that stands for one outcome."""

    kind: str
    count: int
    y: float
    height: float


@dataclass(frozen=True)
class Bar:
    """One day, week or month in the chart."""

    title: str
    label: str  # empty where its neighbours' labels need the room
    middle: float
    width: float
    blocks: list[Segment]


@dataclass(frozen=True)
class BarChart:
    """Stacked bars, and the ticks on their axis."""

    ticks: list[tuple[int, float]]  # a value, and its height from the top
    columns: list[Bar]


def stacked(stacks: Sequence[tuple[str, str, Mapping[str, int]]]) -> BarChart:
    """Lays out a bar for each stack: a title, a label, and the count of each kind from the bottom up."""
    step = _round_step(max((sum(counts.values()) for *_, counts in stacks), default=0) / 4)
    scale, columns = HEIGHT / (4 * step), []
    for (title, _, counts), (middle, label) in zip(stacks, places([label for _, label, _ in stacks]), strict=True):
        top, blocks = float(HEIGHT), []
        for kind, count in counts.items():
            top -= count * scale
            blocks += [Segment(kind, count, round(top, 1), round(count * scale, 1))] if count else []
        columns.append(Bar(title, label, middle, round(min(75 / len(stacks), 12), 2), blocks))
    return BarChart([(step * tick, HEIGHT * (1 - tick / 4)) for tick in range(5)], columns)


def places(labels: Sequence[str]) -> list[tuple[float, str]]:
    """Gives the middle of each bar in a row, with as many of their labels as a phone has room for."""
    every = math.ceil(len(labels) / _MOST_LABELS)
    return [
        (round(100 * (place + 0.5) / len(labels), 2), label if place % every == every // 2 else "")
        for place, label in enumerate(labels)
    ]


def _round_step(least: float) -> int:
    power = int(10 ** math.floor(math.log10(max(least, 1))))
    return next(factor * power for factor in (1, 2, 3, 4, 5, 6, 8, 10) if factor * power >= least)
