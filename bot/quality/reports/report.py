"""Everything in a report, as plain values. Its JSON is these values as they stand."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime
from itertools import accumulate
from math import ceil
from typing import Self

from bot.office.clock import now
from bot.office.hours import Office
from bot.office.pause import PAUSED
from bot.quality.reports.accuracy import Accuracy, Estimate
from bot.quality.reports.period import Period
from bot.quality.review.topics import by_topic
from knowledge_base.chats import activity
from knowledge_base.chats.chat_log import CONFIDENTIAL
from knowledge_base.chats.counts import QUESTIONS, SMALLTALK, TAP, catch_up, start_of
from knowledge_base.chats.grades import grades_in
from knowledge_base.chats.sampling import population, sample_of
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.delivery.receipts import MessageCounts, count_messages
from knowledge_base.storage.database import Database, Transaction

OUTCOMES = (*QUESTIONS, PAUSED)
TOP = 10
MISSES_READ = 3000
_MOST_POINTS = 14
_MS_BANDS = (10, 25, 50, 100, 250, 500, 1000)
_MINUTE_BANDS = (15, 60, 240, 1440, 4320)


@dataclass(frozen=True)
class Distribution:
    """The median, 95th percentile and histogram of some waiting times."""

    count: int
    median: int | None
    p95: int | None
    limits: tuple[int, ...]
    bands: list[int]  # how many lie below each limit and not below the one before; the last holds the rest

    @classmethod
    def of(cls, values: Counter[int], limits: tuple[int, ...]) -> Self:
        ordered = sorted(values)
        running = list(accumulate(values[value] for value in ordered))

        def nearest_rank(share: float) -> int | None:
            rank = ceil(share * values.total())
            return next((value for value, seen in zip(ordered, running, strict=True) if seen >= rank), None)

        bands = [0] * (len(limits) + 1)
        for value, count in values.items():
            bands[sum(value >= limit for limit in limits)] += count
        return cls(values.total(), nearest_rank(0.5), nearest_rank(0.95), limits, bands)


@dataclass(frozen=True)
class Population:
    """The questions that the graded sample speaks for."""

    questions: int
    stretches: list[tuple[date, date]]
    surplus_grades: int


@dataclass(frozen=True)
class TrendPoint:
    """The accuracy of one day, week or month."""

    first: date
    last: date
    classification_accuracy: Estimate
    answer_accuracy: Estimate


@dataclass(frozen=True)
class TicketCounts:
    """Counts a period's tickets. One is answered once a reply has gone out, unless the chat service refused it."""

    opened: int
    answered: int
    unanswered: int  # whether still waiting, or closed with no reply
    waiting: int
    minutes_to_first_reply: Distribution


@dataclass(frozen=True)
class Ranked:
    """One row of a top ten."""

    question: str  # an entry's title or a topic, and never what a student wrote
    count: int
    entry: str | None = None
    helpful: int | None = None


@dataclass(frozen=True)
class Totals:
    """How much happened in a period."""

    first: date
    last: date
    questions: int
    students: int  # who asked them
    channels: dict[str, int]  # the questions of each, the busiest first
    outcomes: dict[str, int]
    taps: int
    smalltalk: int
    care: dict[str, int]  # confidential messages, which count nowhere else
    tickets: TicketCounts
    votes: dict[str, int]
    whatsapp_messages: MessageCounts  # which Meta charges for


@dataclass(frozen=True)
class Report(Totals):
    """What happened in a period. It holds none of a student's own words."""

    campus: str
    time_zone: str
    made: datetime
    simulated: bool  # whether any of it is the demo's invented history
    previous: Totals  # of as many days, just before
    accuracy: Accuracy | None  # None while the period has no graded sample
    sample: Population
    accuracy_over_time: list[TrendPoint]
    days: dict[str, dict[str, int]]
    busy_hours: list[list[int]]  # from Monday, and from midnight
    latency_ms: Distribution
    most_asked: list[Ranked]
    worst_rated: list[Ranked]
    most_missed: list[Ranked]

    def as_json(self) -> str:
        return json.dumps(asdict(self), default=lambda moment: moment.isoformat(), ensure_ascii=False) + "\n"


