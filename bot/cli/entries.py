"""`loket import` and `loket export`."""

from pathlib import Path

import click

from bot.cli import opening


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=Path)
def import_(files: tuple[Path, ...]) -> None:
    """Add or update entries from FILES."""
    from knowledge_base.formats.entries_csv import read_entries
    from knowledge_base.shelves import ENTRIES

    entries = [entry for file in files for entry in read_entries(file)]
    with opening.edit(f"Impor {', '.join(file.name for file in files)}") as edit:
        tally = edit.put(ENTRIES, entries)
    click.echo(f"Entries: {tally.added} added, {tally.changed} changed, {tally.unchanged} unchanged.")


@click.command()
@click.argument("file", type=Path)
def export(file: Path) -> None:
    """Write the entries to FILE."""
    from knowledge_base.formats.entries_csv import write_entries
    from knowledge_base.shelves import ENTRIES

    with opening.database().read() as transaction:
        entries = ENTRIES.all(transaction)
    write_entries(file, entries)
    click.echo(f"Wrote {len(entries)} entries to {file}.")
