"""Compares and merges long texts line by line."""

from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import Indel


@dataclass(frozen=True)
class Hunk:
    """The lines that take the place of an older text's lines from `start` up to `end`."""

    start: int
    end: int
    lines: tuple[str, ...]


def hunks(old: list[str], new: list[str]) -> list[Hunk]:
    """Lists what turns one list of lines into another. Where as many come as go, each line is a hunk of its own."""
    found = []
    for is_equal, run in groupby(Indel.opcodes(old, new), key=lambda step: step.tag == "equal"):
        if not is_equal:
            steps = list(run)
            start, end, lines = steps[0].src_start, steps[-1].src_end, new[steps[0].dest_start : steps[-1].dest_end]
            if len(lines) == end - start:
                found += [Hunk(at, at + 1, (line,)) for at, line in enumerate(lines, start)]
            else:
                found.append(Hunk(start, end, tuple(lines)))
    return found


def merge_lines(base: str, mine: str, theirs: str) -> tuple[str, bool]:
    """Makes both sides' changes to a text, and says whether they clash. A line that both changed is theirs."""
    if mine == base:
        return theirs, False
    lines = base.split("\n")
    their_hunks = set(hunks(lines, theirs.split("\n")))
    taken = {at for hunk in their_hunks for at in range(hunk.start, hunk.end)}
    own = [hunk for hunk in hunks(lines, mine.split("\n")) if hunk not in their_hunks]
    kept = [hunk for hunk in own if taken.isdisjoint(range(hunk.start, hunk.end))]
    merged: list[str] = []
    done = 0
    for hunk in sorted([*their_hunks, *kept], key=lambda hunk: (hunk.start, hunk.end)):
        merged += [*lines[done : hunk.start], *hunk.lines]
        done = max(done, hunk.end)
    return "\n".join([*merged, *lines[done:]]), len(kept) < len(own)
