"""Asks the judge how a message fits some entries and the last answer's sentences, alone and in its conversation."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Self

from nlu.matching.features import Floats, Indices
from nlu.matching.index import EntryIndex
from nlu.matching.reading import Reading
from nlu.models.judge import PARTS, Judge, ReadText

_PHRASINGS_READ = 4  # of an entry, the nearest first


@dataclass(frozen=True)
class JudgedMessage:
    """A message as the judge has read it: alone, and after the question that it may lean on."""

    judge: Judge
    questions: dict[str, ReadText]
    words: frozenset[str]  # of both

    @classmethod
    def of(cls, judge: Judge, message: Reading, before: Reading) -> Self:
        texts = {"alone": message.sentence, "after": f"{before.sentence} {message.sentence}"}
        words = frozenset((*message.words, *before.words))
        return cls(judge, {name: judge.read(text) for name, text in texts.items()}, words)

    def entries(self, index: EntryIndex, entries: Indices) -> dict[str, Floats]:
        """Gives each entry's signals by the phrasing that fits best, among those that share most words."""
        groups = []
        for entry in entries.tolist():
            nearest = nlargest(_PHRASINGS_READ, index.phrasings[entry], lambda one: len(self.words & {*one.words}))
            groups.append([(phrasing.sentence, index.judged_answers[entry]) for phrasing in nearest])
        signals = self._signals(groups)
        logits = {name: values for name, values in signals.items() if name.endswith("logit")}
        return signals | {f"{name} behind": values - values.max() for name, values in logits.items()}

    def sentences(self, title: str, sentences: Sequence[str]) -> dict[str, Floats]:
        """Gives each sentence's signals, as if it were all of the answer under that title."""
        signals = self._signals([[(title, sentence)] for sentence in sentences])
        return {f"{name}, by sentence": values for name, values in signals.items()}

    def _signals(self, groups: Sequence[Sequence[tuple[str, str]]]) -> dict[str, Floats]:
        signals: dict[str, Floats] = {}
        for name, question in self.questions.items():
            best, _ = self.judge.best_of(question, groups)
            signals |= {f"judge {name}: {part}": own for part, own in zip(("logit", *PARTS), best.T, strict=True)}
        return signals
