"""What the judge learns from: small bases drawn at random from the training campuses, with questions about them."""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from benchmarks.judge.rewording import campus_name, reworded
from benchmarks.suites import Suite, near_miss, read_topics
from nlu.matching.index import BaseTexts, bare_question
from nlu.text.analyser import Analyser

ENTRIES = 14
TEXTS_AN_ENTRY = 5
UNANSWERABLE = 14
NEAR_MISSES = 3
WITHOUT_ANSWER = 0.15  # the share of entries shown with no answer, as one that says only "Ya." is
# The public suites whose bases are taught, each drawn as often as a campus with this many questions. Their test
# questions are never read. HINT3 and the campus suites are kept out altogether.
PUBLIC_SUITES = {"massive-10": 900, "clinc150": 700, "banking77-10": 400}
MOST_PUBLIC_PHRASINGS = 30  # of an entry


@dataclass(frozen=True)
class Entry:
    """An entry's texts, as the matcher would give them to the judge."""

    phrasings: list[str]
    questions: list[str]
    answer: str
    near_misses: list[str]


@dataclass(frozen=True)
class Lesson:
    """Each entry has a few texts that mean the same, a stored phrasing first. Any may stand as its only phrasing."""

    texts: list[list[str]]
    answers: list[str]
    unanswerable: list[str]


@dataclass(frozen=True)
class Campus:
    """One base that the judge is trained on."""

    entries: list[Entry]
    unanswerable: list[str]
    weight: int  # how often a lesson is drawn from it

    @classmethod
    def read(cls, suite: Suite, chance: random.Random) -> Self:
        base = BaseTexts.read(suite.topics, Analyser())

        def sentence(text: str) -> str:
            return base.reader.question(bare_question(text)).sentence

        entries = []
        for topic, phrasings, answer in zip(suite.topics, base.phrasings, base.judged_answers, strict=True):
            asked = [question.text for question in suite.questions if question.id == topic.id]
            misses = (near_miss(text, topic, chance) for text in [*topic.phrasings, *asked])
            stored = [one.sentence for one in phrasings]
            entries.append(Entry(stored, list(map(sentence, asked)), answer, [sentence(one) for one in misses if one]))
        unanswerable = [sentence(question.text) for question in suite.questions if not question.id]
        return cls(entries, unanswerable, len(suite.questions))

    @classmethod
    def read_public(cls, folder: Path, chance: random.Random) -> Self:
        """Reads a public suite's base, whose phrasings serve as each other's questions."""
        topics = [replace(topic, phrasings=topic.phrasings[:MOST_PUBLIC_PHRASINGS]) for topic in read_topics(folder)]
        return replace(cls.read(Suite(folder.name, topics, []), chance), weight=PUBLIC_SUITES[folder.name])

    @property
    def questions(self) -> list[str]:
        return [*(text for entry in self.entries for text in entry.questions), *self.unanswerable]

    def lesson(self, chance: random.Random) -> Lesson:
        """Draws mostly entries that stand together in the base, since those are the ones that are hard to part."""
        start, together = chance.randrange(len(self.entries)), 2 * ENTRIES // 3
        ring = self.entries[start:] + self.entries[:start]
        entries = ring[:together] + _some(ring[together:], ENTRIES - together, chance)
        name, texts = campus_name(chance), []
        for entry in entries:
            stored = chance.choice(entry.phrasings)
            others = _some(
                [one for one in entry.phrasings + entry.questions if one != stored], TEXTS_AN_ENTRY - 1, chance
            )
            texts.append([reworded(text, name, chance) for text in (stored, *others)])
        misses = _some([text for entry in entries for text in entry.near_misses], NEAR_MISSES, chance)
        answers = ["" if chance.random() < WITHOUT_ANSWER else entry.answer for entry in entries]
        unanswerable = _some(self.unanswerable, UNANSWERABLE, chance) + misses
        return Lesson(texts, answers, [reworded(text, name, chance) for text in unanswerable])


def _some(items: list, most: int, chance: random.Random) -> list:
    return chance.sample(items, min(most, len(items)))
