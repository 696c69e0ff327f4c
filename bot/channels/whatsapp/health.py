"""Stores how the channel is doing, for every process and the admin site to see."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from pydantic import TypeAdapter

from bot.channels.whatsapp.faults import FOUND_BY_ASKING, Trouble
from bot.office.clock import now
from bot.tickets.notices import Notices
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import take_turns
from knowledge_base.storage.switches import Switch

logger = logging.getLogger(__name__)

_HEARD_EVERY = timedelta(minutes=1)
_TELL_EVERY = timedelta(hours=1)  # a restriction on one country comes and goes with each student


@dataclass(frozen=True)
class TroubleReport:
    """How a trouble first showed itself."""

    detail: str
    at: datetime
    is_late: bool  # Meta had accepted the message, so only a delivery proves that the trouble is over


@dataclass(frozen=True)
class WhatsAppHealth:
    """What is known of the number, its webhook and its troubles."""

    number: str = ""
    heard: datetime | None = None  # when Meta last posted about this number
    sightings: dict[str, TroubleReport] = field(default_factory=dict)  # by the trouble's name
    told: dict[str, datetime] = field(default_factory=dict)  # when the staff group last heard of each

    @property
    def troubles(self) -> dict[Trouble, TroubleReport]:
        return {trouble: self.sightings[trouble.name] for trouble in Trouble if trouble.name in self.sightings}


_STORED = TypeAdapter(WhatsAppHealth)


def health(transaction: Transaction) -> WhatsAppHealth:
    """Reads what is known of the number."""
    return _STORED.validate_python(switches.read(transaction, Switch.WHATSAPP_HEALTH) or {})


def note_number(transaction: Transaction, number: str) -> None:
    """Records that Meta knows the account. What was known of another number is forgotten."""
    _change(transaction, lambda old: replace(old if old.number in ("", number) else WhatsAppHealth(), number=number))
    clear_troubles(transaction, lambda trouble, _: trouble in FOUND_BY_ASKING)


def forget(transaction: Transaction) -> None:
    """Forgets all that is known of the number."""
    switches.clear(transaction, Switch.WHATSAPP_HEALTH)


def note_heard(transaction: Transaction) -> None:
    """Records that Meta has just posted. To save writes, the time moves at most once a minute."""
    heard = health(transaction).heard
    if heard is None or now() - heard > _HEARD_EVERY:
        _change(transaction, lambda old: replace(old, heard=now()))


def note_trouble(transaction: Transaction, trouble: Trouble, detail: str, *, is_late: bool = False) -> None:
    """Records a trouble. If it is new, the log and the staff group are told."""
    known, name = health(transaction), trouble.name
    if name in known.sightings:
        return
    logger.warning("WhatsApp: %s (%s)", trouble.value.mend, detail)
    sighting, told = {name: TroubleReport(detail, now(), is_late)}, {}
    if trouble is not Trouble.UNREACHABLE and (name not in known.told or now() - known.told[name] > _TELL_EVERY):
        Notices.within(transaction).tell_staff(f"WhatsApp: {trouble.value.advice}")
        told = {name: now()}
    _change(transaction, lambda old: replace(old, sightings=old.sightings | sighting, told=old.told | told))


def clear_troubles(transaction: Transaction, is_over: Callable[[Trouble, TroubleReport], bool]) -> None:
    """Ends each recorded trouble for which `is_over` holds."""

    def without(old: WhatsAppHealth) -> WhatsAppHealth:
        return replace(old, sightings={one.name: seen for one, seen in old.troubles.items() if not is_over(one, seen)})

    _change(transaction, without)


def _change(transaction: Transaction, change: Callable[[WhatsAppHealth], WhatsAppHealth]) -> None:
    """Writes only if something changes, and then after any other process that is doing so."""
    if change(old := health(transaction)) != old:
        take_turns(transaction, Switch.WHATSAPP_HEALTH, now())
        switches.put(transaction, Switch.WHATSAPP_HEALTH, _STORED.dump_python(change(health(transaction)), mode="json"))
