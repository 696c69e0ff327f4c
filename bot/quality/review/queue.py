"""The review queue: waiting questions in clusters, those that most students asked first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from bot.answering.cascade import Cascade
from bot.answering.harms import harms_told
from bot.answering.reply import Outcome
from bot.quality.review.clustering import Clusterer
from bot.quality.review.titles import suggest_title
from bot.tickets.wordings import MAX_WORDING, bare_wording
from knowledge_base.chats.chat_log import CONVERSATION_GAP, find_exchange
from knowledge_base.chats.grades import wording_key
from knowledge_base.chats.review_queue import WaitingQuestion, asked_before
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.visibility import Visibility, hidden_exchanges
from nlu.dialogue.subjects import names_a_subject

# Clustering takes time by the square of this. Older questions come up as the newer are dealt with.
MOST_QUESTIONS = 1000
_SUGGESTIONS = 3
_CONTEXTS = 3


@dataclass(frozen=True)
class QueueCounts:
    """How many students some waiting questions came from, when the latest came, and what went wrong how often."""

    students: int
    latest: datetime
    troubles: Counter[str]

    @classmethod
    def of(cls, times: Sequence[WaitingQuestion]) -> Self:
        troubles = Counter("disliked" if one.helpful is False else one.outcome for one in times)
        return cls(len({one.student for one in times}), max(one.at for one in times), troubles)


@dataclass(frozen=True)
class AskedWording:
    """One wording, and every time that it was asked."""

    text: str
    times: tuple[WaitingQuestion, ...]

    @property
    def students(self) -> int:
        return len({one.student for one in self.times})

    @cached_property
    def has_subject(self) -> bool:
        return names_a_subject(self.text[:MAX_WORDING])


@dataclass(frozen=True)
class LikelyEntry:
    """An entry that a cluster may belong under."""

    entry: Entry
    taps: int  # students who chose it
    disliked: int  # students who were sent it and voted it down


@dataclass(frozen=True)
class Cluster:
    """Wordings that seem to ask the same thing."""

    members: tuple[AskedWording, ...]  # the most asked first

    @cached_property
    def wordings(self) -> list[AskedWording]:
        """The members, with those that name a subject first, since the first is ticked and matched."""
        return sorted(self.members, key=lambda asked: not asked.has_subject)

    @property
    def times(self) -> list[WaitingQuestion]:
        return [one for asked in self.members for one in asked.times]

    @cached_property
    def counts(self) -> QueueCounts:
        return QueueCounts.of(self.times)


def group_wordings(waiting: Sequence[WaitingQuestion]) -> list[AskedWording]:
    """Joins repeats of a wording. A message with no question in it, such as a bare number, is kept as logged."""
    groups: dict[str, list[WaitingQuestion]] = defaultdict(list)
    for one in waiting:
        if not harms_told(one.question):
            groups[wording_key(bare_wording(one.question))].append(one)
    asked = (
        AskedWording(bare_wording(times[0].question) or times[0].question, tuple(times)) for times in groups.values()
    )
    return sorted(asked, key=lambda one: -one.students)


def cluster_wordings(clusterer: Clusterer, wordings: Sequence[AskedWording]) -> list[Cluster]:
    """Groups the wordings, and puts first the cluster that most students asked."""
    groups = clusterer.clusters([asked.text for asked in wordings])
    clusters = (Cluster(tuple(wordings[place] for place in group)) for group in groups)
    return sorted(clusters, key=lambda cluster: (cluster.counts.students, cluster.counts.latest), reverse=True)


def questions_before(transaction: Transaction, asked: AskedWording, visibility: Visibility) -> list[str]:
    """Lists what its latest askers had asked just before, which staff need in order to read a follow-up."""
    exchanges = filter(None, (find_exchange(transaction, one.exchange) for one in asked.times[:_CONTEXTS]))
    earlier = list(filter(None, (asked_before(transaction, one, within=CONVERSATION_GAP) for one in exchanges)))
    hidden = hidden_exchanges(transaction, visibility, [one.id for one in earlier])
    readable = (one.question for one in earlier if one.id not in hidden and not harms_told(one.question))
    return list(dict.fromkeys(filter(None, map(bare_wording, readable))))


def suggestions(cascade: Cascade, cluster: Cluster) -> list[LikelyEntry]:
    """Lists the entries that students tapped, then those that the bot offers, and last any that they voted down."""
    taps = Counter(entry for entry, _ in {(one.chosen, one.student) for one in cluster.times} if entry)
    sent = (one for one in cluster.times if one.helpful is False and one.outcome == Outcome.ANSWER)
    disliked = Counter(entry for entry, _ in {(one.entry, one.student) for one in sent} if entry)
    offered = [found.id for found in cascade.matcher.match(cluster.wordings[0].text[:MAX_WORDING]).offers]
    ids = [id for id in dict.fromkeys([*offered, *taps, *disliked]) if id in cascade.wording.entries]
    ids.sort(key=lambda id: (disliked[id] > 0, -taps[id]))
    return [LikelyEntry(cascade.wording.entries[id], taps[id], disliked[id]) for id in ids[:_SUGGESTIONS]]


def title_for(cluster: Cluster, likely: Sequence[LikelyEntry]) -> str:
    """Suggests a title for a new entry. The nearest entries' answers show how the office spells its names."""
    return suggest_title([asked.text for asked in cluster.wordings], "\n".join(one.entry.answer for one in likely))
