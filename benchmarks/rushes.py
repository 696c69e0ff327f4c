"""Measures how often ordinary traffic is taken for a rush, and how soon a real one is noticed.

Ordinary traffic is a campus's test questions, answered by the real bot from a base that lacks a fifth of its entries.
A few subjects are far more popular than the rest, and their popularity drifts from day to day. A real rush is the
`related` questions of one of `announcements/`, asked by one student every two minutes in the midst of that traffic.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.announcements.cases import cascade_from, default_models, read_cases
from benchmarks.suites import PRACTICE, read_suite
from bot.announcing.rushes import look_for_rushes
from bot.answering.cascade import Cascade
from bot.answering.covering import Coverage
from bot.answering.reply import Reply
from bot.conversation import respond
from knowledge_base.chats.chat_log import Exchange, log_exchange
from knowledge_base.chats.feedback import record_tap
from knowledge_base.chats.rushes import rushes_since
from knowledge_base.storage.database import Database

START = datetime(2027, 3, 1, 1, tzinfo=UTC)
OPEN = timedelta(hours=10)  # in which a day's questions come
DAYS = 10
LOOK_EVERY = timedelta(minutes=10)
WITHHELD = 0.2
DRIFT = 0.3  # the standard deviation of the logarithm of a subject's popularity, between days
RUSH_STUDENTS, RUSH_GAP = 25, timedelta(minutes=2)


@dataclass
class Campus:
    """One campus's base, and its test questions by the entry that they ask for."""

    cascade: Cascade
    coverage: Coverage
    asking: list[list[tuple[str, str]]]  # the text and the right entry of each, the most popular subject first
    replies: dict[str, Reply] = field(default_factory=dict)

    def day(self, number: int, questions: int, chance: random.Random) -> list[tuple[datetime, str, str]]:
        """Draws a day's questions, each with its time and right entry."""
        weights = [chance.lognormvariate(0, DRIFT) / (rank + 2) for rank in range(len(self.asking))]
        opens = START + timedelta(number)
        drawn = chance.choices(self.asking, weights, k=questions)
        return sorted((opens + OPEN * chance.random(), *chance.choice(subject)) for subject in drawn)

    def log(self, database: Database, asked: list[tuple[datetime, str, str]]) -> set[int]:
        """Logs each question as another student's. A student who is offered the right entry takes it."""
        ids = set()
        with database.write() as transaction:
            for at, text, right in asked:
                if (reply := self.replies.get(text)) is None:
                    reply = self.replies[text] = respond(self.cascade, text)
                logged = Exchange(at=at, channel="web", student=str(at), question=text, reply="", outcome=reply.outcome)
                ids.add(id := log_exchange(transaction, replace(logged, evidence=reply.evidence())))
                if right in (choice.id for choice in reply.choices):
                    record_tap(transaction, id, right)
        return ids


@cache
def campus_named(name: str) -> Campus:
    suite, chance = read_suite(PRACTICE / name), random.Random(name)
    asking = defaultdict(list)
    for question in suite.questions:
        asking[question.id or question.text].append((question.text, question.id))
    # Entries are more popular than the questions that no entry was written for.
    ranked = sorted(asking.values(), key=lambda questions: (not questions[0][1], chance.random()))
    cascade = cascade_from(chance.sample(suite.topics, round((1 - WITHHELD) * len(suite.topics))))
    return Campus(cascade, Coverage.of(cascade, default_models()), ranked)


@contextmanager
def empty_database() -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder, closing(Database.open_file(Path(folder) / "loket.db")) as database:
        yield database


def false_alarms(campus: Campus, daily: int) -> list[int]:
    """Counts the rushes raised on each day of a new office."""
    chance, raised = random.Random(daily), [0]
    with empty_database() as database:
        for day in range(DAYS):
            campus.log(database, campus.day(day, daily, chance))
            for look in range(OPEN // LOOK_EVERY):
                look_for_rushes(database, campus.coverage, START + timedelta(day) + (look + 1) * LOOK_EVERY)
            with database.read() as transaction:
                raised.append(len(rushes_since(transaction, START)))
    return [after - before for before, after in pairwise(raised)]


def students_until_noticed(campus: Campus, daily: int, wordings: list[list[str]]) -> Iterator[int | None]:
    """Starts one rush a day after an ordinary week, and yields how many students had asked when it was raised."""
    chance = random.Random(daily)
    with empty_database() as database:
        for day in range(7 + len(wordings)):
            campus.log(database, campus.day(day, daily, chance))
            if day >= 7:
                yield _rush(campus, database, START + timedelta(day) + OPEN / 2, wordings[day - 7])


def _rush(campus: Campus, database: Database, start: datetime, wordings: list[str]) -> int | None:
    ids: set[int] = set()
    for student in range(RUSH_STUDENTS):
        at = start + student * RUSH_GAP
        ids |= campus.log(database, [(at, wordings[student % len(wordings)], "")])
        look_for_rushes(database, campus.coverage, at)
        with database.read() as transaction:
            if any(2 * len(ids & {*one.exchanges}) > len(one.exchanges) for one in rushes_since(transaction, start)):
                return student + 1
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["held_out", "fitted"], default="held_out", help="whose campuses and rushes")
    parser.add_argument("--daily", type=int, nargs="+", default=[200, 2000], help="questions a day")
    chosen = parser.parse_args()
    rushes = defaultdict(list)
    for case in read_cases(chosen.half):
        rushes[case.campus].append(case.related)
    for daily in chosen.daily:
        days = [false_alarms(campus_named(name), daily) for name in rushes]
        print(
            f"{daily} questions a day: {sum(one[0] for one in days)} false alarms in {len(days)} first days, and "
            f"{sum(sum(one[1:]) for one in days)} in {len(days) * (DAYS - 1)} later days"
        )
        waits = [wait for name in rushes for wait in students_until_noticed(campus_named(name), daily, rushes[name])]
        noticed = [wait for wait in waits if wait]
        print(f"  {len(noticed)} of {len(waits)} rushes noticed, at a median of {median(noticed)} students: {waits}")


if __name__ == "__main__":
    main()
