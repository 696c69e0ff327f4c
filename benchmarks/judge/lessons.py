"""What the judge learns from: small bases drawn at random from the training campuses, with questions about them."""

import random
from dataclasses import dataclass
from typing import Self

from benchmarks.suites import Suite, near_miss, with_typo
from nlu.matching.index import BaseTexts, bare_question
from nlu.text.analyser import Analyser

ENTRIES = 14
TEXTS_AN_ENTRY = 5
UNANSWERABLE = 14
NEAR_MISSES = 3
WITHOUT_ANSWER = 0.15  # the share of entries shown with no answer, as one that says only "Ya." is
WITH_TYPO = 0.05
WITH_PADDING = 0.2
# Words around a question that change nothing of what it asks. The judge must learn to give them no weight.
PADDINGS = (
    *(f"{words} {{}}" for words in ("saya ingin tahu", "saya perlu informasi mengenai", "mohon dijelaskan", "info")),
    *(f"{words} {{}}" for words in ("boleh tahu", "tolong beri tahu saya", "adakah yang paham", "saya penasaran")),
    *(f"{words} {{}}" for words in ("bisakah anda menerangkan", "saya butuh penjelasan", "kira kira", "kalau")),
    *(f"{{}} {words}" for words in ("mohon arahannya", "ada yang tahu", "tolong dibantu", "di kampus ini", "di sini")),
    *(f"{{}} {words}" for words in ("saya kurang paham", "soalnya saya butuh segera", "untuk mahasiswa", "sebenarnya")),
    "saya sudah cari ke mana mana tapi tidak ketemu {}",
    "teman saya bilang tanya ke sini saja {}",
    "orang tua saya menanyakan terus dari kemarin {}",
    "rumah saya jauh jadi tidak sempat mampir {}",
    "maaf baru sempat menghubungi karena sibuk {}",
    "saya masih baru dan belum mengerti apa apa {}",
    "supaya tidak salah langkah saya mau memastikan {}",
    "{} karena kabar yang saya dengar berbeda beda",
    "{} biar bisa saya siapkan dari sekarang",
)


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
    """One training campus."""

    entries: list[Entry]
    unanswerable: list[str]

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
        return cls(entries, [sentence(question.text) for question in suite.questions if not question.id])

    @property
    def questions(self) -> list[str]:
        return [*(text for entry in self.entries for text in entry.questions), *self.unanswerable]

    def lesson(self, chance: random.Random) -> Lesson:
        """Draws mostly entries that stand together in the base, since those are the ones that are hard to part."""
        start, together = chance.randrange(len(self.entries)), 2 * ENTRIES // 3
        ring = self.entries[start:] + self.entries[:start]
        entries = ring[:together] + _some(ring[together:], ENTRIES - together, chance)
        texts = []
        for entry in entries:
            stored = chance.choice(entry.phrasings)
            others = _some(
                [one for one in entry.phrasings + entry.questions if one != stored], TEXTS_AN_ENTRY - 1, chance
            )
            texts.append([_varied(text, chance) for text in (stored, *others)])
        misses = _some([text for entry in entries for text in entry.near_misses], NEAR_MISSES, chance)
        answers = ["" if chance.random() < WITHOUT_ANSWER else entry.answer for entry in entries]
        unanswerable = _some(self.unanswerable, UNANSWERABLE, chance) + misses
        return Lesson(texts, answers, [_varied(text, chance) for text in unanswerable])


def _varied(text: str, chance: random.Random) -> str:
    text = with_typo(text, chance) if chance.random() < WITH_TYPO else text
    return chance.choice(PADDINGS).format(text) if chance.random() < WITH_PADDING else text


def _some(items: list, most: int, chance: random.Random) -> list:
    return chance.sample(items, min(most, len(items)))
