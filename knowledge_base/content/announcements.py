"""Stores staff's announcements. They are no part of a revision, so posting or ending one rebuilds nothing."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime

from sqlalchemy import RowMapping, bindparam, select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import announcements

_NEWEST_FIRST = select(announcements).order_by(announcements.c.id.desc())
# Every question needs it while one is in force, and making a statement takes longer than running it.
_IN_FORCE = _NEWEST_FIRST.where(announcements.c.ends > bindparam("moment"))


@dataclass(frozen=True)
class Reach:
    """What staff have decided that an announcement does and does not cover, whatever its words suggest."""

    entries: tuple[str, ...] = ()  # never sent without it
    spared_entries: tuple[str, ...] = ()  # never sent with it
    questions: tuple[str, ...] = ()  # these and their like get it
    spared_questions: tuple[str, ...] = ()  # these and their like do not


@dataclass(frozen=True, kw_only=True)
class Announcement:
    """Something that staff tell students until a set moment."""

    id: int = 0  # given when it is first stored
    text: str  # in an answer's markup
    author: str
    written: datetime  # when the text last changed, which is what "besok" counts from
    ends: datetime
    greets: bool = True  # whether every student is told, or only those who ask about it
    reach: Reach = Reach()


def announcements_in_force(transaction: Transaction, moment: datetime) -> list[Announcement]:
    """Lists those that have not ended by a moment, the newest first."""
    return [_read(row) for row in transaction.execute(_IN_FORCE, {"moment": moment}).mappings()]


def ended_announcements(transaction: Transaction, moment: datetime, *, limit: int) -> list[Announcement]:
    ended = _NEWEST_FIRST.where(announcements.c.ends <= moment).limit(limit)
    return [_read(row) for row in transaction.execute(ended).mappings()]


def find_announcement(transaction: Transaction, id: int) -> Announcement | None:
    row = transaction.execute(select(announcements).where(announcements.c.id == id)).mappings().first()
    return _read(row) if row else None


def store_announcement(transaction: Transaction, announcement: Announcement) -> Announcement:
    """Adds an announcement that has no id yet, or replaces the one with its id."""
    row = asdict(announcement)
    change = announcements.update().where(announcements.c.id == id) if (id := row.pop("id")) else announcements.insert()
    return replace(announcement, id=transaction.execute(change.values(row).returning(announcements.c.id)).scalar_one())


def _read(row: RowMapping) -> Announcement:
    return Announcement(**{**row, "reach": Reach(**{name: tuple(items) for name, items in row["reach"].items()})})
