"""Which group is the staff's, and the one-time code by which an admin says so."""

import hashlib
import secrets
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from bot.office.clock import now
from knowledge_base.delivery.messages import Address
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

GROUP_CHANNEL = "telegram"
CODE_LASTS = timedelta(hours=1)


@dataclass(frozen=True)
class StaffGroup:
    """The chat in which staff see and answer tickets."""

    address: Address
    title: str


def staff_group(transaction: Transaction, *, or_muted: bool = False) -> StaffGroup | None:
    """Finds the linked group. One in which the bot may not write counts only if asked for."""
    stored = switches.read(transaction, Switch.STAFF_GROUP) or {}
    is_usable = "address" in stored and (or_muted or not stored.get("lost"))
    return StaffGroup(Address(**stored["address"]), stored["title"]) if is_usable else None


def is_staff_group(transaction: Transaction, address: Address, *, or_muted: bool = False) -> bool:
    """Whether an address is in the staff group, in whichever topic."""
    group = staff_group(transaction, or_muted=or_muted)
    return group is not None and (group.address.channel, group.address.chat) == (address.channel, address.chat)


def store_group(transaction: Transaction, group: StaffGroup | None, *, lost: str = "") -> None:
    """Makes a group the staff's, or none. `lost` says why the bot cannot write there, and puts the group out of use."""
    switches.put(transaction, Switch.STAFF_GROUP, {**(asdict(group) if group else {}), "lost": lost})


def why_lost(transaction: Transaction) -> str:
    """Says why the last staff group stopped working. It is empty if one is linked, or an admin unlinked it."""
    return str((switches.read(transaction, Switch.STAFF_GROUP) or {}).get("lost", ""))


def new_link_code(transaction: Transaction) -> str:
    """Makes a code in place of any earlier one. The group in which it is sent becomes the staff group."""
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
