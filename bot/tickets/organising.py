"""Adds, changes and removes units, for the admin site and the command line alike."""

from collections.abc import Collection
from dataclasses import replace

from bot.office import staff_texts
from bot.office.clock import now
from bot.office.units import check_hours
from bot.tickets import linking, staff_side
from bot.tickets.harm_reports import holds_report
from bot.tickets.moving import move
from bot.tickets.notices import Notices
from bot.tickets.picking import PICK_WITHIN, settle_unpicked
from bot.tickets.staff_side import Staff
from knowledge_base.accounts.accounts import Account, all_accounts
from knowledge_base.accounts.visibility import visibility_of
from knowledge_base.cleaning import printable_line
from knowledge_base.content import units
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.units import Unit
from knowledge_base.delivery.messages import Message
from knowledge_base.errors import ChangeRefused, LoketError
from knowledge_base.markup import Span
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Routing

MAX_NAME = 40  # characters, since it goes on a button
MAX_DUTIES = 100
MAX_UNITS = 50  # each has a button in the staff group, where a message takes a hundred


def save(transaction: Transaction, unit: Unit) -> Unit:
    """Checks and stores a new or changed unit. Reply times that were already promised stay."""
    name, duties, hours = map(printable_line, (unit.name, unit.duties, unit.hours.strip().replace("\n", "; ")))
    notices = Notices.within(transaction)
    if not 0 < len(name) <= MAX_NAME or len(duties) > MAX_DUTIES:
        raise ChangeRefused(
            f"A unit's name has 1 to {MAX_NAME} characters, and its duties at most {MAX_DUTIES}.",
            f"Tulis nama unit, paling banyak {MAX_NAME} karakter. Urusannya paling banyak {MAX_DUTIES}.",
        )
    if (twin := notices.units.named(name)) and twin.id != unit.id:
        raise ChangeRefused(f"The unit {twin.name} exists already.", f"Unit {twin.name} sudah ada.")
    if sum(one.id != unit.id for one in notices.units) >= MAX_UNITS:
        raise ChangeRefused(f"There can be at most {MAX_UNITS} units.", f"Jumlah unit paling banyak {MAX_UNITS}.")
    try:
        if hours:
            check_hours(notices.office, hours)
    except LoketError as error:
        advice = "Tulis hari dan jam bukanya dalam zona waktu kantor, misalnya “Senin-Jumat 08.00-15.00”."
        raise ChangeRefused(str(error), f"Jam layanan itu tidak terbaca. {advice}") from error
    saved = units.save_unit(transaction, replace(unit, name=name, duties=duties, hours=hours))
    _release_hidden(transaction)  # a second unit hides the first's tickets from other editors
    return saved


def remove(transaction: Transaction, unit: Unit, heir: Unit | None, staff: Staff) -> int:
    """Removes a unit, and returns how many open tickets it had.

    The heir gets those, its categories and any reports of harm, but not its editors or its closed tickets. Only the
    last unit needs no heir.
    """
    notices = Notices.within(transaction)
    others = [one for one in notices.units if one.id != unit.id]
    if others and heir not in others:
        names = ", ".join(one.name for one in others)
        raise ChangeRefused(f"Name the unit that takes over, with --to: {names}.", "Pilih unit penggantinya.")
    heir = heir if others else None
    if heir and notices.units.for_reports == unit:
        units.save_unit(transaction, replace(heir, takes_reports=True))
    units.save_unit(transaction, replace(unit, is_removed=True, takes_reports=False))
    units.set_members(transaction, unit.id, ())
    for category, own in notices.units.categories.items():
        if own == unit.id:
            units.assign_category(transaction, category, heir.id if heir else None)
    ids = [ticket.id for ticket in threads.open_tickets(transaction) if ticket.unit == unit.id]
    for id in ids if heir else ():
        _inherit(transaction, id, heir, by=staff.name)
    linking.unlink(transaction, unit.id)
    threads.leave_unit(transaction, unit.id)
    if len(others) == 1:  # nothing is left to pick from
        settle_unpicked(transaction, now() + PICK_WITHIN)
    if unit.id in notices.groups.links:
        notices.post(Message((Span(staff_texts.UNIT_REMOVED.format(unit=unit.name)),)), [unit.id])
    return len(ids)


def adopt_strays(transaction: Transaction) -> None:
    """Gives each open ticket whose unit is gone to the main unit, or to the one for reports.

    A restore can bring such a ticket, and so can a question that is asked just as its unit is removed.
    """
    tickets, known = threads.open_tickets(transaction), units.read_units(transaction)
    for ticket in tickets if known.main else ():
        if ticket.unit and not known.in_use(ticket.unit) and threads.find_ticket(transaction, ticket.id) == ticket:
            _inherit(transaction, ticket.id, known.for_reports if holds_report(transaction, ticket) else known.main)


def _inherit(transaction: Transaction, id: int, heir: Unit | None, *, by: str = "") -> None:
    """Moves a removed unit's ticket as it stands. Only a student who waits for a reply is told."""
    if ticket := staff_side.still_open(transaction, id):
        routing = Routing(ticket.routing or Routing.STAFF)
        ticket = move(transaction, ticket, heir, routing, by=by)
        if ticket.due and routing is not Routing.ASKING:
            Notices.within(transaction).tell_whereabouts(ticket)


def set_categories(transaction: Transaction, unit: Unit, names: Collection[str]) -> None:
    """Makes these all of a unit's categories, taking them from any other unit. Open tickets stay where they are."""
    known = units.read_units(transaction)
    for name in entry_counts(transaction):
        if name in names or known.categories.get(name) == unit.id:
            units.assign_category(transaction, name, unit.id if name in names else None)


def set_editors(transaction: Transaction, unit: Unit, editors: Collection[Account]) -> None:
    """Makes these all of a unit's editors."""
    units.set_members(transaction, unit.id, [account.id for account in editors])
    _release_hidden(transaction)


def _release_hidden(transaction: Transaction) -> None:
    """Releases each ticket whose owner can no longer open it."""
    tickets = threads.open_tickets(transaction)
    owners = {ticket.owner for ticket in tickets}
    accounts = (account for account in all_accounts(transaction) if account.staff_key in owners)
    visible = {account.staff_key: visibility_of(transaction, account) for account in accounts}
    for ticket in tickets:
        if ticket.owner in visible and not visible[ticket.owner].covers(ticket):
            staff_side.release(transaction, ticket.id)
