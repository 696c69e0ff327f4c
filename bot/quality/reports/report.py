"""Everything in a report, as plain values. Its JSON is these values as they stand."""

import json
from dataclasses import asdict, dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from bot.office.clock import now
from bot.office.hours import Office
from bot.quality.reports.accuracy import Accuracy, Estimate
from bot.quality.reports.period import Period
from bot.quality.reports.rankings import Ranked, Subjects, top
from bot.quality.reports.totals import OUTCOMES, Activity, Totals
from bot.quality.reports.waits import MS_BANDS, Distribution
from knowledge_base.chats import activity
from knowledge_base.chats.counts import catch_up, start_of
from knowledge_base.chats.sampling import sample_of
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.units import read_units
from knowledge_base.storage.database import Database, Transaction

_MOST_POINTS = 14


@dataclass(frozen=True)
class TrendPoint:
    """The accuracy of one day, week or month."""

    first: date
    last: date
    classification_accuracy: Estimate
    answer_accuracy: Estimate


@dataclass(frozen=True)
class Report(Totals):
    """What happened in a period. It holds none of a student's own words."""

    campus: str
    time_zone: str
    made: datetime
    simulated: bool  # whether any of it is the demo's invented history
    logged_since: date | None  # the day of the first exchange ever
    previous: Totals
    previous_until: datetime | None  # where the period before was cut short, to match one that is still running
    accuracy_over_time: list[TrendPoint]
    days: dict[str, dict[str, int]]
    busy_hours: list[list[int]]  # from Monday, and from midnight
    latency_ms: Distribution
    top_categories: list[Ranked]
    unmatched_categories: list[Ranked]  # the nearest to each question that nothing matched
    most_asked: list[Ranked]
    most_quoted: list[Ranked]
    worst_rated: list[Ranked]
    most_missed: list[Ranked]

    @property
    def period(self) -> Period:
        return Period(self.first, self.last, ZoneInfo(self.time_zone))

    def as_json(self) -> str:
        return json.dumps(asdict(self), default=lambda moment: moment.isoformat(), ensure_ascii=False) + "\n"


def make_report(database: Database, office: Office, period: Period) -> Report:
    """Reports on a period, beside the one before it."""
    catch_up(database)
    made = now().astimezone(period.zone).replace(microsecond=0)
    with database.read() as transaction:
        units, entries = read_units(transaction), {entry.id: entry for entry in ENTRIES.all(transaction)}
        current, previous = (Activity.read(transaction, office, units, one) for one in (period, period.before(made)))
        latencies, trend = activity.latencies(transaction, period.slots), _trend(transaction, current)
        first_slot = activity.first_slot(transaction)
    subjects, earlier = (Subjects.of(one, entries) for one in (current, previous))
    days, hours = _over_time(current)
    return Report(
        **vars(current.totals(units, entries)),
        campus=office.campus,
        time_zone=period.zone.key,
        made=made,
        simulated=current.is_simulated or previous.is_simulated,
        logged_since=None if first_slot is None else period.day_of(first_slot),
        previous=previous.totals(units, entries),
        previous_until=previous.period.until,
        accuracy_over_time=trend,
        days=days,
        busy_hours=hours,
        latency_ms=Distribution.of(latencies, MS_BANDS),
        top_categories=top(subjects.categories, earlier.categories),
        unmatched_categories=[one for one in top(subjects.unmatched, earlier.unmatched) if one.question],
        most_asked=top(subjects.sent, earlier.sent),
        most_quoted=top(subjects.quoted, earlier.quoted),
        worst_rated=top(subjects.disliked, earlier.disliked, subjects.liked),
        most_missed=top(subjects.missed, earlier.missed),
    )


def _trend(transaction: Transaction, current: Activity) -> list[TrendPoint]:
    points = []
    for part in current.period.parts(_MOST_POINTS):
        own = Accuracy.of(sample_of(transaction, part.slots, among=current.grades).grades)
        points.append(TrendPoint(part.first, part.last, own.classification_accuracy, own.answer_accuracy))
    return points


def _over_time(current: Activity) -> tuple[dict[str, dict[str, int]], list[list[int]]]:
    """Counts the questions of each day by outcome, and those of each hour of the week."""
    period = current.period
    days = {day: dict.fromkeys(OUTCOMES, 0) for day in period.days}
    hours = [[0] * 24 for _ in range(7)]
    for volume in current.volumes:
        if volume.kind in OUTCOMES:
            local = start_of(volume.slot).astimezone(period.zone)
            days[local.date()][volume.kind] += volume.count
            hours[local.weekday()][local.hour] += volume.count
    return {day.isoformat(): counts for day, counts in days.items()}, hours
