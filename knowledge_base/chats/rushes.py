"""Reads the questions of the last hours and days, and stores the rushes that are found among them."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, false, func, select

from knowledge_base.chats.chat_log import IS_READABLE
from knowledge_base.chats.counts import SIMULATED
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import exchanges, feedback, rushes

_log = exchanges.c
_REASON = _log.evidence["reason"].as_string()
_IS_QUESTION = _REASON.not_in(("courtesy", "no_words", "too_long", "chosen", "rejected", "topics", "unfinished"))
_UNANSWERED = ("no_match", "out_of_date", "doubtful", "doubtful_article", "personal_records", "wants_staff")
_IS_MISSED = (
    ((_REASON.in_(_UNANSWERED) & feedback.c.chosen.is_(None)) | ~feedback.c.helpful)
    & _log.evidence["announcements"].as_string().is_(None)
    & (_log.outcome != "paused")
    & ~_log.student.startswith(SIMULATED)
)


@dataclass(frozen=True)
class Asked:
    """A logged question, as masked, with who asked it."""

    exchange: int
    at: datetime
    student: str
    question: str
    outcome: str
    entry: str | None
    is_missed: bool  # it got no answer, choices of which none was taken, or a thumb down, and had no announcement


@dataclass(frozen=True, kw_only=True)
class Rush:
    """Many students' missed questions about one thing."""

    id: int = 0  # given when it is first stored
    latest: datetime  # when the last of them was asked
    exchanges: list[int]
    is_settled: bool = False  # staff have posted an announcement for it, or waved it away


def questions_between(transaction: Transaction, start: datetime, end: datetime, *, limit: int) -> list[Asked]:
    """Lists what students asked after one moment and up to another, the newest first. None of it is confidential."""
    return _asked(transaction, (_log.at > start) & (_log.at <= end) & _IS_QUESTION, limit)


def questions_of(transaction: Transaction, ids: Collection[int]) -> list[Asked]:
    """Lists those of some exchanges that have not since been erased or made confidential."""
    return _asked(transaction, _log.id.in_(ids), len(ids))


def rushes_since(transaction: Transaction, moment: datetime) -> list[Rush]:
    """Lists the rushes that were still going on at a moment, the newest first."""
    query = select(rushes).where(rushes.c.latest >= moment).order_by(rushes.c.id.desc())
    return [Rush(**row) for row in transaction.execute(query).mappings()]


def add_rush(transaction: Transaction, rush: Rush) -> int:
    """Stores a new rush, and returns its id."""
    row = {name: value for name, value in asdict(rush).items() if name != "id"}
    return int(transaction.execute(rushes.insert().values(row).returning(rushes.c.id)).scalar_one())


def extend_rush(transaction: Transaction, id: int, exchanges: list[int], latest: datetime) -> None:
    """Replaces a rush's exchanges with a list that has grown."""
    transaction.execute(rushes.update().where(rushes.c.id == id).values(exchanges=exchanges, latest=latest))


def settle_rush(transaction: Transaction, id: int) -> None:
    """Notes that a rush needs nothing more from staff."""
    transaction.execute(rushes.update().where(rushes.c.id == id).values(is_settled=True))


def _asked(transaction: Transaction, condition: ColumnElement[bool], limit: int) -> list[Asked]:
    columns = _log.id, _log.at, _log.student, _log.question, _log.outcome, _log.entry
    query = select(*columns, func.coalesce(_IS_MISSED, false())).select_from(exchanges.outerjoin(feedback))
    newest_first = query.where(condition, IS_READABLE).order_by(_log.at.desc()).limit(limit)
    return [Asked(*row) for row in transaction.execute(newest_first)]
