"""Which group is the staff's, and the one-time code by which an admin says so."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.office.clock import now
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

CODE_LASTS = timedelta(hours=1)


@dataclass(frozen=True)
class StaffGroup:
    chat: int
    title: str
    topic: int | None = None


def staff_group(transaction: Transaction) -> StaffGroup | None:
    stored = switches.read(transaction, Switch.STAFF_GROUP)
    return StaffGroup(**stored) if stored else None


def is_staff_group(transaction: Transaction, chat: int) -> bool:
    group = staff_group(transaction)
    return group is not None and group.chat == chat


def new_link_code(transaction: Transaction) -> str:
    """The group in which it is sent becomes the staff group. It replaces any earlier code."""
    code = secrets.token_hex(8)
    switches.put(transaction, Switch.LINK_CODE, {"hash": _hash(code), "until": (now() + CODE_LASTS).isoformat()})
    return code


def spend_link_code(transaction: Transaction, code: str) -> bool:
    stored = switches.read(transaction, Switch.LINK_CODE)
    if not stored or stored["hash"] != _hash(code) or datetime.fromisoformat(stored["until"]) < now():
        return False
    return switches.clear(transaction, Switch.LINK_CODE)


def _hash(code: str) -> str:
    return hashlib.sha256(code.strip().lower().encode()).hexdigest()
