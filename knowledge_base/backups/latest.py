"""Records the latest backup, which the admin site's home page shows."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

_OVERDUE = timedelta(days=1, hours=2)


@dataclass(frozen=True)
class LatestBackup:
    """The newest backup by any machine, and why a later attempt failed, if one did."""

    at: datetime | None = None
    place: str = ""
    failure: str = ""

    @property
    def is_overdue(self) -> bool:
        """Whether the daily backup has been missed."""
        return self.at is not None and datetime.now(UTC) - self.at > _OVERDUE


def latest_backup(transaction: Transaction) -> LatestBackup:
    """Reads what is recorded of the latest backup. Its fields are empty if there has been none."""
    if not (stored := switches.read(transaction, Switch.BACKUP)):
        return LatestBackup()
    return LatestBackup(stored["at"] and datetime.fromisoformat(stored["at"]), stored["place"], stored["failure"])


def record_latest(transaction: Transaction, latest: LatestBackup) -> None:
    """Records a backup, or a failure, for every process to see."""
    switches.put(transaction, Switch.BACKUP, vars(latest) | {"at": latest.at and latest.at.isoformat()})
