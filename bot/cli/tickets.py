"""`loket tickets` and `loket drafts`: staff's work, without the staff group."""

from typing import TYPE_CHECKING

import click

from bot.cli import opening, terminal
from bot.cli.units import unit_named
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.content.units import Units
    from knowledge_base.storage.database import Transaction
    from knowledge_base.tickets.proposals import Proposal
    from knowledge_base.tickets.threads import Note, Ticket

TICKET = click.IntRange(1, 2**31 - 1)
_FORCE = click.option("--force", is_flag=True, help="Close even if a student's latest messages were never shown here.")


@click.group()
def tickets() -> None:
    """Read and answer the questions that students handed to staff."""


@tickets.command("list")
@click.option("--unit", "name", help="Only this unit's.")
def list_tickets(name: str | None) -> None:
    """Print the open tickets, oldest first."""
    from bot.office.clock import now
    from knowledge_base.content.units import read_units
    from knowledge_base.markup import shorten
    from knowledge_base.tickets import threads
    from knowledge_base.tickets.visibility import EVERY_TICKET, Visibility

    with opening.database().read() as transaction:
        id = unit_named(transaction, name).id if name else None
        listed = Visibility(frozenset([id]), only=id) if id else EVERY_TICKET
        units, lines = read_units(transaction), []
        for ticket in filter(listed.covers, threads.open_tickets(transaction)):
            state = "answered" if ticket.due is None else "overdue" if ticket.due < now() else "waiting"
            owner = f"  [{ticket.owner_name}]" if ticket.owner else ""
            question = shorten(threads.question_of(transaction, ticket.id), 80)
            lines.append(f"{ticket.id:>4}  {state:8}  {question}{_unit_of(ticket, units)}{owner}")
    terminal.echo("\n".join(lines) or "No ticket is open.")


@tickets.command()
@click.argument("number", type=TICKET)
def show(number: int) -> None:
    """Print everything said in a ticket."""
    from bot.office.clock import now
    from bot.tickets.notices import Notices
    from knowledge_base.delivery.inbox import first_sight
    from knowledge_base.tickets import threads

    with opening.database().write() as transaction:
        if (ticket := threads.find_ticket(transaction, number)) is None:
            raise LoketError(f"There is no ticket {number}. `loket tickets list` shows the open ones.")
        notices, notes = Notices.within(transaction), threads.notes_of(transaction, number)
        if notes:
            first_sight(transaction, _shown_key(notes[-1]), now())
    asker = f"from {ticket.name}" if ticket.name else f"by {ticket.channel}"
    terminal.echo(f"Ticket {number}, {'closed' if ticket.closed else asker}{_unit_of(ticket, notices.units)}")
    for note in notes:
        file = f" ({note.file_kind}, which only the staff group can open)" if note.file_kind else ""
        fate = f" (not delivered: {note.undelivered})" if note.undelivered else ""
        when = f"{note.at.astimezone(notices.office.zone):%Y-%m-%d %H:%M}"
        terminal.echo(f"\n{when}  {note.author or 'student'}{file}{fate}\n{note.text}")


@tickets.command()
@click.argument("numbers", nargs=-1, required=True, type=TICKET)
@click.argument("text")
@click.option("--close", is_flag=True, help="Close the tickets too.")
@click.option("--draft", is_flag=True, help="Draft an entry from the first ticket and this reply.")
@_FORCE
def answer(numbers: tuple[int, ...], text: str, close: bool, draft: bool, force: bool) -> None:
    """Send TEXT to the student of each ticket in NUMBERS."""
    from bot.tickets import staff_side
    from bot.tickets.proposing import propose
    from bot.tickets.student_side import Content

    staff = staff_side.Staff(opening.AUTHOR, opening.AUTHOR)
    with opening.database().write() as transaction:
        if close and not force:
            _check_all_read(transaction, numbers)
        notes = staff_side.answer(transaction, numbers, staff, Content(text), close=close)
        if missing := set(numbers) - {note.ticket for note in notes}:
            raise LoketError(f"Ticket {min(missing)} is not open, so nothing was sent.")
        if draft and not propose(transaction, notes[0].ticket, notes[0].id, staff):
            why = "has no question to draft an entry from, or tells of danger or violence"
            raise LoketError(f"Ticket {notes[0].ticket} {why}, so nothing was sent.")
    click.echo(f"Queued for {len(notes)} student(s). `loket serve` delivers it.")


@tickets.command("close")
@click.argument("number", type=TICKET)
@_FORCE
def close_ticket(number: int, force: bool) -> None:
    """Close a ticket, and tell its student."""
    from bot.tickets import staff_side

    with opening.database().write() as transaction:
        if not force:
            _check_all_read(transaction, (number,))
        if not staff_side.close(transaction, number, staff_side.Staff(opening.AUTHOR, opening.AUTHOR)):
            raise LoketError(f"Ticket {number} is not open.")
    click.echo(f"Closed ticket {number}.")


