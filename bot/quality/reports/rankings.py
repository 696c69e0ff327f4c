"""Ranks what students asked about, missed and disliked, in the office's own words and never the students'."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from bot.quality.reports.totals import Activity, categories_of
from bot.quality.review.topics import TopicName, topic_of
from knowledge_base.chats.review_queue import BestMatch
from knowledge_base.records import Entry

TOP = 10


@dataclass(frozen=True)
class Ranked:
    """One row of a top ten."""

    question: str  # an entry's title or a topic
    count: int
    previous: int  # the count in the period before
    entry: str | None = None
    helpful: int | None = None


@dataclass(frozen=True)
class Subjects:
    """What one period's questions were about."""

    categories: Counter[TopicName]
    sent: Counter[TopicName]
    quoted: Counter[TopicName]
    missed: Counter[TopicName]
    disliked: Counter[TopicName]
    liked: Counter[TopicName]
    unmatched: Counter[TopicName]  # missed questions that no entry came close to, by the nearest category or ""

    @classmethod
    def of(cls, activity: Activity, entries: Mapping[str, Entry]) -> Self:
        """Goes by each entry's title and category today, so that a renamed one is still compared with itself."""

        def titled(counted: Mapping[str, int]) -> Counter[TopicName]:
            return Counter({TopicName(entries[id].title if id in entries else id, id): counted[id] for id in counted})

        def named(counted: Mapping[str, int]) -> Counter[TopicName]:
            return Counter({TopicName(name): count for name, count in counted.items()})

        missed: Counter[TopicName] = Counter()
        unmatched: Counter[TopicName] = Counter()
        for tally in activity.tallies:
            if tally.is_gap:
                missed[topic_of(BestMatch(tally.outcome, tally.entry, tally.category), entries)] += tally.count
            if tally.is_unmatched:
                unmatched[TopicName(tally.category or "")] += tally.count
        disliked = titled({one.entry: one.unhelpful for one in activity.votes if one.entry and one.unhelpful})
        liked = titled({one.entry: one.helpful for one in activity.votes if one.entry})
        categories, quoted = named(categories_of(activity.tallies)), named(activity.quoted)
        return cls(categories, titled(activity.sent), quoted, missed, disliked, liked, unmatched)


def top(
    current: Counter[TopicName], previous: Counter[TopicName], liked: Counter[TopicName] | None = None
) -> list[Ranked]:
    """Lists the ten most counted. With `liked`, each row has its helpful votes, and fewer of those breaks a tie."""
    order = sorted(current, key=lambda one: (-current[one], liked[one] if liked else 0, one.label, one.entry or ""))
    return [
        Ranked(one.label, current[one], previous[one], one.entry, None if liked is None else liked[one])
        for one in order[:TOP]
    ]
