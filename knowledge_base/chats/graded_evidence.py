"""Reads grades together with what the bot had predicted, which the confidence is calibrated from."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select

from knowledge_base.chats.grades import Verdict
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import exchanges, grades

GradesMark = tuple[int, datetime | None]

_MARK = select(func.count(), func.max(grades.c.at))


@dataclass(frozen=True)
class GradedEvidence:
    """The evidence that was logged with a reply, and what a grader made of its question."""

    evidence: dict[str, Any]
    predicted_entry: str | None
    right_entry: str | None


def grades_mark(transaction: Transaction) -> GradesMark:
    """Gives a value that changes whenever a grade is given or corrected."""
    count, latest = transaction.execute(_MARK).one()
    return count, latest


def latest_graded(transaction: Transaction, limit: int) -> list[GradedEvidence]:
    """Lists the latest exchanges whose grade says if their best entry was right. A right excerpt does not say."""
    query = (
        select(exchanges.c.evidence, grades.c.predicted_entry, grades.c.entry)
        .join_from(grades, exchanges, exchanges.c.id == grades.c.exchange)
        .where(grades.c.verdict.not_in([Verdict.SKIPPED, Verdict.EXCERPT]))
        .order_by(grades.c.exchange.desc())
    )
    return [GradedEvidence(*row) for row in transaction.execute(query.limit(limit))]
