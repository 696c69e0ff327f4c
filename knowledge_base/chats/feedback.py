"""Students' votes on answers and taps on choices. They are suggestions for staff, and change no answer."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import feedback
from knowledge_base.storage.upsert import upsert


@dataclass(frozen=True)
class Feedback:
    """What a student made of one exchange."""

    exchange: int
    helpful: bool | None = None  # the last vote
    chosen: str | None = None  # the entry last tapped among the choices
    none_fit: bool | None = None  # whether the last tap was "none of these"


def record_vote(transaction: Transaction, exchange: int, *, helpful: bool) -> None:
    """Stores a student's vote on an exchange, in place of any earlier one."""
    upsert(transaction, feedback, {"exchange": exchange, "helpful": helpful})


def record_tap(transaction: Transaction, exchange: int, entry: str | None) -> None:
    """Stores the choice that a student tapped. None stands for "none of these"."""
    upsert(transaction, feedback, {"exchange": exchange, "chosen": entry, "none_fit": entry is None})


def feedback_on(transaction: Transaction, exchanges: Collection[int]) -> dict[int, Feedback]:
    """Gives the feedback on those of the exchanges that have any, by the exchange's id."""
    rows = transaction.execute(select(feedback).where(feedback.c.exchange.in_(exchanges))).mappings()
    return {row["exchange"]: Feedback(**row) for row in rows}
