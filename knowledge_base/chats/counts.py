"""Keeps one narrow row for each exchange, with no words and no pseudonym, for reports to count.

Reports add these up, since a million of them scan in a fraction of the time that the chat log does, and they outlast
both expiry and erasure. Each question also gets its lot here: the random number by which it enters the graded sample.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from sqlalchemy import (
    ColumnElement,
    RowMapping,
    case,
    exists,
    func,
    select,
)

from knowledge_base.chats.chat_log import CONFIDENTIAL
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.tables import counts, exchanges, state

SIMULATED = "simulasi"  # how the pseudonyms of the demo's history start, and the channel of its tickets
QUESTIONS = ("answer", "article", "choices", "unknown")  # the kinds that the bot tried to answer
TAP, SMALLTALK = "tap", "smalltalk"
ANNOUNCED = "announced"  # the outcome and kind of a question that got an announcement and nothing else

# Every time zone's days and hours start on a quarter of an hour.
SLOT = timedelta(minutes=15)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MISSES = ("doubtful", "no_match", "out_of_date")
_BATCH = 5_000
# On PostgreSQL an exchange can commit after one with a higher id.
_LOOK_BACK = 2_000


@dataclass(frozen=True, order=True)
class Slots:
    """A stretch of time in quarters of an hour, from `first` up to but not including `end`."""

    first: int
    end: int

    @classmethod
    def between(cls, start: datetime, end: datetime) -> Self:
        return cls(slot_of(start), slot_of(end))

    def __and__(self, other: "Slots") -> "Slots":
        return Slots(max(self.first, other.first), min(self.end, other.end))

    def __contains__(self, slot: int) -> bool:
        return self.first <= slot < self.end

    def hold(self, slot: ColumnElement[int]) -> ColumnElement[bool]:
        """Makes the SQL condition that a slot lies in this stretch."""
        return (slot >= self.first) & (slot < self.end)


# For a query that must walk another column's index: with no statistics, SQLite may take these and sort a million rows.
UNINDEXED_SLOT = counts.c.slot + 0
UNINDEXED_EXCHANGE = counts.c.exchange + 0
UNINDEXED_LOT = counts.c.lot + 0
UNINDEXED_KIND = counts.c.kind.concat("")


def slot_of(moment: datetime) -> int:
    """Numbers the quarter of an hour that a moment falls in."""
    return (moment - _EPOCH) // SLOT


def start_of(slot: int) -> datetime:
    """Gives the moment at which a quarter of an hour starts."""
    return _EPOCH + slot * SLOT


def last_counted(transaction: Transaction) -> int:
    """Gives the id of the newest exchange that has been counted, or 0."""
    return int(transaction.scalar(select(func.max(counts.c.exchange))) or 0)


def catch_up(database: Database, draw: Callable[[], float] = random.random) -> None:
    """Counts all that was logged since the last call."""
    while count_batch(database, draw):
        pass


def count_batch(database: Database, draw: Callable[[], float] = random.random) -> bool:
    """Counts one batch, small enough to delay no reply and no shutdown. Returns True if more may be waiting."""
    with database.read() as transaction:
        rows = {row["id"]: _count(row, draw) for row in _uncounted(transaction)}
    if rows:
        with database.write() as transaction:
            transaction.execute(select(state.c.id).with_for_update())  # another process may be counting too
            counted = set(transaction.scalars(select(counts.c.exchange).where(counts.c.exchange >= min(rows))))
            if new := [row for id, row in rows.items() if id not in counted]:
                transaction.execute(counts.insert(), new)
    return len(rows) == _BATCH


def _uncounted(transaction: Transaction) -> list[RowMapping]:
    log = exchanges.c
    reason = log.evidence["reason"].as_string().label("reason")
    wordless = ((log.question == "") & (log.reply != "")).label("wordless")
    confidential = case(*((log.evidence[kind].as_boolean(), kind) for kind in CONFIDENTIAL)).label("confidential")
    query = select(log.id, log.at, log.channel, log.student, log.outcome, log.entry, log.ms)
    query = query.add_columns(reason, wordless, confidential).where(
        log.id > last_counted(transaction) - _LOOK_BACK, ~exists().where(counts.c.exchange == log.id)
    )
    return list(transaction.execute(query.order_by(log.id).limit(_BATCH)).mappings())


def _count(row: RowMapping, draw: Callable[[], float]) -> dict[str, object]:
    if row["confidential"]:
        kind = row["confidential"]
    elif row["reason"] in ("courtesy", "no_words"):
        kind = SMALLTALK
    else:  # a tap on an entry that has lapsed is logged with no question
        kind = TAP if row["reason"] == "chosen" or row["wordless"] else row["outcome"]
    return {
        "exchange": row["id"],
        "slot": slot_of(row["at"]),
        "kind": kind,
        "entry": row["entry"] if row["outcome"] == "answer" and kind not in (SMALLTALK, *CONFIDENTIAL) else None,
        "ms": round(row["ms"]),
        "simulated": row["student"].startswith(SIMULATED),
        "channel": row["channel"],
        "lot": draw() if kind in QUESTIONS else None,
        "missed": kind in QUESTIONS and row["reason"] in _MISSES,
    }
