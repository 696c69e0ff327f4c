"""Draws the random sample that accuracy is measured on.

Every question has a lot: a random number, drawn once. Staff are shown the ungraded question with the lowest lot in the
period that they chose, and each grade remembers the questions that it was drawn from: its frame.

A frame's depth is the lowest lot in it that is still ungraded. Pick any cut-off and take the frames that are at least
that deep. Their grades below the cut-off are the lowest lots of those frames, and so a simple random sample of them.
The sample is that of the cut-off which keeps the most grades. Grading only adds frames and deepens them, so the sample
never shrinks, and the choice of cut-off never looks at whether the bot was right.
"""

import math
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, exists, false, func, or_, select

from knowledge_base.chats.chat_log import IS_CONFIDENTIAL, IS_READABLE
from knowledge_base.chats.counts import QUESTIONS, UNINDEXED_EXCHANGE, UNINDEXED_LOT, UNINDEXED_SLOT, Slots
from knowledge_base.chats.grades import Grade, Verdict, grades_in
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import counts, exchanges, grades

# Below this many questions, sorting them is quicker than walking every lot in the log until one of theirs comes up.
_FEW = 2_000
_IS_LOGGED = exchanges.c.id == counts.c.exchange


@dataclass(frozen=True)
class Lot:
    """A question's position in the random order from which the sample is drawn."""

    exchange: int
    slot: int
    lot: float


@dataclass(frozen=True)
class Sample:
    """The grades that a period's accuracy is worked out from."""

    grades: list[Grade]  # including the skipped
    stretches: list[Slots]  # the parts of the period that they were drawn from
    last_exchange: int  # the end of the log at the latest of those draws
    surplus: int  # grades that join once the rest of the period is graded as deeply


@dataclass(frozen=True)
class _SamplingFrame:
    """The questions that a grade was drawn from: those in some slots, as far as the log then went."""

    slots: Slots
    last_exchange: int

    def holds(self, question: Lot | Grade) -> bool:
        return question.slot in self.slots and question.exchange <= self.last_exchange


def next_to_grade(transaction: Transaction, slots: Slots, *, besides: Collection[int] = ()) -> Lot | None:
    """Finds the ungraded question with the lowest lot that still has its text, passing over the exchanges `besides`."""
    is_readable = exists().where(_IS_LOGGED, IS_READABLE)
    return _lowest_ungraded(transaction, [slots], is_readable & counts.c.exchange.not_in(besides))


def first_readable(transaction: Transaction, since: datetime) -> datetime | None:
    """Finds the time of the first exchange from `since` on whose text has not expired."""
    log = exchanges.c
    query = select(log.at).where(log.at >= since, log.question != "").order_by(log.at).limit(1)
    first: datetime | None = transaction.scalar(query)
    return first


def place_in_draw(transaction: Transaction, exchange: int) -> Lot | None:
    """Finds an exchange's lot. Only questions have one."""
    query = select(counts.c.exchange, counts.c.slot, counts.c.lot).where(counts.c.lot.is_not(None))
    row = transaction.execute(query.where(counts.c.exchange == exchange)).first()
    return Lot(*row) if row else None


def sample_of(transaction: Transaction, slots: Slots, *, among: list[Grade] | None = None) -> Sample:
    """Picks the largest random sample from a period's grades. `among` saves reading the grades again."""
    given = [grade for grade in (grades_in(transaction, slots) if among is None else among) if grade.slot in slots]
    if not given:
        return Sample([], [], 0, 0)
    drawn_from = {
        _SamplingFrame(Slots(one.frame_first, one.frame_end) & slots, one.frame_last_exchange) for one in given
    }
    depths = _depths(transaction, drawn_from, highest=max(grade.lot for grade in given))
    deepest_first = list(reversed(depths))
    # A grade is in the sample for every cut-off above its lot, up to the depth of the deepest frame that holds it.
    limits = {one: next(depths[frame] for frame in deepest_first if frame.holds(one)) for one in given}
    judged = [one for one in given if one.verdict is not Verdict.SKIPPED and one.lot < limits[one]]
    starts, ends = sorted(one.lot for one in judged), sorted(limits[one] for one in judged)
    cut_off = max(depths.values(), key=lambda depth: (bisect_left(starts, depth) - bisect_left(ends, depth), -depth))
    taken = [grade for grade in given if grade.lot < cut_off <= limits[grade]]
    return Sample(taken, *_extent([frame for frame in depths if depths[frame] >= cut_off]), len(given) - len(taken))


def population(transaction: Transaction, sample: Sample) -> int:
    """Counts the questions that the sample speaks for."""
    drawn_from = (sample.last_exchange >= UNINDEXED_EXCHANGE) & counts.c.kind.in_(QUESTIONS)
    query = select(func.count()).where(drawn_from)
    return sum(transaction.scalar(query.where(slots.hold(counts.c.slot))) or 0 for slots in sample.stretches)


def _depths(transaction: Transaction, frames: set[_SamplingFrame], *, highest: float) -> dict[_SamplingFrame, float]:
    """Finds each frame's depth, the shallowest first. Any depth above the `highest` lot graded is as good as infinite.

    A question whose text expired ungraded limits the depth like any other. An erased or confidential one is passed
    over.
    """
    depths: dict[_SamplingFrame, float] = {}
    passed = -1.0
    while remaining := frames - depths.keys():
        stretches, last = _extent(remaining)
        condition = (last >= UNINDEXED_EXCHANGE) & exists().where(_IS_LOGGED, ~IS_CONFIDENTIAL)
        gap = _lowest_ungraded(transaction, stretches, condition, above=passed, up_to=highest)
        if gap is None:
            return depths | dict.fromkeys(remaining, math.inf)
        depths |= {frame: gap.lot for frame in remaining if frame.holds(gap)}
        passed = gap.lot
    return depths


def _extent(frames: Collection[_SamplingFrame]) -> tuple[list[Slots], int]:
    """Joins the frames' slots into stretches, and gives the last exchange in any of them."""
    stretches: list[Slots] = []
    for slots in sorted({frame.slots for frame in frames}):
        if stretches and slots.first <= stretches[-1].end:
            stretches[-1] = Slots(stretches[-1].first, max(stretches[-1].end, slots.end))
        else:
            stretches.append(slots)
    return stretches, max(frame.last_exchange for frame in frames)


def _lowest_ungraded(
    transaction: Transaction,
    stretches: list[Slots],
    condition: ColumnElement[bool],
    *,
    above: float = -1,
    up_to: float = 1,
) -> Lot | None:
    def inside(slot: ColumnElement[int]) -> ColumnElement[bool]:
        return or_(false(), *(slots.hold(slot) for slots in stretches))

    some = select(counts.c.slot).where(inside(counts.c.slot)).limit(_FEW).subquery()
    is_few = transaction.scalar(select(func.count()).select_from(some)) != _FEW
    lot, slot = (UNINDEXED_LOT, counts.c.slot) if is_few else (counts.c.lot, UNINDEXED_SLOT)
    is_graded = exists().where(grades.c.exchange == counts.c.exchange)
    query = select(counts.c.exchange, counts.c.slot, counts.c.lot).where(inside(slot), ~is_graded, condition)
    row = transaction.execute(query.where(lot > above, lot <= up_to).order_by(lot).limit(1)).first()
    return Lot(*row) if row else None
