"""Records the latest backup, which the admin site's home page shows."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

_OVERDUE = timedelta(days=1, hours=2)


@dataclass(frozen=True)
class Latest:
    """The newest backup by any machine, and why a later attempt failed, if one did."""

    at: datetime | None = None
    place: str = ""
    failure: str = ""

    @property
    def is_overdue(self) -> bool:
        return self.at is not None and datetime.now(UTC) - self.at > _OVERDUE


def latest_backup(transaction: Transaction) -> Latest:
    if not (stored := switches.read(transaction, Switch.BACKUP)):
        return Latest()
    return Latest(stored["at"] and datetime.fromisoformat(stored["at"]), stored["place"], stored["failure"])


def record_latest(transaction: Transaction, latest: Latest) -> None:
    switches.put(transaction, Switch.BACKUP, vars(latest) | {"at": latest.at and latest.at.isoformat()})
