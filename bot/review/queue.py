"""The review queue: waiting questions in clusters, those that most students asked first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.cascade import Cascade
from bot.reply import Outcome
from bot.review.clustering import Clusterer
from bot.review.wordings import MAX_WORDING, bare_wording
from knowledge_base.grades import wording_key
from knowledge_base.records import Entry
from knowledge_base.review_queue import Waiting

# Clustering takes time by the square of this. Older questions come up as the newer are dealt with.
MOST_QUESTIONS = 1000
_SUGGESTIONS = 3


@dataclass(frozen=True)
class Asked:
    """One wording, and every time that it was asked."""

    text: str
    times: tuple[Waiting, ...]

    @property
    def students(self) -> int:
        return len({one.student for one in self.times})


@dataclass(frozen=True)
class Suggestion:
    entry: Entry
    taps: int  # students who chose it
    disliked: int  # students who were sent it and voted it down


@dataclass(frozen=True)
class Cluster:
    wordings: tuple[Asked, ...]  # the most asked first

    @property
    def times(self) -> list[Waiting]:
        return [one for asked in self.wordings for one in asked.times]

    @property
    def students(self) -> int:
        return len({one.student for one in self.times})

    @property
    def latest(self) -> datetime:
        return max(one.at for one in self.times)

    @property
    def troubles(self) -> Counter[str]:
        return Counter("disliked" if one.helpful is False else one.outcome for one in self.times)


def group_wordings(waiting: Sequence[Waiting]) -> list[Asked]:
    """A message that holds no question, such as a bare student number, is shown as logged, to be dismissed."""
    groups: dict[str, list[Waiting]] = defaultdict(list)
    for one in waiting:
        groups[wording_key(bare_wording(one.question))].append(one)
    asked = (Asked(bare_wording(times[0].question) or times[0].question, tuple(times)) for times in groups.values())
    return sorted(asked, key=lambda one: -one.students)


def cluster_wordings(clusterer: Clusterer, wordings: Sequence[Asked]) -> list[Cluster]:
    groups = clusterer.clusters([asked.text for asked in wordings])
    clusters = (Cluster(tuple(wordings[place] for place in group)) for group in groups)
    return sorted(clusters, key=lambda cluster: (cluster.students, cluster.latest), reverse=True)


def suggestions(cascade: Cascade, cluster: Cluster) -> list[Suggestion]:
    """The entries that students tapped, then those that today's base offers. One that they voted down comes last."""
    taps = Counter(entry for entry, _ in {(one.chosen, one.student) for one in cluster.times} if entry)
    sent = (one for one in cluster.times if one.helpful is False and one.outcome == Outcome.ANSWER)
    disliked = Counter(entry for entry, _ in {(one.entry, one.student) for one in sent} if entry)
    offered = [found.id for found in cascade.matcher.match(cluster.wordings[0].text[:MAX_WORDING]).offers]
    ids = [id for id in dict.fromkeys([*offered, *taps, *disliked]) if id in cascade.wording.entries]
    ids.sort(key=lambda id: (disliked[id] > 0, -taps[id]))
    return [Suggestion(cascade.wording.entries[id], taps[id], disliked[id]) for id in ids[:_SUGGESTIONS]]
