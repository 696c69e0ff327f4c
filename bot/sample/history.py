"""The demo's simulated chat history.

The questions in questions.csv are model-written, each with a model's label of its right answer. The replies are the
real bot's. Who asked when and where, and every tap, vote and ticket, is drawn from a seeded generator. The grades are
the labels.
"""

import csv
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from pathlib import Path
from random import Random

from bot.answering.live_base import LiveBase
from bot.answering.reply import Outcome, Reply
from bot.conversation import respond
from bot.conversation.exchanges import Student, label_shown, log_reply
from bot.office.clock import now
from bot.office.hours import Office
from bot.quality.reports.period import Period, read_month
from bot.quality.review.grading import Judgement, frame_of, record_grade
from knowledge_base.chats import feedback
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.counts import SIMULATED, catch_up
from knowledge_base.chats.grades import Verdict
from knowledge_base.chats.sampling import next_to_grade
from knowledge_base.chats.simulation import backdate
from knowledge_base.content.units import read_units
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Note, Ticket

QUESTIONS_FILE = Path(__file__).with_name("questions.csv")
LEAST_DAYS = 60  # so that the last 30 have a period before them
A_WORKING_DAY = (14, 26)  # questions on average, at the history's start and at its end
STUDENTS = 600
GRADED = 240  # exchanges
WAITING = 4  # tickets left unanswered
_CHANNELS = ("whatsapp", "whatsapp", "whatsapp", "telegram", "telegram", "web", "web")  # dealt to students in turn
_IN_AN_ARTICLE = "artikel"
# The weight of each hour of the day, from midnight.
_BUSY_HOURS = (1, 0, 0, 0, 0, 1, 2, 5, 10, 14, 15, 12, 7, 11, 11, 8, 6, 4, 3, 6, 7, 5, 3, 1)
_SEEDS = (4, 5, 6, 7)
_STAFF = "Petugas simulasi"


@dataclass(frozen=True)
class _Script:
    question: str
    right: str  # an entry's id, "artikel", or nothing
    weight: int
    reply: Reply

    @property
    def is_met(self) -> bool:
        return self.right == (_IN_AN_ARTICLE if self.reply.outcome is Outcome.ARTICLE else self.reply.id)

    @property
    def chance_of_ticket(self) -> float:
        """Half of the students whose answer the base lacks go to staff, and a few of the others."""
        if self.reply.outcome is Outcome.SMALLTALK:
            return 0
        return 0.025 if self.right else 0.5

    @property
    def judgement(self) -> Judgement:
        if self.right == _IN_AN_ARTICLE:
            return Judgement(Verdict.EXCERPT if self.is_met else Verdict.ARTICLE)
        return Judgement(Verdict.ENTRY, self.right) if self.right else Judgement(Verdict.NO_ANSWER)


def simulate_history(live_base: LiveBase) -> None:
    """Fills the log with two months or more of questions, votes, tickets and grades."""
    office = live_base.cascade.office
    history = _history(office)
    # A generator each, so that the day's later hours add to the history and do not redraw it.
    times, topics, reactions, lots = map(Random, _SEEDS)
    with QUESTIONS_FILE.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    scripts = [
        _Script(text, right, int(weight), replace(respond(live_base.cascade, text), also=()))
        for text, right, weight in rows
    ]
    asked: dict[int, tuple[_Script, Exchange]] = {}
    with live_base.database.write() as transaction:
        for at in _moments(office, history, times):
            (script,) = topics.choices(scripts, [one.weight for one in scripts])
            number = topics.randrange(STUDENTS)
            student = Student(_CHANNELS[number % len(_CHANNELS)], f"{SIMULATED}-{number}")
            exchange = _log(transaction, script.reply, student, at)
            asked[exchange.id] = script, exchange
            _react(transaction, live_base, script, exchange, reactions)
        to_staff = [one for script, one in asked.values() if reactions.random() < script.chance_of_ticket]
        _open_tickets(transaction, office, to_staff[::-1], times)
    catch_up(live_base.database, lots.random)
    with live_base.database.write() as transaction:
        frame = frame_of(transaction, office, history.slots)
        for _ in range(GRADED):
            if drawn := next_to_grade(transaction, frame):
                judgement = asked[drawn.exchange][0].judgement
                record_grade(transaction, drawn.exchange, judgement, frame=frame, grader=_STAFF)


def _history(office: Office) -> Period:
    """Reaches back far enough for last month to be compared with the whole month before it."""
    last_month = Period.month_of(office, read_month("last", office.today()))
    return Period.chosen(office, min(last_month.before(now()).first, office.today() - timedelta(LEAST_DAYS)))


def _moments(office: Office, history: Period, random: Random) -> list[datetime]:
    moments, days, (start, end) = [], history.days, A_WORKING_DAY
    for place, day in enumerate(days):
        usual = start + (end - start) * place / len(days)
        is_working_day = office.hours[day.weekday()] and not office.holidays.holiday_on(day)
        count = round(usual * random.uniform(0.7, 1.3) * (1 if is_working_day else 0.4))
        hours = random.choices(range(24), _BUSY_HOURS, k=count)
        moments += [datetime.combine(day, time(hour, random.randrange(60)), office.zone) for hour in hours]
    return sorted(moment for moment in moments if moment < now())


def _log(transaction: Transaction, reply: Reply, student: Student, at: datetime) -> Exchange:
    id = log_reply(transaction, student, reply)[0]
    return backdate(transaction, id, at)


def _react(transaction: Transaction, live_base: LiveBase, script: _Script, exchange: Exchange, random: Random) -> None:
    if exchange.choices and random.random() < 0.7:
        chosen = script.right if script.right in exchange.choices else None
        feedback.record_tap(transaction, exchange.id, chosen)
        if chosen:
            reply = live_base.cascade.chosen(chosen, label_shown([exchange], chosen))
            _log(transaction, reply, Student(exchange.channel, exchange.student), exchange.at)
    elif script.reply.is_answer and random.random() < (0.2 if script.is_met else 0.5):
        feedback.record_vote(transaction, exchange.id, helpful=script.is_met and random.random() < 0.93)


def _open_tickets(transaction: Transaction, office: Office, newest_first: list[Exchange], random: Random) -> None:
    units = read_units(transaction)
    for place, exchange in reversed(list(enumerate(newest_first))):
        unit = units.of_category(exchange.category) or units.main
        ticket = Ticket(
            student=exchange.student,
            channel=SIMULATED,  # so that no reply is ever sent to a chat service
            address="0",
            name="Mahasiswa simulasi",
            exchange=exchange.id,
            opened=exchange.at,
            unit=unit.id if unit else None,
        )
        id = threads.add_ticket(transaction, ticket)
        threads.add_note(transaction, Note(ticket=id, at=exchange.at, text=exchange.question))
        answered = office.opens(exchange.at) + timedelta(minutes=random.lognormvariate(3.5, 0.9))
        if place < WAITING or answered > now():
            threads.save_ticket(transaction, replace(ticket, id=id, due=office.reply_due(exchange.at)))
        else:
            threads.save_ticket(
                transaction, replace(ticket, id=id, answered=answered, owner=SIMULATED, owner_name=_STAFF)
            )
            threads.add_note(
                transaction, Note(ticket=id, at=answered, from_staff=True, author=_STAFF, text="(Balasan simulasi.)")
            )
            threads.seal_ticket(transaction, replace(ticket, id=id), answered)
