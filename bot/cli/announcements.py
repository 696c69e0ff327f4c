"""`loket announcements`: telling students something until a set time."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from bot.cli import opening, terminal
from bot.cli.options import together
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from bot.announcing.previews import Preview
    from bot.answering.live_base import LiveBase
    from knowledge_base.content.announcements import Announcement, Reach

_UNTIL = 'When it ends, in the office\'s time zone: "3h", "17.00", "besok", "besok 12.00" or "2027-08-17 16:00".'
_draft_options = together(
    click.option("--entry", "entries", multiple=True, help="The id of an entry that is never sent without it."),
    click.option("--not-entry", "spared_entries", multiple=True, help="The id of an entry that must not get it."),
    click.option("--question", "questions", multiple=True, help="A question that must get it, with its like."),
    click.option("--not-question", "spared_questions", multiple=True, help="A question that must not get it."),
    click.option("--greeting/--no-greeting", "greets", default=None, help="Whether it greets every student."),
    click.option("--dry-run", is_flag=True, help="Only show what it would cover."),
)


@click.group()
def announcements() -> None:
    """Post, list, edit or end announcements, which greet students and go ahead of related answers."""


@announcements.command()
@click.argument("text")
@click.option("--until", required=True, help=_UNTIL)
@_draft_options
def post(text: str, until: str, **choices: Any) -> None:
    """Announce TEXT until a set time, and show the entries and recent questions that it covers."""
    from bot.announcing.previews import draft_for

    _store(_live_base(), draft_for(None, opening.AUTHOR), text, until, **choices)


@announcements.command()
@click.argument("number", type=int)
@click.option("--text", help="Its new text.")
@click.option("--until", help=_UNTIL)
@_draft_options
def edit(number: int, text: str | None, until: str | None, **choices: Any) -> None:
    """Change an announcement that is in force. What is not given stays as it is."""
    from bot.office.announcements import in_force

    live_base = _live_base()
    with live_base.database.read() as transaction:
        stored = in_force(transaction, number)
    _store(live_base, replace(stored, author=opening.AUTHOR), text, until, **choices)


@announcements.command()
@click.argument("number", type=int)
def end(number: int) -> None:
    """End an announcement now."""
    import bot.office.announcements

    with opening.database().write() as transaction:
        bot.office.announcements.end(transaction, number)
    click.echo(f"Announcement {number} has ended.")


@announcements.command("list")
def list_() -> None:
    """List the announcements in force, and any rush of missed questions that waits for one."""
    from bot.announcing.rushes import open_rushes
    from bot.office.announcements import text_to_edit
    from bot.office.clock import now
    from bot.office.hours import read_office
    from knowledge_base.content.announcements import announcements_in_force

    with opening.database().read() as transaction:
        office = read_office(transaction)
        current, rushes = announcements_in_force(transaction, now()), open_rushes(transaction, now())
    for one in current:
        terminal.echo(f"{one.id}. Until {office.written(one.ends)}, by {one.author}:\n{text_to_edit(one, office)}\n")
    if not current:
        click.echo("No announcement is in force.")
    for rush in rushes:
        click.echo(f"A rush of {rush.students} students since {office.written(rush.first)}:")
        terminal.echo("\n".join(f"  {text}" for text in rush.wordings[:5]))


def _live_base() -> "LiveBase":
    from bot.answering.live_base import LiveBase

    settings = opening.settings()
    return LiveBase.open(settings, opening.database(settings))


def _store(
    live_base: "LiveBase",
    draft: "Announcement",
    text: str | None,
    until: str | None,
    *,
    greets: bool | None,
    dry_run: bool,
    **corrections: tuple[str, ...],
) -> None:
    from bot.announcing.previews import preview, publish
    from bot.office import announcements
    from bot.office.end_times import read_end
    from knowledge_base.content.announcements import Reach

    office, given = live_base.cascade.office, Reach(**corrections)
    _check_entries(live_base, given)
    draft = draft if text is None else announcements.with_text(draft, text, office)
    draft = draft if until is None else replace(draft, ends=read_end(until, office))
    draft = replace(draft, greets=draft.greets if greets is None else greets)
    tried = preview(live_base, announcements.corrected(draft, given))
    _show(live_base, tried)
    if dry_run:
        return click.echo("Nothing was changed.")
    with live_base.database.write() as transaction:
        posted = publish(transaction, tried)
    return click.echo(f"Announcement {posted.id} is in force. Correct it with `loket announcements edit {posted.id}`.")


def _check_entries(live_base: "LiveBase", given: "Reach") -> None:
    if unknown := {*given.entries, *given.spared_entries} - live_base.cascade.wording.entries.keys():
        raise LoketError(f'No entry that students are sent has the id "{min(unknown)}".')


def _show(live_base: "LiveBase", tried: "Preview") -> None:
    from bot.office.announcements import shown
    from knowledge_base.markup import plain_text

    office, texts = live_base.cascade.office, live_base.cascade.wording.texts
    lines = [plain_text(shown([tried.announcement], texts, office)), ""]
    lines.append(f"Ends: {office.written(tried.announcement.ends)}")
    if tried.outlived_by:
        lines.append(f"It speaks of {tried.outlived_by}, and ends before that day.")
    lines.append("Entries ([x] is covered; change with --entry and --not-entry):")
    lines += [f"  [{'x' if one.is_covered else ' '}] {one.entry.id}: {one.entry.title}" for one in tried.entries]
    lines.append(f"It covers {tried.covered} of the last {tried.read} questions (--question, --not-question):")
    lines += [f"  [{'x' if one.is_covered else ' '}] {one.text}" for one in tried.questions]
    terminal.echo("\n".join(lines))