@dataclass(frozen=True)
class _Activity:
    """A period's counts as the database gives them."""

    period: Period
    volumes: list[activity.Volume]
    votes: list[activity.Votes]
    tickets: list[activity.TicketTimes]
    students: int
    messages: MessageCounts

    @classmethod
    def read(cls, transaction: Transaction, period: Period) -> Self:
        slots = period.slots
        return cls(
            period,
            activity.volumes(transaction, slots),
            activity.votes(transaction, slots),
            activity.ticket_times(transaction, slots),
            activity.students(transaction, slots, OUTCOMES),
            count_messages(transaction, start_of(slots.first), start_of(slots.end)),
        )

    @property
    def is_simulated(self) -> bool:
        return any(one.simulated for one in self.volumes) or any(one.simulated for one in self.tickets)

    def totals(self) -> Totals:
        kinds: Counter[str] = Counter()
        channels: Counter[str] = Counter()
        for volume in self.volumes:
            kinds[volume.kind] += volume.count
            if volume.kind in OUTCOMES:
                channels[volume.channel] += volume.count
        votes = self.votes
        return Totals(
            first=self.period.first,
            last=self.period.last,
            questions=channels.total(),
            students=self.students,
            channels=dict(channels.most_common()),
            outcomes={outcome: kinds[outcome] for outcome in OUTCOMES},
            taps=kinds[TAP],
            smalltalk=kinds[SMALLTALK],
            care={kind: kinds[kind] for kind in CONFIDENTIAL},
            tickets=_tickets(self.tickets),
            votes={"helpful": sum(one.helpful for one in votes), "unhelpful": sum(one.unhelpful for one in votes)},
            whatsapp_messages=self.messages,
        )


def make_report(database: Database, office: Office, period: Period) -> Report:
    catch_up(database)
    with database.read() as transaction:
        current, previous = _Activity.read(transaction, period), _Activity.read(transaction, period.previous)
        accuracy, drawn_from, points = _graded(transaction, period)
        latencies, sent = (
            activity.latencies(transaction, period.slots),
            activity.answers_sent(transaction, period.slots),
        )
        most_asked, worst_rated = _entries(transaction, sent, current.votes)
        missed = by_topic(transaction, activity.missed_questions(transaction, period.slots, limit=MISSES_READ))
    days, hours = _over_time(current.volumes, period)
    return Report(
        **vars(current.totals()),
        campus=office.campus,
        time_zone=period.zone.key,
        made=now().astimezone(period.zone).replace(microsecond=0),
        simulated=current.is_simulated or previous.is_simulated,
        previous=previous.totals(),
        accuracy=accuracy,
        sample=drawn_from,
        accuracy_over_time=points,
        days=days,
        busy_hours=hours,
        latency_ms=Distribution.of(latencies, _MS_BANDS),
        most_asked=most_asked,
        worst_rated=worst_rated,
        most_missed=[Ranked(topic.label, len(times), topic.entry) for topic, times in missed.items()][:TOP],
    )


def _graded(transaction: Transaction, period: Period) -> tuple[Accuracy | None, Population, list[TrendPoint]]:
    grades = grades_in(transaction, period.slots)
    sample = sample_of(transaction, period.slots, among=grades)
    accuracy, points = Accuracy.of(sample.grades), []
    for part in period.parts(_MOST_POINTS):
        own = Accuracy.of(sample_of(transaction, part.slots, among=grades).grades)
        points.append(TrendPoint(part.first, part.last, own.classification_accuracy, own.answer_accuracy))
    stretches = [(_day_of(frame.first, period), _day_of(frame.end - 1, period)) for frame in sample.stretches]
    drawn_from = Population(population(transaction, sample), stretches, sample.surplus)
    return accuracy if accuracy.graded else None, drawn_from, points


def _day_of(slot: int, period: Period) -> date:
    return start_of(slot).astimezone(period.zone).date()


def _over_time(volumes: Sequence[activity.Volume], period: Period) -> tuple[dict[str, dict[str, int]], list[list[int]]]:
    """Counts the questions of each day by outcome, and those of each hour of the week."""
    days = {day: dict.fromkeys(OUTCOMES, 0) for day in period.days}
    hours = [[0] * 24 for _ in range(7)]
    for volume in volumes:
        if volume.kind in OUTCOMES:
            local = start_of(volume.slot).astimezone(period.zone)
            days[local.date()][volume.kind] += volume.count
            hours[local.weekday()][local.hour] += volume.count
    return {day.isoformat(): counts for day, counts in days.items()}, hours


def _tickets(tickets: Sequence[activity.TicketTimes]) -> TicketCounts:
    waits = Counter(round((one.answered - one.opened).total_seconds() / 60) for one in tickets if one.answered)
    waiting = sum(not one.answered and not one.closed for one in tickets)
    return TicketCounts(
        len(tickets), waits.total(), len(tickets) - waits.total(), waiting, Distribution.of(waits, _MINUTE_BANDS)
    )


def _entries(
    transaction: Transaction, sent: Counter[str], votes: Sequence[activity.Votes]
) -> tuple[list[Ranked], list[Ranked]]:
    most = sorted(sent, key=lambda id: (-sent[id], id))[:TOP]
    disliked = {one.entry: one for one in votes if one.entry and one.unhelpful}
    worst = sorted(disliked, key=lambda id: (-disliked[id].unhelpful, disliked[id].helpful, id))[:TOP]
    titles = {id: entry.title for id, entry in ENTRIES.find(transaction, {*most, *worst}).items()}
    return (
        [Ranked(titles.get(id, id), sent[id], id) for id in most],
        [Ranked(titles.get(id, id), disliked[id].unhelpful, id, disliked[id].helpful) for id in worst],
    )
