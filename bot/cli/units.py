"""`loket units` sets up the offices that share the bot, such as BAAK and Keuangan."""

from typing import TYPE_CHECKING, Any

import click

from bot.cli import opening, terminal
from bot.cli.options import together
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.content.units import Unit
    from knowledge_base.storage.database import Transaction

_unit_options = together(
    click.option(
        "--category", "categories", multiple=True, help='Repeat it to give all of its categories ("" for none).'
    ),
    click.option("--editor", "editors", multiple=True, help='Repeat it to give all of its accounts ("" for none).'),
    click.option("--hours", help='Such as "Senin-Jumat 08.00-15.00", or "" for the office\'s.'),
    click.option("--duties", help='A few words that help students to pick it, such as "UKT, tagihan, beasiswa".'),
    click.option("--main", is_flag=True, help="Give it the tickets that nothing else places."),
    click.option("--reports", is_flag=True, help="Give it the reports of violence and emergencies."),
)


@click.group()
def units() -> None:
    """Share the bot between offices, each with its categories, editors, hours and staff group."""


@units.command("list")
def list_units() -> None:
    """Print each unit with its categories, editors, hours and staff group."""
    from knowledge_base.content.units import read_units

    with opening.database().read() as transaction:
        described = [_described(transaction, unit) for unit in read_units(transaction)]
    terminal.echo("\n\n".join(described) or "There are no units, so all staff share every ticket.")


@units.command()
@click.argument("name")
@_unit_options
def add(name: str, **given: Any) -> None:
    """Add a unit. From two on, tickets are routed, and editors see only their units'."""
    from knowledge_base.content.units import Unit

    with opening.database().write() as transaction:
        described = _change(transaction, Unit(name=name), **given)
    terminal.echo(described)


@units.command()
@click.argument("name")
@click.option("--name", "new_name", help="Its new name.")
@_unit_options
def change(name: str, new_name: str | None, **given: Any) -> None:
    """Change a unit. What is not given stays."""
    from dataclasses import replace

    with opening.database().write() as transaction:
        unit = unit_named(transaction, name)
        described = _change(transaction, unit if new_name is None else replace(unit, name=new_name), **given)
    terminal.echo(described)


@units.command()
@click.argument("name")
@click.option("--to", help="The unit that takes over its open tickets and its categories.")
def remove(name: str, to: str | None) -> None:
    """Remove a unit. Its closed tickets keep its name."""
    from bot.tickets import organising
    from bot.tickets.staff_side import Staff
    from knowledge_base.content.units import read_units

    with opening.database().write() as transaction:
        unit, heir = unit_named(transaction, name), unit_named(transaction, to) if to else None
        moved = organising.remove(transaction, unit, heir, Staff(opening.AUTHOR, opening.AUTHOR))
        are_several = read_units(transaction).are_several
    terminal.echo(f"Removed {unit.name}." + (f" {heir.name} has its {moved} open ticket(s)." if heir else ""))
    if not are_several:
        click.echo("With fewer than two units, every editor sees every ticket.")


def unit_named(transaction: "Transaction", name: str) -> "Unit":
    """Finds a unit in use by its name, in any letter case, or refuses."""
    from knowledge_base.content.units import read_units

    if (unit := read_units(transaction).named(name)) is None:
        raise LoketError(f"There is no unit {name}. See `loket units list`.")
    return unit


def _change(
    transaction: "Transaction",
    unit: "Unit",
    *,
    categories: tuple[str, ...],
    editors: tuple[str, ...],
    hours: str | None,
    duties: str | None,
    main: bool,
    reports: bool,
) -> str:
    """Stores a unit with the options that were given, and describes it."""
    from dataclasses import replace

    from bot.tickets import organising
    from knowledge_base.accounts.accounts import find_account
    from knowledge_base.content.categories import as_known, entry_counts
    from knowledge_base.content.units import make_main

    unit = replace(unit, hours=unit.hours if hours is None else hours, duties=unit.duties if duties is None else duties)
    unit = organising.save(transaction, replace(unit, takes_reports=unit.takes_reports or reports))
    if main:
        make_main(transaction, unit)
    if categories:
        known = entry_counts(transaction)
        names = set(filter(None, (as_known(name, known) for name in categories)))
        if unknown := names - known.keys():
            raise LoketError(f"There is no category {min(unknown)}. The base has: {', '.join(known) or 'none'}.")
        organising.set_categories(transaction, unit, names)
    if editors:
        accounts = {username: find_account(transaction, username) for username in editors if username}
        if unknown := {username for username, account in accounts.items() if account is None}:
            raise LoketError(f"There is no account {min(unknown)}. See `loket users list`.")
        organising.set_editors(transaction, unit, list(filter(None, accounts.values())))
    return _described(transaction, unit)


def _described(transaction: "Transaction", unit: "Unit") -> str:
    from bot.tickets.group import Groups
    from knowledge_base.accounts.accounts import all_accounts
    from knowledge_base.content.categories import entry_counts
    from knowledge_base.content.units import members_of, read_units

    known, link, members = (
        read_units(transaction),
        Groups.read(transaction).link_for(unit.id),
        members_of(transaction, unit.id),
    )
    roles = ["main"] * (unit == known.main) + ["takes reports of harm"] * (unit == known.for_reports)
    group = f"{link.group.title}{'' if link.unit else ' (the general one)'}" if link.group else ""
    facts = {
        "Duties": unit.duties,
        "Categories": ", ".join(name for name in entry_counts(transaction) if known.of_category(name) == unit),
        "Editors": ", ".join(one.username for one in all_accounts(transaction) if one.id in members),
        "Hours": unit.hours or "the office's",
        "Staff group": f"lost ({link.lost})" if link.lost else group,
    }
    title = f"{unit.name} ({', '.join(roles)})" if roles and known.are_several else unit.name
    return "\n".join([title, *(f"  {label}: {fact or 'none'}" for label, fact in facts.items())])
