"""Asks the judge about a shortlist, and turns what it says into further signals."""

from dataclasses import replace

import numpy as np

from nlu.matching.features import Floats
from nlu.matching.index import EntryIndex
from nlu.matching.match import Doubt
from nlu.matching.reading import Reading
from nlu.matching.recipe import EntryRecipe
from nlu.matching.shortlist import Shortlist, leads
from nlu.models.judge import PARTS, Judge

_NAMES = [f"judge: {name}" for name in ("logit", "mean logit", "lead", *PARTS, "probability")]
_SQUASH = 3
# These were chosen on the campus sources. Where the judge's logit is this low, one sure answer in six was wrong.
REJECTED = -2.0
MOST_IF_REJECTED = 0.75
# Where the judge is this sure, an entry that shares one word is right as often as any other.
REWORDING = 0.8


def judged(
    judge: Judge, index: EntryIndex, question: Reading, listed: Shortlist, *, depth: int = EntryRecipe.depth
) -> Shortlist:
    """Adds the judge's signals. It reads each entry's `depth` nearest phrasings, and the one that fits best counts."""
    pairs = [
        [(index.phrasings[entry][place].sentence, index.judged_answers[entry]) for place in nearest[:depth].tolist()]
        for entry, nearest in zip(listed.entries.tolist(), listed.nearest, strict=True)
    ]
    best, means = judge.best_of(judge.read(question.sentence), pairs)
    logits = best[:, 0]
    odds = np.exp(logits)
    # A logit of -30 says little more than one of -10, and would drown the differences near zero.
    squashed = np.array([logits, means, leads(logits[np.newaxis])[0]], dtype=np.float32) / _SQUASH
    rows = [listed.signals.T, np.arcsinh(squashed), np.arcsinh(best.T[1:]), odds[np.newaxis] / (1 + odds.sum())]
    return replace(listed, names=listed.names + _NAMES, signals=np.concatenate(rows).T)


def overruled(listed: Shortlist, probabilities: Floats, before: Floats) -> tuple[Shortlist, Floats]:
    """Settles three things between the judge and the rules. `before` are the probabilities without the judge."""
    signal = listed.signal
    # Words can be alike and still ask another thing. In English the judge is too unsure to have the last word.
    is_rejected = (_SQUASH * np.sinh(signal("judge: logit")) < REJECTED) & (signal("embedded by the judge") > 0)
    probabilities = np.where(is_rejected, np.minimum(probabilities, MOST_IF_REJECTED), probabilities)
    # "Ada beasiswa?" asks for no one scholarship, so each looks unlikely. They are offered on the best opinion of them.
    twins = np.array([doubt is Doubt.UNSPECIFIED for doubt in listed.doubts])
    if twins.any():
        left = 1 - probabilities[~twins].sum()
        opinions = probabilities, before * left, signal("judge: probability") * left
        probabilities = np.where(twins, max(opinions, key=lambda opinion: opinion[twins].sum()), probabilities)
    # "Bayar asrama berapa" shares one word with "biaya asrama", and means the same.
    pairs = zip(listed.doubts, signal("judge: probability").tolist(), strict=True)
    doubts = [None if doubt is Doubt.THIN and chance >= REWORDING else doubt for doubt, chance in pairs]
    return replace(listed, doubts=doubts), probabilities
