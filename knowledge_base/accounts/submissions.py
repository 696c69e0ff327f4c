"""Remembers the forms that staff have lately sent, so that every process recognises a second copy of one."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import select

from knowledge_base.accounts.accounts import TOKEN_LIFETIME, TokenKind
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import submissions
from knowledge_base.storage.upsert import insert_new


@dataclass(frozen=True)
class Submission:
    """A form that was sent. Its outcome is None until the process that took it has finished."""

    at: datetime
    outcome: bytes | None


def begin_submission(transaction: Transaction, id: str) -> bool:
    """Takes a submission in hand, or returns False if another copy of it was first."""
    now = datetime.now(UTC)
    transaction.execute(submissions.delete().where(submissions.c.at < now - TOKEN_LIFETIME[TokenKind.SESSION]))
    return insert_new(transaction, submissions, {"id": id, "at": now})


def find_submission(transaction: Transaction, id: str) -> Submission | None:
    """Finds an earlier copy of a form, if one was sent within a session's lifetime."""
    row = transaction.execute(select(submissions.c.at, submissions.c.outcome).where(submissions.c.id == id)).first()
    return Submission(*row) if row else None


def finish_submission(transaction: Transaction, id: str, outcome: bytes) -> None:
    """Stores the response to a form, which any later copy of it gets too."""
    transaction.execute(submissions.update().where(submissions.c.id == id).values(outcome=outcome))


def forget_submission(transaction: Transaction, id: str) -> None:
    """Forgets a form, so that it can be sent again."""
    transaction.execute(submissions.delete().where(submissions.c.id == id))
