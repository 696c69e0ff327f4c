"""Which groups are the staff's, and the one-time code by which an admin says so.

A unit may have a group of its own, or a topic in one. Every other ticket goes to the general group. Where a function
takes a unit's id, None stands for the general group.
"""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from bot.office.clock import now
from knowledge_base.content.units import read_units, store_own_group, stored_groups
from knowledge_base.delivery.messages import Address
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import take_turns
from knowledge_base.storage.switches import Switch
from knowledge_base.tickets.threads import Routing, Ticket

GROUP_CHANNEL = "telegram"
CODE_LASTS = timedelta(hours=1)


@dataclass(frozen=True)
class StaffGroup:
    """The chat in which staff see and answer tickets."""

    address: Address
    title: str


@dataclass(frozen=True)
class Link:
    """Ties a unit, or the whole office, to a group."""

    unit: str | None
    group: StaffGroup | None = None  # it is kept while the bot is only muted there
    lost: str = ""  # why the bot cannot write there

    @property
    def usable(self) -> StaffGroup | None:
        return None if self.lost else self.group


@dataclass(frozen=True)
class Groups:
    """Says where each unit's tickets are posted."""

    links: Mapping[str | None, Link]  # the general one, and one for each unit that has or had its own group

    @classmethod
    def read(cls, transaction: Transaction) -> Self:
        stored = {None: switches.read(transaction, Switch.STAFF_GROUP) or {}} | stored_groups(transaction)
        return cls({unit: _as_link(unit, one) for unit, one in stored.items()})

    def link_for(self, unit: str | None) -> Link:
        """Gives a unit's own link, or else the general one.

        A unit that has lost its group keeps its own link, so that its tickets are not shown to everyone.
        """
        return self.links.get(unit, self.links[None])

    def address_of(self, ticket: Ticket) -> Address | None:
        """Gives where a ticket is posted. That is nowhere for as long as its student is picking a unit."""
        group = self.link_for(ticket.unit).usable
        return group.address if group and ticket.routing != Routing.ASKING else None

    def in_chat(self, address: Address) -> list[Link]:
        """Lists the links to an address's chat, in whichever topic, and muted or not."""
        return [link for link in self.links.values() if link.group and is_same_chat(link.group.address, address)]

    def may_handle(self, address: Address, ticket: Ticket) -> bool:
        """Whether a ticket is this chat's to read and answer. All members of a chat can read all of its topics."""
        posted = self.address_of(ticket)
        return posted is not None and is_same_chat(posted, address)


def is_same_chat(one: Address, other: Address) -> bool:
    return (one.channel, one.chat) == (other.channel, other.chat)


def staff_group(transaction: Transaction, unit: str | None = None) -> StaffGroup | None:
    """Finds the group that a unit's tickets go to, if the bot may write in it."""
    return Groups.read(transaction).link_for(unit).usable


def is_staff_group(transaction: Transaction, address: Address, *, or_muted: bool = False) -> bool:
    """Whether an address is in one of the staff's groups, in whichever topic."""
    return any(or_muted or link.usable for link in Groups.read(transaction).in_chat(address))


def store_group(transaction: Transaction, group: StaffGroup | None, unit: str | None = None, *, lost: str = "") -> None:
    """Makes a group a unit's, or none. `lost` says why the bot cannot write there, and puts the group out of use."""
    stored = {**(asdict(group) if group else {}), "lost": lost}
    if unit:
        store_own_group(transaction, unit, stored if group or lost else None)
    else:
        switches.put(transaction, Switch.STAFF_GROUP, stored)


def new_link_code(transaction: Transaction, unit: str | None = None) -> str:
    """Makes a code in place of any earlier one for this unit. The group in which it is sent becomes the unit's."""
    code = secrets.token_hex(8)
    others = [one for one in _live_codes(transaction) if one["unit"] != unit]
    new = {"hash": _hash(code), "until": (now() + CODE_LASTS).isoformat(), "unit": unit}
    switches.put(transaction, Switch.LINK_CODE, {"codes": [*others, new]})
    return code


def spend_link_code(transaction: Transaction, code: str) -> Link | None:
    """Gives the link that a code was made for, as yet with no group, or None for a code that is no good."""
    take_turns(transaction, "link codes", now())  # or two groups could spend one code at once
    codes = _live_codes(transaction)
    if not (spent := next((one for one in codes if one["hash"] == _hash(code)), None)):
        return None
    switches.put(transaction, Switch.LINK_CODE, {"codes": [one for one in codes if one is not spent]})
    unit = spent["unit"]
    return Link(unit) if unit is None or read_units(transaction).in_use(unit) else None


def _live_codes(transaction: Transaction) -> list[dict[str, Any]]:
    codes = (switches.read(transaction, Switch.LINK_CODE) or {}).get("codes", [])
    return [one for one in codes if datetime.fromisoformat(one["until"]) >= now()]


def _as_link(unit: str | None, stored: Mapping[str, Any]) -> Link:
    group = StaffGroup(Address(**stored["address"]), stored["title"]) if "address" in stored else None
    return Link(unit, group, stored.get("lost", ""))


def _hash(code: str) -> str:
    return hashlib.sha256(code.strip().lower().encode()).hexdigest()
