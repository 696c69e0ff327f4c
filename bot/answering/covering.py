"""Decides which questions and entries an announcement covers: by staff's choices first, and else by its words."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

from bot.answering.cascade import Cascade
from knowledge_base.content.announcements import Announcement, Reach
from knowledge_base.markup import unmarked
from nlu.announcing.clauses import clauses_of
from nlu.announcing.relating import Matter, Relater
from nlu.announcing.terms import subjects_among
from nlu.matching.matcher import HybridMatcher
from nlu.matching.reading import Reader
from nlu.models.loading import Models
from nlu.text.analyser import Analyser

_PHRASINGS_WEIGHED = 6  # of each entry
_TEXTS_SEARCHED = 10  # clauses, and then sample questions
_REMEMBERED = 32  # announcements as read, drafts among them
_QUESTIONS_REMEMBERED = 10_000  # since the same week is searched for rushes again and again


@dataclass
class Coverage:
    """Compares announcements with the questions and entries of one cascade. Each announcement is read once."""

    cascade: Cascade
    relater: Relater

    @classmethod
    def of(cls, cascade: Cascade, models: Models) -> Self:
        index = cascade.matcher.index if isinstance(cascade.matcher, HybridMatcher) else None
        return cls(cascade, Relater(index.reader if index else _plain_reader(), models))

    def __post_init__(self) -> None:
        self._read = lru_cache(_REMEMBERED)(self._matter)
        self.subjects = lru_cache(_QUESTIONS_REMEMBERED)(self._subjects)

    def covers(self, announcement: Announcement, question: str, entry: str | None = None) -> bool:
        """Whether an announcement goes with the reply to a question. `entry` is the one that the reply sends."""
        reach = announcement.reach
        if entry in (*reach.entries, *reach.spared_entries):
            return entry in reach.entries
        return bool(question) and self.chance(announcement, question) >= self.relater.weights.question_from

    def entries_near(self, announcement: Announcement) -> dict[str, float]:
        """Gives the entries that an announcement may bear on, the likeliest first, each with a score up to 1.

        Half of it says whether the entry's questions would get the announcement, and half the reverse.
        """
        entries, matcher = self.cascade.wording.entries, self.cascade.matcher
        matched: dict[str, float] = {}
        for text in [*clauses_of(unmarked(announcement.text)), *announcement.reach.questions][:_TEXTS_SEARCHED]:
            for found in matcher.match(text).candidates:
                matched[found.id] = max(found.probability, matched.get(found.id, 0))
        scores = {}
        for id in sorted((matched.keys() & entries.keys()) - {*self.cascade.courtesies.values()}):
            best = max(self.chance(announcement, text) for text in entries[id].phrasings[:_PHRASINGS_WEIGHED])
            scores[id] = (best + matched[id]) / 2
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    def proposed(self, near: dict[str, float]) -> list[str]:
        """Picks, of the `entries_near` an announcement, those that it covers unless staff say otherwise."""
        return [id for id, score in near.items() if score >= self.relater.weights.entry_from]

    def chance(self, announcement: Announcement, question: str) -> float:
        """Gives the chance that an announcement bears on a question, whichever entry that would get."""
        return self.relater.chance(self._read(announcement.text, announcement.reach), self.relater.read(question))

    def _subjects(self, question: str) -> frozenset[str]:
        return subjects_among(self.relater.read(question).terms)

    def _matter(self, markup: str, reach: Reach) -> Matter:
        return self.relater.matter(unmarked(markup), reach.questions, reach.spared_questions)


@cache
def _plain_reader() -> Reader:
    return Reader.for_base([], [], Analyser())
