"""The log of exchanges. It holds pseudonyms, and questions with personal details masked."""

import hmac
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import RowMapping, bindparam, false, func, or_, select

from knowledge_base.chats.masking import mask
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction

CONVERSATION_GAP = timedelta(minutes=15)  # after this much silence, a message starts a new conversation

# Every message needs two of these, and making a statement takes longer than running it.
_LOG = tables.exchanges.insert().returning(tables.exchanges.c.id)
_LATEST = select(tables.exchanges).order_by(tables.exchanges.c.id.desc()).limit(bindparam("limit"))
_LATEST_OF_STUDENT = _LATEST.where(tables.exchanges.c.student == bindparam("student"))

# The evidence's flags for an emergency, a report of violence, and any other message in their conversations. The first
# release set "urgent" and kept the words, so they are hidden on reading too.
CONFIDENTIAL = ("urgent", "referral", "confidential")
IS_CONFIDENTIAL = or_(
    *(func.coalesce(tables.exchanges.c.evidence[flag].as_boolean(), false()) for flag in CONFIDENTIAL)
)
IS_READABLE = (tables.exchanges.c.question != "") & ~IS_CONFIDENTIAL


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """One logged question and its reply."""

    id: int = 0  # given by the log
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    channel: str
    student: str  # a pseudonym
    group_chat: str = ""  # a pseudonym of the group that it was asked in; empty in a private chat
    question: str  # empty, like the reply, once it has expired or if it is confidential
    reply: str
    outcome: str
    entry: str | None = None
    category: str | None = None
    confidence: float = 0.0
    choices: tuple[str, ...] = ()
    articles: tuple[str, ...] = ()
    evidence: dict[str, Any] = field(default_factory=dict)
    revision: int = 0  # of the base that the reply came from
    ms: float = 0.0

    @property
    def is_confidential(self) -> bool:
        """Whether it is part of a conversation about an emergency or violence. Such words are never logged or read."""
        return any(map(self.evidence.get, CONFIDENTIAL))


def base_secret(transaction: Transaction) -> bytes:
    """Gives the random key that was made with the database and is shared by every process that opens it."""
    return bytes.fromhex(transaction.execute(select(tables.state.c.secret)).scalar_one())


def pseudonym(secret: bytes, channel: str, user: str) -> str:
    """Makes the name that stands for a channel's user or chat in the log."""
    return hmac.new(secret, f"{channel}:{user}".encode(), "sha256").hexdigest()[:20]


def log_exchange(transaction: Transaction, exchange: Exchange, *, name: str = "") -> int:
    """Logs an exchange and returns its id. `name` is the student's, if the channel shows one.

    Only the question is masked, so the reply and the evidence must hold none of the student's words.
    """
    exchange = _discreet(exchange)
    row = {**vars(exchange), "question": mask(exchange.question, name=name)}
    del row["id"]
    return int(transaction.execute(_LOG, row).scalar_one())


def withhold(transaction: Transaction, exchange: Exchange) -> None:
    """Makes a logged exchange confidential, and deletes its words."""
    change = tables.exchanges.update().where(tables.exchanges.c.id == exchange.id)
    transaction.execute(change.values(question="", reply="", evidence=exchange.evidence | {"confidential": True}))
    counted = tables.counts.update().where(tables.counts.c.exchange == exchange.id)
    transaction.execute(counted.values(missed=False))  # so that no report names its topic


def recent_exchanges(transaction: Transaction, *, student: str | None = None, limit: int = 100) -> list[Exchange]:
    """Lists the latest exchanges, of one student or of all, the newest first."""
    rows = transaction.execute(_LATEST if student is None else _LATEST_OF_STUDENT, {"student": student, "limit": limit})
    return [as_exchange(row) for row in rows.mappings()]


def find_exchange(transaction: Transaction, id: int) -> Exchange | None:
    row = transaction.execute(select(tables.exchanges).where(tables.exchanges.c.id == id)).mappings().first()
    return as_exchange(row) if row else None


def as_exchange(row: RowMapping) -> Exchange:
    """Makes an exchange of a row. A confidential one loses its words."""
    return _discreet(Exchange(**{**row, "choices": tuple(row["choices"]), "articles": tuple(row["articles"])}))


def _discreet(exchange: Exchange) -> Exchange:
    return replace(exchange, question="", reply="") if exchange.is_confidential else exchange
