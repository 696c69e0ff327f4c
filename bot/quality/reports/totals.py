"""Adds up one period: for the whole office, and for each channel and unit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Self

from bot.office.hours import Office
from bot.office.pause import PAUSED
from bot.office.units import office_of
from bot.quality.evaluation.figures import PRECISION, Share
from bot.quality.reports.accuracy import Accuracy, Estimate
from bot.quality.reports.period import Period
from bot.quality.reports.waits import TicketCounts, TicketWait, median_wait
from knowledge_base.chats import activity
from knowledge_base.chats.chat_log import CONFIDENTIAL
from knowledge_base.chats.counts import ANNOUNCED, QUESTIONS, SMALLTALK, TAP, start_of
from knowledge_base.chats.endings import Ending, Tally, tallies
from knowledge_base.chats.grades import Grade, grades_in
from knowledge_base.chats.sampling import Sample, population, sample_of
from knowledge_base.content.units import Units
from knowledge_base.delivery.receipts import MessageCounts, count_messages
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction

OUTCOMES = (*QUESTIONS, ANNOUNCED, PAUSED)


@dataclass(frozen=True)
class Service:
    """How well students were served: by the whole office, on one channel or by one unit."""

    questions: int
    students: int  # who asked them
    endings: dict[str, int]  # of the questions
    settled_percent: float | None
    precision: Estimate
    tickets: TicketCounts
    median_wait_minutes: int | None  # of all tickets, answered or not
    median_wait_open_minutes: int | None  # the same, in opening hours
    top_category: str | None
    unmatched: int  # questions for which the base had nothing to send or offer

    @classmethod
    def of(cls, students: int, asked: Sequence[Tally], sample: Sequence[Grade], tickets: Sequence[TicketWait]) -> Self:
        endings = {ending.value: 0 for ending in Ending}
        for tally in asked:
            endings[tally.ending] += tally.count
        questions, categories = sum(endings.values()), categories_of(asked)
        return cls(
            questions=questions,
            students=students,
            endings=endings,
            settled_percent=Share(endings[Ending.SETTLED], questions).percent,
            precision=Estimate.from_sample(PRECISION, sample),
            tickets=TicketCounts.of(tickets),
            median_wait_minutes=median_wait([one.minutes for one in tickets]),
            median_wait_open_minutes=median_wait([one.open_minutes for one in tickets]),
            top_category=max(sorted(categories), key=categories.__getitem__, default=None),
            unmatched=sum(one.count for one in asked if one.is_unmatched),
        )


def categories_of(asked: Sequence[Tally]) -> Counter[str]:
    """Counts questions by the category of the entry that was sent or offered first."""
    counted: Counter[str] = Counter()
    for tally in asked:
        if tally.category and tally.is_about_entry:
            counted[tally.category] += tally.count
    return counted


@dataclass(frozen=True)
class Population:
    """The questions that the graded sample speaks for."""

    questions: int
    stretches: list[tuple[date, date]]
    surplus_grades: int


@dataclass(frozen=True)
class Totals(Service):
    """How much happened in a period."""

    first: date
    last: date
    channels: dict[str, int]  # the questions of each, the busiest first
    by_channel: dict[str, Service]
    by_unit: dict[str, Service]  # empty unless there are several; "" has what belongs to none
    outcomes: dict[str, int]
    taps: int
    smalltalk: int
    care: dict[str, int]  # confidential messages, which count nowhere else
    votes: dict[str, int]
    whatsapp_messages: MessageCounts  # which Meta charges for
    accuracy: Accuracy | None  # None while the period has no graded sample
    sample: Population

    @property
    def gradable(self) -> int:
        """How many questions could be drawn for grading, which leaves out those that got only staff's own notice."""
        return sum(self.outcomes[outcome] for outcome in QUESTIONS)


