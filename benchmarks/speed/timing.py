"""Taking times in turn, and writing them as rows of a Markdown table."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

Timed = Callable[..., tuple[Any, float]]  # gives a result, and the seconds that it took
Clock = Callable[[], float]


@dataclass
class Times:
    """The result and the seconds of each call."""

    results: list[Any] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    @classmethod
    def of(cls, work: Timed, inputs: Sequence[Any]) -> Self:
        times = cls()
        times.take(work, inputs)
        return times

    def take(self, work: Timed, inputs: Sequence[Any]) -> None:
        for result, seconds in map(work, inputs):
            self.results.append(result)
            self.seconds.append(seconds)

    @property
    def median(self) -> float:
        return float(np.median(self.seconds))

    def __str__(self) -> str:
        if len(self.seconds) == 1:
            return duration(self.median)
        return f"{duration(self.median)} / {duration(float(np.percentile(self.seconds, 95)))}"


def timed(work: Callable[..., Any], clock: Clock = time.perf_counter) -> Timed:
    """Makes a function that also gives the seconds that `work` took."""

    def run(*arguments: Any) -> tuple[Any, float]:
        start = clock()
        result = work(*arguments)
        return result, clock() - start

    return run


def in_turn(inputs: Sequence[Any], *sides: Timed, block: int = 1) -> list[Times]:
    """Times several sides on the same inputs.

    Each side does a block of the inputs before any does the next, so that a change in load falls on all alike.
    """
    times = [Times() for _ in sides]
    for start in range(0, len(inputs), block):
        for own, side in zip(times, sides, strict=True):
            own.take(side, inputs[start : start + block])
    return times


def duration(seconds: float) -> str:
    """Writes seconds as "s" or "ms", to about three digits."""
    amount, unit = (seconds, "s") if seconds >= 0.9995 else (1000 * seconds, "ms")
    return f"{amount:.{0 if amount >= 99.95 else 1 if amount >= 9.995 else 2}f} {unit}"


@dataclass(frozen=True)
class Row:
    """One line of the table: what was timed, the figures, and whether the target was met."""

    work: str
    loket: object
    other: object = ""
    ratio: str = ""
    target: str = ""
    is_met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.is_met]
        return f"| {self.work} | {self.loket} | {self.other} | {self.ratio} | {self.target} | {verdict} |"


HEADER = "| work | Loket: median / 95th percentile | compared with | ratio | target | |\n" + "| --- " * 6 + "|"


def against(work: str, ours: Times, peer: str, theirs: Times, target: float | None = None) -> Row:
    """Compares medians with a peer's. `target` is how many times as fast Loket must be."""
    ratio = theirs.median / ours.median
    goal, is_met = (f"{target}x", ratio >= target) if target else ("", None)
    return Row(work, ours, f"{peer}: {theirs}", f"{ratio:.{2 if ratio < 10 else 1}f}x", goal, is_met)


def on_average(work: str, ours: Times, peer: str, theirs: Times, target: float) -> Row:
    """Compares means, since a median would hide the questions that need the models."""
    own, other = (
        f"mean {duration(np.mean(one.seconds))} / {duration(np.percentile(one.seconds, 95))}" for one in (ours, theirs)
    )
    ratio = float(np.mean(theirs.seconds) / np.mean(ours.seconds))
    return Row(work, own, f"{peer}: {other}", f"{ratio:.2f}x", f"{target}x", ratio >= target)


def within(work: str, ours: Times, seconds: float) -> Row:
    """Compares a median with a target in seconds."""
    return Row(work, ours, target=f"{seconds} s", is_met=ours.median <= seconds)


def skipped(work: str, needs: str) -> Row:
    """Says that a row was not measured, and what it needs."""
    return Row(work, f"**skipped**: needs {needs}")