@tickets.command()
@click.argument("number", type=TICKET)
@click.argument("unit")
def transfer(number: int, unit: str) -> None:
    """Hand a ticket to another unit, and tell its student."""
    from bot.tickets import staff_side

    with opening.database().write() as transaction:
        before, to = staff_side.still_open(transaction, number), unit_named(transaction, unit)
        if before is None:
            raise LoketError(f"Ticket {number} is not open.")
        if staff_side.transfer(transaction, number, to, staff_side.Staff(opening.AUTHOR, opening.AUTHOR)) == before:
            raise LoketError(f"{to.name} has ticket {number} already.")
    terminal.echo(f"{to.name} now has ticket {number}.")


def _unit_of(ticket: "Ticket", units: "Units") -> str:
    """Writes a ticket's unit, to follow other text. It is empty unless there are several."""
    from knowledge_base.tickets.threads import Routing

    is_picking = ticket.routing == Routing.ASKING and not ticket.closed
    name = "its student is picking a unit" if is_picking else units.name_of(ticket.unit) or "no unit"
    return f"  ({name})" if units.are_several else ""


def _check_all_read(transaction: "Transaction", numbers: tuple[int, ...]) -> None:
    """Refuses if a waiting student wrote more than the question that `list` prints, and `show` has not printed it."""
    from bot.office.clock import now
    from bot.tickets.staff_side import still_open
    from knowledge_base.delivery.inbox import first_sight
    from knowledge_base.tickets import threads

    for number in sorted(numbers):
        ticket, later = still_open(transaction, number), threads.notes_of(transaction, number)[1:]
        # This records the note as shown, but raising rolls that back.
        if ticket and ticket.due and later and first_sight(transaction, _shown_key(later[-1]), now()):
            raise LoketError(
                f"Ticket {number} has a message that was not shown here, so nothing was sent or closed. "
                f"Read it with `loket tickets show {number}`, or add --force."
            )


def _shown_key(note: "Note") -> str:
    return f"shown:{note.ticket}:{note.id}"


@click.group()
def drafts() -> None:
    """Approve or reject the entries and phrasings that staff proposed from tickets."""


@drafts.command("list")
def list_drafts() -> None:
    """Print each draft under its ticket's number. Read it for names and other personal details."""
    from knowledge_base.tickets.proposals import waiting_proposals

    with opening.database().read() as transaction:
        shown = [
            f"{one.ticket}: proposed by {one.author}\nQuestion: {one.question}\n"
            + (f"Phrasing of: {one.entry}" if one.entry else f"Answer: {one.answer}")
            for one in waiting_proposals(transaction)
        ]
    terminal.echo("\n\n".join(shown) or "No draft is waiting.")


@drafts.command()
@click.argument("number", type=TICKET)
@click.option("--question", default="", help="Use this question in place of the student's.")
@click.option("--answer", "text", default="", help="Use this answer in place of the reply.")
@click.option("--category", help="The entry's category.")
@click.option("--title", default="", help="What the entry is called on buttons. By default, its tidied question.")
def approve(number: int, question: str, text: str, category: str | None, title: str) -> None:
    """Publish the oldest draft from ticket NUMBER."""
    from dataclasses import replace

    from bot.quality.checks.names import likely_names
    from bot.quality.checks.subjects import subjectless
    from bot.quality.review.titles import suggest_title
    from knowledge_base.cleaning import printable_line
    from knowledge_base.records import MAX_TITLE_LENGTH
    from knowledge_base.tickets import proposals

    if len(title := printable_line(title)) > MAX_TITLE_LENGTH:
        raise LoketError(f"A title has at most {MAX_TITLE_LENGTH} characters. Shorten --title.")
    with opening.edit(f"Setujui draf dari tiket #{number}") as edit:
        drafted, question, text = _oldest_draft(edit.transaction, number), question.strip(), text.strip()
        if not question and subjectless([drafted.question]):
            raise LoketError(
                f'"{printable_line(drafted.question)}" seems to name no subject, so it would get this answer '
                "whatever was meant. Reword it with --question, or repeat it there to keep it."
            )
        for option, given, own in [("--question", question, drafted.question), ("--answer", text, drafted.answer)]:
            if not given and (names := likely_names(own)):
                raise LoketError(
                    f"The draft has {printable_line(', '.join(names))}, which may be personal. "
                    f"Reword it with {option}, or repeat it there to keep a name."
                )
        reworded = replace(drafted, question=question or drafted.question, answer=text or drafted.answer)
        if not (title or drafted.entry):
            title = suggest_title([reworded.question], reworded.answer)
        entry = proposals.approve(edit, reworded, category, title)
    click.echo(f"Published in the entry {entry.id}.")


@drafts.command()
@click.argument("number", type=TICKET)
def reject(number: int) -> None:
    """Delete the oldest draft from ticket NUMBER."""
    from knowledge_base.tickets.proposals import reject_proposal

    with opening.database().write() as transaction:
        reject_proposal(transaction, _oldest_draft(transaction, number).id)
    click.echo("Deleted the draft.")


def _oldest_draft(transaction: "Transaction", ticket: int) -> "Proposal":
    from knowledge_base.tickets.proposals import waiting_proposals

    if not (waiting := waiting_proposals(transaction, ticket)):
        raise LoketError(f"No draft is waiting for ticket {ticket}.")
    return waiting[0]