@dataclass(frozen=True)
class Activity:
    """A period's counts as the database gives them."""

    period: Period
    volumes: list[activity.Volume]
    tallies: list[Tally]
    students: activity.Students
    sent: Counter[str]
    quoted: Counter[str]
    votes: list[activity.Votes]
    tickets: list[TicketWait]
    messages: MessageCounts
    grades: list[Grade]
    graded_channels: dict[int, str]  # by exchange
    sample: Sample
    population: int
    is_simulated: bool

    @classmethod
    def read(cls, transaction: Transaction, office: Office, units: Units, period: Period) -> Self:
        slots = period.slots
        grades = grades_in(transaction, slots)
        sample = sample_of(transaction, slots, among=grades)
        volumes, tickets = activity.volumes(transaction, slots), activity.ticket_times(transaction, slots)
        offices = {id: office_of(office, unit) for id, unit in units.by_id.items()}
        return cls(
            period=period,
            volumes=volumes,
            tallies=tallies(transaction, slots, OUTCOMES),
            students=activity.students(transaction, slots, OUTCOMES, units),
            sent=activity.answers_sent(transaction, slots),
            quoted=activity.places_quoted(transaction, slots),
            votes=activity.votes(transaction, slots),
            tickets=[TicketWait.of(ticket, offices.get(ticket.unit or "", office)) for ticket in tickets],
            messages=count_messages(transaction, start_of(slots.first), start_of(slots.end)),
            grades=grades,
            graded_channels=activity.graded_channels(transaction, slots),
            sample=sample,
            population=population(transaction, sample),
            is_simulated=any(one.simulated for one in volumes) or any(one.simulated for one in tickets),
        )

    def totals(self, units: Units, entries: Mapping[str, Entry]) -> Totals:
        kinds: Counter[str] = Counter()
        for volume in self.volumes:
            kinds[volume.kind] += volume.count
        period, sample, votes = self.period, self.sample, self.votes
        names = {one.channel for one in self.tallies} | {one.channel for one in self.tickets}
        by_channel = _busiest_first({name: self._on_channel(name) for name in names})
        accuracy = Accuracy.of(sample.grades)
        stretches = [(period.day_of(slots.first), period.day_of(slots.end - 1)) for slots in sample.stretches]
        return Totals(
            **vars(Service.of(sum(self.students.by_channel.values()), self.tallies, sample.grades, self.tickets)),
            first=period.first,
            last=period.last,
            channels={name: service.questions for name, service in by_channel.items() if service.questions},
            by_channel=by_channel,
            by_unit=self._by_unit(units, entries) if units.are_several else {},
            outcomes={outcome: kinds[outcome] for outcome in OUTCOMES},
            taps=kinds[TAP],
            smalltalk=kinds[SMALLTALK],
            care={kind: kinds[kind] for kind in CONFIDENTIAL},
            votes={"helpful": sum(one.helpful for one in votes), "unhelpful": sum(one.unhelpful for one in votes)},
            whatsapp_messages=self.messages,
            accuracy=accuracy if accuracy.graded else None,
            sample=Population(self.population, stretches, sample.surplus),
        )

    def _on_channel(self, name: str) -> Service:
        return Service.of(
            self.students.by_channel.get(name, 0),
            [tally for tally in self.tallies if tally.channel == name],
            [grade for grade in self.sample.grades if self.graded_channels.get(grade.exchange) == name],
            [ticket for ticket in self.tickets if ticket.channel == name],
        )

    def _by_unit(self, units: Units, entries: Mapping[str, Entry]) -> dict[str, Service]:
        """Gives a question to the unit of its best entry's category, and a ticket to the unit that had it last."""

        @cache
        def unit_of(entry: str | None) -> str:
            unit = units.of_category(entries[entry].category if entry and entry in entries else None) or units.main
            return unit.name if unit else ""

        asked = [("" if one.ending == Ending.ERASED else unit_of(one.entry), one) for one in self.tallies]
        tickets = [(units.name_of(one.unit), one) for one in self.tickets]
        services = {
            name: Service.of(
                self.students.by_unit.get(name, 0),
                [tally for unit, tally in asked if unit == name],
                [grade for grade in self.sample.grades if unit_of(grade.predicted_entry) == name],
                [ticket for unit, ticket in tickets if unit == name],
            )
            for name in {*self.students.by_unit, *dict(asked), *dict(tickets)}
        }
        return _busiest_first(services)


def _busiest_first(services: dict[str, Service]) -> dict[str, Service]:
    return dict(sorted(services.items(), key=lambda item: (-item[1].questions, item[0])))
