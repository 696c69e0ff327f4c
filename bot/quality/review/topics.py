"""Says what a missed question was about in the office's own words, for readers who may not see the student's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bot.answering.reply import Outcome
from knowledge_base.chats.review_queue import BestMatch
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction

Question = TypeVar("Question", bound=BestMatch)


@dataclass(frozen=True)
class TopicName:
    """The entry that the bot sent or offered first or, where none came close, the nearest category."""

    label: str
    entry: str | None = None


def by_topic(transaction: Transaction, questions: Sequence[Question]) -> dict[TopicName, list[Question]]:
    """Groups questions by their topic, the most asked first."""
    entries = ENTRIES.find(transaction, {question.entry for question in questions if question.entry})
    groups: dict[TopicName, list[Question]] = {}
    for question in questions:
        groups.setdefault(topic_of(question, entries), []).append(question)
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0].label)))


def topic_of(question: BestMatch, entries: Mapping[str, Entry]) -> TopicName:
    """Names one question's topic."""
    if question.outcome in (Outcome.ANSWER, Outcome.CHOICES) and (entry := entries.get(question.entry or "")):
        return TopicName(entry.title, entry.id)
    return TopicName(
        f"Tanpa entri yang cocok (topik terdekat: {question.category})" if question.category else "Topik lain"
    )
