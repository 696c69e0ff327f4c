"""`loket telegram` and `loket office`: setting the bot up for a front office."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

import click

from bot.cli import opening, terminal
from bot.cli.units import unit_named
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from bot.office.holidays import Calendar

_UNIT = click.option("--unit", "name", help="The unit whose own group this is. Without it, the general group.")


@click.group()
def telegram() -> None:
    """See how the bot is doing on Telegram, link the staff group, or pause answers."""


@telegram.command()
def status() -> None:
    """Show the connection, the queues, the staff group and any pause."""
    from bot.channels.telegram.status import health
    from bot.office.pause import current_pause
    from bot.tickets.group import Groups
    from knowledge_base.content.units import read_units
    from knowledge_base.delivery.permission import may_use_chat_services

    with opening.database().read() as transaction:
        now, groups, paused = health(transaction), Groups.read(transaction), current_pause(transaction)
        units, is_copy = read_units(transaction), not may_use_chat_services(transaction)
    bot = f" (@{now.username})" if now.username else ""
    detail = "This is a restored copy. `loket telegram on` connects it." if is_copy else now.detail
    click.echo(f"Telegram{bot}: {now.state.replace('_', ' ')}. {detail}".strip())
    click.echo(f"Waiting: {now.unanswered} to answer, {now.unsent} to send")
    for link in groups.links.values():
        whose = f" of {units.name_of(link.unit)}" if link.unit else ""
        why = f", since the bot cannot write in it ({link.lost})" if link.lost else ""
        none = f"none{why}. Link one with `loket telegram link`."
        terminal.echo(f"Staff group{whose}: {link.usable.title if link.usable else none}")
    terminal.echo(f"Automatic answers: {f'paused by {paused.by}' if paused else 'on'}")


@telegram.command("on")
def turn_on() -> None:
    """Let a restored copy use Telegram and WhatsApp. Stop the server that it was copied from first."""
    from knowledge_base.delivery.permission import allow_chat_services

    with opening.database().write() as transaction:
        allow_chat_services(transaction)
    click.echo("`loket serve` on this database now takes the bot's messages.")


@telegram.command()
@_UNIT
def link(name: str | None) -> None:
    """Print the one-time code that makes a group the staff group, in place of any other."""
    from bot.channels.telegram.status import health
    from bot.office.hours import with_defaults
    from bot.tickets.group import new_link_code
    from knowledge_base.content.record_stores import read_preferences

    with opening.database().write() as transaction:
        if not (username := health(transaction).username):
            raise LoketError("The bot has not reached Telegram yet. Start `loket serve` with its token first.")
        unit = unit_named(transaction, name) if name else None
        code = new_link_code(transaction, unit.id if unit else None)
        hours = (unit and unit.hours) or with_defaults(read_preferences(transaction))["office_hours"]
    click.echo("Add the bot to a private group of staff, and send this there within an hour:\n")
    click.echo(f"    /hubungkan@{username} {code}\n")
    click.echo(f"Students will then be told when to expect a reply, going by {hours}. See `loket office`.")


@telegram.command()
@_UNIT
def unlink(name: str | None) -> None:
    """Stop sending tickets to the staff group."""
    from bot.tickets import linking

    with opening.database().write() as transaction:
        linking.unlink(transaction, unit_named(transaction, name).id if name else None)
    if name:
        click.echo("That unit's tickets now go to the general staff group, if one is linked.")
    else:
        click.echo("No staff group is linked. Tickets wait in `loket tickets list`.")


@telegram.command()
@click.argument("notice", default="")
def pause(notice: str) -> None:
    """Stop automatic answers, and send students NOTICE in their place."""
    import bot.office.pause

    with opening.database().write() as transaction:
        bot.office.pause.pause(transaction, notice, by=opening.AUTHOR)
    click.echo("Automatic answers are paused until `loket telegram resume`.")


@telegram.command()
def resume() -> None:
    """Start automatic answers again."""
    import bot.office.pause

    with opening.database().write() as transaction:
        bot.office.pause.resume(transaction)
    click.echo("Automatic answers are on.")


@click.command()
@click.option("--campus", help="The name that the bot introduces itself with.")
@click.option("--time-zone", help="WIB, WITA, WIT, or a name such as Asia/Jakarta.")
@click.option("--hours", "office_hours", help='Such as "Senin-Kamis 08.00-16.00; Jumat 08.00-11.30, 13.30-16.00".')
@click.option("--holidays", help='All of its own days off, such as "2027-05-03 Dies Natalis, 27-31 Desember 2027".')
@click.option("--open-days", help='All the built-in holidays that it works: dates, "cuti bersama" or "libur nasional".')
@click.option("--reply-hours", help="Opening hours within which staff aim to answer a ticket.")
@click.option("--retention-days", help="How long students' messages are kept.")
@click.option("--satgas", help="How to reach the campus's Satgas PPKPT. Students who report violence are given it.")
@click.option("--records-place", help="Where students see their own grades and bills, such as the portal's address.")
@click.option("--yes", is_flag=True, help="Do not ask before a shorter retention period erases text.")
def office(yes: bool, **given: str | None) -> None:
    """Show the office's name, hours and holidays, or change them ("" restores a default)."""
    from bot.office.clock import now
    from bot.office.hours import Office, checked_changes, with_defaults
    from knowledge_base.chats.retention import count_expiring
    from knowledge_base.content.record_stores import PREFERENCES, read_preferences
    from knowledge_base.records import Preference

    with opening.database().read() as transaction:
        stored = read_preferences(transaction)
        changes = checked_changes(stored, {name: value.strip() for name, value in given.items() if value is not None})
        old, new = Office.from_preferences(stored), Office.from_preferences(stored | changes)
        erased = count_expiring(transaction, now() - new.retention) if new.retention < old.retention else (0, 0)
    if any(erased) and not yes:
        question = f"This erases the text of {erased[0]:,} exchanges and {erased[1]:,} ticket messages. Go on?"
        click.confirm(question, abort=True)
    with opening.edit("Ubah pengaturan kantor") as edit:
        edit.put(PREFERENCES, [Preference(name, value) for name, value in changes.items()])
    for name, value in with_defaults(stored | changes).items():
        click.echo(f"{name.replace('_', ' ').capitalize()}: {value or 'none'}")
    click.echo(f"A ticket opened now is due: {new.written(new.reply_due(now()))}")
    _show_holidays(new.holidays, new.today())


def _show_holidays(calendar: "Calendar", today: date) -> None:
    from knowledge_base.cleaning import printable_line

    last = today + timedelta(days=90)
    click.echo(f"Holidays until {last}:" + ("" if calendar.listed(today, last) else " none"))
    for one in calendar.listed(today, last):
        days = f"{one.first}..{one.last}" if one.first < one.last else f"{one.first}"
        remarks = [one.kind, *["estimated"] * one.is_estimated, *["open"] * calendar.is_worked(one)]
        click.echo("  " + printable_line(f"{days} {one.name}".strip() + f" ({', '.join(remarks)})"))
    for one in calendar.idle_open_days(today):
        click.echo(f"Opening on {one.first} changes nothing: it is no built-in holiday, or is in --holidays.", err=True)
    for year in calendar.years_lacking_joint_leave(today, last):
        advice = 'Run `pip install -U holidays` and restart, or give each as "DATE cuti bersama" in --holidays.'
        click.echo(f"No cuti bersama are known for {year}. {advice}", err=True)
