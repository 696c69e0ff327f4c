"""Asks the judge about a shortlist, and turns what it says into further signals."""

from dataclasses import replace

import numpy as np

from nlu.matching.index import EntryIndex
from nlu.matching.reading import Reading
from nlu.matching.recipe import EntryRecipe
from nlu.matching.shortlist import Shortlist, leads
from nlu.models.judge import PARTS, Judge

_NAMES = [f"judge: {name}" for name in ("logit", "mean logit", "lead", *PARTS, "probability")]


def judged(
    judge: Judge, index: EntryIndex, question: Reading, listed: Shortlist, *, depth: int = EntryRecipe.depth
) -> Shortlist:
    """Adds the judge's signals. It reads each entry's `depth` nearest phrasings, and the one that fits best counts."""
    pairs = [
        [(index.phrasings[entry][place].sentence, index.judged_answers[entry]) for place in nearest[:depth].tolist()]
        for entry, nearest in zip(listed.entries.tolist(), listed.nearest, strict=True)
    ]
    verdicts = judge.compare(judge.read(question.sentence), [pair for own in pairs for pair in own])
    counts = np.array([len(own) for own in pairs])
    starts = counts.cumsum() - counts
    best = verdicts[np.lexsort((-verdicts[:, 0], np.repeat(starts, counts)))[starts]]
    logits, means = best[:, 0], np.add.reduceat(verdicts[:, 0], starts) / counts
    odds = np.exp(logits)
    # A logit of -30 says little more than one of -10, and would drown the differences near zero.
    squashed = np.arcsinh(np.column_stack([logits, means, leads(logits[np.newaxis])[0]]) / 3)
    signals = [listed.signals, squashed, np.arcsinh(best[:, 1:]), odds / (1 + odds.sum())]
    return replace(listed, names=listed.names + _NAMES, signals=np.column_stack(signals).astype(np.float32))
