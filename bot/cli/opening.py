"""Opens the settings and the database for a command, and closes the database when it ends."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

import click

from bot.office.authors import COMMAND_LINE

if TYPE_CHECKING:
    from bot.settings import Settings
    from knowledge_base.content.editing import Edit
    from knowledge_base.storage.database import Database

AUTHOR = COMMAND_LINE


def settings(method: str | None = None) -> "Settings":
    """Loads the settings, with the matching method that an option has chosen in place of theirs."""
    from bot.settings import MatchingMethod, load_settings

    loaded = load_settings()
    return loaded.model_copy(update={"method": MatchingMethod(method)}) if method else loaded


def database(chosen: "Settings | None" = None) -> "Database":
    """Opens the database until the command ends."""
    from bot.answering.resources import open_database

    opened = open_database(chosen or settings())
    click.get_current_context().call_on_close(opened.close)
    return opened


def edit(summary: str) -> AbstractContextManager["Edit"]:
    """Starts an edit of the base. Its summary is in Indonesian, since staff read it in the history."""
    from knowledge_base.content.editing import editing

    return editing(database(), author=AUTHOR, summary=summary)
