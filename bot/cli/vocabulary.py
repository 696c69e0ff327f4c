"""`loket synonyms` edits the campus's own words, and `loket texts` the bot's fixed texts."""

import click

from bot.cli import opening
from knowledge_base.errors import LoketError


@click.group()
def synonyms() -> None:
    """Keep the terms that mean the same on this campus."""


@synonyms.command("add")
@click.argument("terms", nargs=-1, required=True)
def add_synonyms(terms: tuple[str, ...]) -> None:
    """Make TERMS synonyms, as in: loket synonyms add UKT SPP "uang kuliah"."""
    from knowledge_base.content.synonyms import join_synonyms

    with opening.edit("Tambah sinonim") as edit:
        group = join_synonyms(edit, terms)
    click.echo(" = ".join(group.terms))


@synonyms.command("list")
def list_synonyms() -> None:
    """Print each group of synonyms."""
    from knowledge_base.content.record_stores import SYNONYMS

    with opening.database().read() as transaction:
        for group in SYNONYMS.all(transaction):
            click.echo(" = ".join(group.terms))


@synonyms.command("remove")
@click.argument("term")
def remove_synonyms(term: str) -> None:
    """Remove the group that holds TERM."""
    from knowledge_base.content.record_stores import SYNONYMS
    from knowledge_base.content.synonyms import groups_with

    with opening.edit("Hapus sinonim") as edit:
        groups = groups_with(edit.transaction, [term])
        if not edit.remove(SYNONYMS, [group.id for group in groups]):
            raise LoketError(f"No synonym group holds {term}. `loket synonyms list` shows them.")
    click.echo(f"Removed {' = '.join(groups[0].terms)}")


@click.command()
@click.argument("name", required=False)
@click.argument("text", required=False)
def texts(name: str | None, text: str | None) -> None:
    """List the bot's fixed texts, show the one called NAME, or set it to TEXT ("" restores the default)."""
    from bot.office.texts import PREFERENCE_PREFIX, Texts
    from knowledge_base.content.record_stores import PREFERENCES, read_preferences
    from knowledge_base.records import Preference

    if name is not None and name not in vars(Texts()):
        raise LoketError(f"There is no text called {name}. `loket texts` lists them.")
    with opening.edit("Ubah teks bot") as edit:
        if name is not None and text is not None:
            edit.put(PREFERENCES, [Preference(PREFERENCE_PREFIX + name, text.strip())])
        current = Texts.from_preferences(read_preferences(edit.transaction))
    for key, value in vars(current).items():
        if name in (None, key):
            click.echo(f"{key}: {value}")
