"""The random sample that accuracy is measured on.

Every question has a lot, a random number drawn once. Staff are always shown the ungraded question with the lowest lot
in the period that they chose, and each grade remembers that period: its frame. For any period, the sample is the
questions inside frames whose lot is below that of the first ungraded one. The lowest n lots of any set are a simple
random sample of it, so a week that was graded deeply weighs no more in its month than one that was not.
"""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, exists, false, func, or_, select

from knowledge_base.chats.chat_log import Exchange, as_exchange
from knowledge_base.chats.counts import QUESTIONS, UNINDEXED_EXCHANGE, UNINDEXED_LOT, UNINDEXED_SLOT, Slots, counts
from knowledge_base.chats.grades import Grade, grades, grades_in
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import exchanges

# Below this many questions, sorting them is quicker than walking every lot in the log until one of theirs comes up.
_FEW = 2_000


@dataclass(frozen=True)
class Lot:
    """A question's place in the draw."""

    exchange: int
    slot: int
    lot: float


@dataclass(frozen=True)
class Sample:
    grades: list[Grade]  # the skipped among them
    frames: list[Slots]  # the parts of the period that it was drawn from
    last_exchange: int  # the end of the log at the latest draw
    surplus: int  # grades that wait until the rest of the period is graded as deeply


def next_to_grade(transaction: Transaction, slots: Slots) -> Lot | None:
    return _lowest_ungraded(transaction, [slots], exists().where(_logged(), exchanges.c.question != ""))


def first_readable(transaction: Transaction, since: datetime) -> datetime | None:
    log = exchanges.c
    query = select(log.at).where(log.at >= since, log.question != "").order_by(log.at).limit(1)
    first: datetime | None = transaction.scalar(query)
    return first


def place_in_draw(transaction: Transaction, exchange: int) -> Lot | None:
    query = select(counts.c.exchange, counts.c.slot, counts.c.lot).where(counts.c.lot.is_not(None))
    row = transaction.execute(query.where(counts.c.exchange == exchange)).first()
    return Lot(*row) if row else None


def asked_before(transaction: Transaction, exchange: Exchange, *, within: timedelta) -> Exchange | None:
    """The same student's previous exchange, without which a grader cannot read a follow-up."""
    log = exchanges.c
    query = select(exchanges).where(log.student == exchange.student, log.id < exchange.id)
    row = transaction.execute(query.order_by(log.id.desc()).limit(1)).mappings().first()
    return as_exchange(row) if row and exchange.at - row["at"] < within else None


def sample_of(transaction: Transaction, slots: Slots, *, among: list[Grade] | None = None) -> Sample:
    """`among` saves reading the grades again, for a part of a period whose grades are at hand.

    A question whose text expired ungraded ends the sample like any other. An erased one is passed over.
    """
    among = grades_in(transaction, slots) if among is None else among
    given = [grade for grade in among if slots.first <= grade.slot < slots.end]
    if not given:
        return Sample([], [], 0, 0)
    frames = _merged({Slots(grade.frame_first, grade.frame_end) & slots for grade in given})
    last = max(grade.frame_last_exchange for grade in given)
    gap = _lowest_ungraded(transaction, frames, (last >= UNINDEXED_EXCHANGE) & exists().where(_logged()))
    taken = [grade for grade in given if grade.lot < (gap.lot if gap else math.inf)]
    return Sample(taken, frames, last, len(given) - len(taken))


def population(transaction: Transaction, sample: Sample) -> int:
    """How many questions the sample speaks for."""
    drawn_from = (sample.last_exchange >= UNINDEXED_EXCHANGE) & counts.c.kind.in_(QUESTIONS)
    query = select(func.count()).where(drawn_from)
    return sum(transaction.scalar(query.where(frame.hold(counts.c.slot))) or 0 for frame in sample.frames)


def _lowest_ungraded(transaction: Transaction, frames: list[Slots], condition: ColumnElement[bool]) -> Lot | None:
    def inside(slot: ColumnElement[int]) -> ColumnElement[bool]:
        return or_(false(), *(frame.hold(slot) for frame in frames))

    some = select(counts.c.slot).where(inside(counts.c.slot)).limit(_FEW).subquery()
    is_few = transaction.scalar(select(func.count()).select_from(some)) != _FEW
    lot, slot = (UNINDEXED_LOT, counts.c.slot) if is_few else (counts.c.lot, UNINDEXED_SLOT)
    query = select(counts.c.exchange, counts.c.slot, counts.c.lot).where(
        lot >= 0,  # only questions have one
        inside(slot),
        ~exists().where(grades.c.exchange == counts.c.exchange),
        condition,
    )
    row = transaction.execute(query.order_by(lot).limit(1)).first()
    return Lot(*row) if row else None


def _logged() -> ColumnElement[bool]:
    return exchanges.c.id == counts.c.exchange


def _merged(frames: set[Slots]) -> list[Slots]:
    merged: list[Slots] = []
    for frame in sorted(filter(None, frames)):
        if merged and frame.first <= merged[-1].end:
            merged[-1] = Slots(merged[-1].first, max(merged[-1].end, frame.end))
        else:
            merged.append(frame)
    return merged
