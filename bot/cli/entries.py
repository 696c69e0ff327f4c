"""`loket import` reads Q&A files into the base, and `loket export` writes it out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import opening
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.formats.entries.pointing import Pointers


@click.command("import")
@click.argument("files", nargs=-1, type=Path)
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--retire-missing", is_flag=True, help="Retire the entries that this file had before and now lacks.")
@click.option("--prefer", type=click.Choice(["file", "base"]), help="Whose version wins where both were changed.")
@click.option("--template", type=Path, metavar="FILE", help="Write an empty .xlsx or .csv sheet to fill in.")
@click.option("--question-column", metavar="COLUMN", multiple=True, help="A column of questions. May be repeated.")
@click.option("--answer-column", metavar="COLUMN", help="The column of answers.")
@click.option("--category-column", metavar="COLUMN", help="The column of categories.")
@click.option("--id-column", metavar="COLUMN", help="The column of ids.")
@click.option("--title-column", metavar="COLUMN", help="The column of titles.")
@click.option("--first-row", type=click.IntRange(1), help="The row of the first question.")
@click.option("--sheet", metavar="NAME", default="", help="The sheet that has those columns.")
def import_(
    files: tuple[Path, ...],
    dry_run: bool,
    retire_missing: bool,
    prefer: str | None,
    template: Path | None,
    question_column: tuple[str, ...],
    first_row: int | None,
    sheet: str,
    **other_columns: str | None,
) -> None:
    """Add or update entries from FILES, all or nothing.

    Takes xlsx, xls, ods, CSV, TSV and JSON files, documents that list questions and answers, and Rasa, Dialogflow
    and Azure exports as a folder or a zip. Where a table's header is unknown, or it has none, give each COLUMN by its
    name or its letter.
    """
    if bool(files) == bool(template):
        raise click.UsageError("Name the files to import, or give --template FILE.")
    if template:
        _write_template(template)
        return

    from bot.cli.previews import entry_preview
    from bot.office.hours import read_office
    from knowledge_base.formats.entries.reading import read_entries
    from knowledge_base.formats.notices import Refused
    from knowledge_base.importing.entries import apply_import, plan_import

    reading = read_entries(files, _pointers(question_column, other_columns, first_row, sheet))
    if not reading.entries:
        raise Refused(reading.refused)
    database = opening.database()
    with database.read() as transaction:
        today = read_office(transaction).today()
        plan = plan_import(transaction, reading, today=today)
        if prefer and (replies := {one.id: prefer == "file" for one in plan.decisions if one.is_conflict}):
            plan = plan_import(transaction, reading, today=today, overwrite=replies)
    dry_run |= bool(plan.unsettled)
    if not dry_run:
        apply_import(database, plan, author=opening.AUTHOR, retire_missing=retire_missing)
    click.echo("\n".join(entry_preview(plan, dry_run=dry_run, retire_missing=retire_missing)))
    if plan.refused:
        raise Refused(plan.refused)
    if plan.unsettled:
        raise LoketError("The file conflicts with changes in the base. Give --prefer file or --prefer base.")


@click.command()
@click.argument("file", type=Path)
def export(file: Path) -> None:
    """Write the entries to FILE: .xlsx, .csv or .json."""
    from bot.office.hours import read_office
    from knowledge_base.content.record_stores import ENTRIES
    from knowledge_base.formats.entries.writing import export_bytes
    from knowledge_base.formats.files import write_whole
    from knowledge_base.importing.exports import new_stamp

    database = opening.database()
    with database.read() as transaction:
        entries = ENTRIES.all(transaction)
        stamp = new_stamp(transaction, read_office(transaction).today())
    if not entries:  # most likely the wrong base, and FILE may be the only copy of the right one
        raise LoketError(f"{database.name} holds no entries, so nothing was written. Check LOKET_DATA.")
    write_whole(file, export_bytes(entries, file.name, stamp))
    click.echo(f"Wrote {len(entries)} entries to {file}.")


def _pointers(
    questions: tuple[str, ...], others: dict[str, str | None], first_row: int | None, sheet: str
) -> "Pointers | None":
    """Gathers the options that point at a table's columns. `others` are named as in `answer_column`."""
    from knowledge_base.formats.entries.columns import Column
    from knowledge_base.formats.entries.pointing import Pointers

    columns: dict[Column, tuple[str, ...]] = {Column.QUESTION: questions} if questions else {}
    columns |= {Column[option.removesuffix("_column").upper()]: (name,) for option, name in others.items() if name}
    if sheet and not columns:
        raise click.UsageError("--sheet says where to look for columns. Give --question-column and --answer-column.")
    return Pointers(columns, first_row, sheet) if columns or first_row else None


def _write_template(path: Path) -> None:
    from knowledge_base.formats.entries.writing import template_bytes
    from knowledge_base.formats.files import write_whole

    if path.exists():
        raise LoketError(f"{path} already exists, and a template would empty it. Choose another name.")
    write_whole(path, template_bytes(path.name))
    click.echo(f"Wrote {path}. Fill it in, then run `loket import {path}`.")
